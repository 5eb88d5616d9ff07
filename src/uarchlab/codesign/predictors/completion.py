"""Spend simulations where they tell most: fill in a matrix of architectures by settings, a few cells at a time."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import ndtr

from uarchlab.codesign.gaussian_process import GaussianProcess, matern_kernel
from uarchlab.codesign.predictors.base import CONFIDENCE, Estimate

_NOISE = 0.05
# A setting's spread is drawn towards that of all contenders, as if this many more runs had shown it.
_POOLED_RUNS = 2
_LEAST_SPREAD = 1e-4
_MOST_CONTENDERS = 24
_MOST_POINTS = 400
_DRAWS = 200


@dataclass(frozen=True)
class Completion:
    """The posterior log value of each contending setting on each architecture; `deviation` is 0 where it was run.

    Each setting's distance from the best one that has run everywhere is a Gaussian process over the architectures.
    """

    settings: np.ndarray
    mean: np.ndarray
    deviation: np.ndarray
    measured: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray, features: np.ndarray) -> Self:
        """`values` is NaN where there is no run, and has at least one full column."""
        logs = np.log(values)
        reference = logs[:, np.nanargmin(logs.mean(axis=0))]
        settings = contenders(values)
        fits = [_regress(features, logs[:, setting] - reference) for setting in settings]
        mean, variance, misfit, freedom = (np.array(part).T for part in zip(*fits, strict=True))
        pooled = np.median(misfit / freedom.clip(1))
        spread = np.sqrt((misfit + _POOLED_RUNS * pooled) / (freedom + _POOLED_RUNS)) + _LEAST_SPREAD
        known = ~np.isnan(logs[:, settings])
        return cls(
            settings,
            np.where(known, logs[:, settings], mean + reference[:, None]),
            np.where(known, 0, np.sqrt(variance) * spread),
            np.nanmin(values, axis=1),
        )

    def estimate(self) -> Estimate:
        noise = np.random.default_rng(0).standard_normal((_DRAWS, len(self.settings)))
        draws = np.array([(self.mean + self.deviation * row).min(axis=1) for row in noise])
        predicted = self.mean.min(axis=1)
        low, high = np.quantile(draws, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2], axis=0)
        bounds = predicted, np.minimum(low, predicted), np.maximum(high, predicted)
        # As a ratio to the best run, so that a bound which is that run equals it to the last digit.
        return Estimate(*(self.measured * np.exp((bound - np.log(self.measured)).clip(max=0)) for bound in bounds))

    def next_runs(self, count: int, importance: np.ndarray | float = 1.0) -> list[tuple[int, int]]:
        """Architecture and setting of the runs expected to beat the best so far by most, one to an architecture."""
        unknown = self.deviation > 0
        margin = (np.log(self.measured)[:, None] - self.mean) / np.where(unknown, self.deviation, 1)
        density = np.exp(-(margin**2) / 2) / np.sqrt(2 * np.pi)
        improvement = np.where(unknown, self.deviation * (margin * ndtr(margin) + density), -1)
        order = np.argsort(-importance * improvement.max(axis=1), kind="stable")
        rows = order[unknown[order].any(axis=1)][:count]
        return [(int(row), int(self.settings[improvement[row].argmax()])) for row in rows]


def contenders(values: np.ndarray) -> np.ndarray:
    """The settings that came nearest to winning on some architecture, nearest first."""
    loss = np.log(values / np.nanmin(values, axis=1, keepdims=True))
    ran = np.flatnonzero(~np.isnan(loss).all(axis=0))
    return ran[np.lexsort([np.nanmean(loss[:, ran], axis=0), np.nanmin(loss[:, ran], axis=0)])][:_MOST_CONTENDERS]


def _regress(features: np.ndarray, targets: np.ndarray) -> tuple[np.ndarray, np.ndarray, float, int]:
    """Kriging at unit scale: mean and variance everywhere, then the misfit and its degrees of freedom."""
    known = np.flatnonzero(~np.isnan(targets))
    known = known[:: math.ceil(len(known) / _MOST_POINTS)]
    centre = targets[known].mean()
    cross = 1 + matern_kernel(features, features[known])
    process = GaussianProcess(cross[known] + _NOISE * np.eye(len(known)), targets[known, None] - centre)
    variance = process.variance(cross, 2 + _NOISE)
    return centre + process.mean(cross).ravel(), variance, process.misfit.item(), len(known) - 1
