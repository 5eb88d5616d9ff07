"""Designs as the method sees them, and the labels of the training designs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from uarchlab.localize.holdout import assign_folds
from uarchlab.localize.stalls.rates import Rates
from uarchlab.localize.stalls.statistics import mean
from uarchlab.traces.dataset import BUG_FREE, Dataset

# The usual ten-fold cross-validation.
_FOLDS = 10
# Keeps a design that is as fast as its reference from dividing by zero: twice the least impact that is reported.
_LEAST_CHANGE = 0.002


@dataclass(frozen=True)
class Cases:
    """Designs, all with a reference or all without. `seen_noise` is each trace's relative error as far as its
    counts show it, and `least_noise` what is assumed in any case."""

    rates: Rates
    references: Rates | None
    seen_noise: np.ndarray
    least_noise: float = 0

    @cached_property
    def noise(self) -> np.ndarray:
        return np.maximum(self.seen_noise, self.least_noise)

    def take(self, row: int) -> "Cases":
        rows = np.array([row])
        references = self.references and self.references.take(rows)
        return Cases(self.rates.take(rows), references, self.seen_noise[rows], self.least_noise)

    @cached_property
    def slowdown(self) -> np.ndarray:
        assert self.references is not None
        return self.rates.slowdown(self.references)

    @cached_property
    def change(self) -> np.ndarray:
        """The share of each design's cycles that differ from its reference's. Residuals are measured in this unit,
        so that a weak bug looks like a strong one."""
        return mean(abs(self.slowdown), 1) + _LEAST_CHANGE


@dataclass(frozen=True)
class Labels:
    """By design."""

    units: np.ndarray
    types: np.ndarray
    folds: np.ndarray

    @classmethod
    def of(cls, training: Dataset, designs: pd.Index) -> "Labels":
        labels, folds = training.labels.loc[designs], assign_folds(training, _FOLDS)[designs].to_numpy()
        types = labels["unit"] + "/" + labels["bug_type"].fillna("")
        return cls(labels["unit"].to_numpy(dtype=str), types.to_numpy(dtype=str), folds)

    @property
    def buggy(self) -> np.ndarray:
        return self.units != BUG_FREE
