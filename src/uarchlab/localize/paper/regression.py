"""Boosted trees that start from a linear fit.

Trees alone give steps, and a small change in a counter either does nothing or jumps. From a line, the prediction
follows the change.
"""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from xgboost import Booster

from uarchlab.localize.paper.boosting import TreeSettings, fit_trees, load_trees

_RIDGE = 5.0


@dataclass(frozen=True)
class Line:
    """Inputs are held to a standard deviation beyond their training range, so that none can run away with it."""

    mean: list[float]
    low: list[float]
    high: list[float]
    slopes: list[float]
    level: float

    @classmethod
    def fit(cls, rates: np.ndarray, target: np.ndarray, cycles: np.ndarray) -> "Line":
        weights = cycles / cycles.mean()
        mean = weights @ np.nan_to_num(rates) / np.maximum(weights @ ~np.isnan(rates), 1e-9)
        offsets, level = np.nan_to_num(rates - mean), np.average(target, weights=weights)
        spread = offsets.std(axis=0) + 1e-9
        scaled = offsets / spread
        gram = scaled.T * weights @ scaled + _RIDGE * np.eye(len(mean))
        slopes = np.linalg.solve(gram, scaled.T * weights @ (target - level)) / spread
        bounds = offsets.min(axis=0) - spread, offsets.max(axis=0) + spread
        return cls(mean.tolist(), bounds[0].tolist(), bounds[1].tolist(), slopes.tolist(), float(level))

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
        self.trees.set_attr(line=json.dumps(vars(self.line)))
        self.trees.save_model(path)

    @classmethod
    def load(cls, path: Path) -> "Regressor":
        trees = load_trees(path)
        return cls(Line(**json.loads(trees.attributes()["line"] or "")), trees)
