"""Boosted trees that start from a linear fit.

Trees alone give steps, and a small change in a counter either does nothing or jumps. From a line, the prediction
follows the change.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from xgboost import Booster

from uarchlab.localize.paper.boosting import TreeSettings, fit_trees, load_trees
from uarchlab.support.stored import Array, Stored

# On standardised counters, it weighs as five windows of the hundred or so that a workload has.
_RIDGE = 5.0


class Line(Stored):
    """Inputs are held to a standard deviation beyond their training range, so that none can run away with it."""

    mean: Array
    low: Array
    high: Array
    slopes: Array
    level: float

    @classmethod
    def fit(cls, rates: np.ndarray, target: np.ndarray, cycles: np.ndarray) -> "Line":
        from sklearn.linear_model import ridge_regression

        weights = cycles / cycles.mean()
        mean = weights @ np.nan_to_num(rates) / np.maximum(weights @ ~np.isnan(rates), 1e-9)
        offsets, level = np.nan_to_num(rates - mean), np.average(target, weights=weights)
        spread = offsets.std(axis=0) + 1e-9
        slopes = ridge_regression(offsets / spread, target - level, _RIDGE, sample_weight=weights) / spread
        low, high = offsets.min(axis=0) - spread, offsets.max(axis=0) + spread
        return cls(mean=mean, low=low, high=high, slopes=np.atleast_1d(slopes), level=level)

    def predict(self, rates: np.ndarray) -> np.ndarray:
        offsets = np.nan_to_num(rates - self.mean).clip(self.low, self.high)
        return self.level + (offsets * self.slopes).cumsum(axis=1)[:, -1]  # in one order, whatever the batch


@dataclass(frozen=True)
class Regressor:
    line: Line
    trees: Booster

    @classmethod
    def fit(
        cls, rates: np.ndarray, target: np.ndarray, cycles: np.ndarray, settings: TreeSettings, seed: int
    ) -> "Regressor":
        line = Line.fit(rates, target, cycles)
        return cls(line, fit_trees(rates, target - line.predict(rates), cycles, "reg:squarederror", settings, seed))

    def predict(self, rates: np.ndarray) -> np.ndarray:
        return self.line.predict(rates) + self.trees.inplace_predict(rates)

    def save(self, path: Path) -> None:
        self.trees.set_attr(line=self.line.model_dump_json())
        self.trees.save_model(path)

    @classmethod
    def load(cls, path: Path) -> "Regressor":
        trees = load_trees(path)
        return cls(Line.model_validate_json(trees.attributes()["line"] or ""), trees)
