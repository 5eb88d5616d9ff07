"""Recognise the bug types of the training designs, by a ridge regression on all counters of all workloads."""

import numpy as np

from uarchlab.localize.stalls.statistics import mean
from uarchlab.support.stored import Array, Stored

# Of the ridge regression, against a Gram matrix whose diagonal averages 1. Set by hand.
_PENALTY = 0.2
# The fit's time is cubic in the designs, so a random sample of this many stands in for more.
_MOST_DESIGNS = 3000
# On the logarithms: a counter that varies by under 0.1% is not scaled up to look like one that matters.
_LEAST_SCALE = 1e-3
# Standard deviations at which a feature is clipped, so that no one counter makes a match. Set by hand.
_FARTHEST = 6


class Signatures(Stored):
    """`centre` and `scale` are workloads x counters, and `weights` has a further axis for the bug types."""

    centre: Array
    scale: Array
    weights: Array
    offsets: Array

    def contributions(self, features: np.ndarray, bug_type: int) -> np.ndarray:
        """What each workload and counter of one design adds to its match with a bug type."""
        return _standardise(features, self.centre, self.scale) * self.weights[..., bug_type]

    def match(self, features: np.ndarray) -> np.ndarray:
        """Designs x bug types: near 1 for a design of that type, and near 0 for any other."""
        # Workloads cancel each other's errors, so a part of them is scaled up only halfway.
        share = np.sqrt(np.maximum((~np.isnan(features)).mean((1, 2)), 1e-3))[:, None]
        return np.tensordot(_standardise(features, self.centre, self.scale), self.weights, 2) / share + self.offsets


class SignatureFit:
    """One inverse serves the final fit and all the fits that leave designs out."""

    def __init__(self, features: np.ndarray, types: np.ndarray) -> None:
        """`types` is designs x bug types, with no entry for a bug-free design."""
        self._centre = mean(features, 0)
        self._scale = np.sqrt(mean((features - self._centre) ** 2, 0)) + _LEAST_SCALE
        self._table = _standardise(features, self._centre, self._scale).reshape(len(features), -1)
        self._kept = np.random.default_rng(0).permutation(len(features)) < _MOST_DESIGNS
        self._gram = self._table @ self._table[self._kept].T
        self._size = np.trace(self._gram[self._kept]) / self._kept.sum() + 1e-9
        self._gram = self._gram / self._size + 1
        self._inverse = np.linalg.inv(self._gram[self._kept] + _PENALTY * np.eye(self._kept.sum()))
        self._duals = self._inverse @ types[self._kept]

    def match_after_fitting(self, used: np.ndarray, asked: np.ndarray) -> np.ndarray:
        """The other designs are taken out of the full fit by the block inverse, which is exact."""
        out = ~used[self._kept]
        correction = np.linalg.solve(self._inverse[np.ix_(out, out)], self._duals[out])
        return self._gram[asked] @ (self._duals - self._inverse[out].T @ correction)

    def signatures(self) -> Signatures:
        duals = self._duals
        weights = (self._table[self._kept].T @ duals / self._size).reshape(*self._centre.shape, -1)
        return Signatures(centre=self._centre, scale=self._scale, weights=weights, offsets=duals.sum(0))


def _standardise(features: np.ndarray, centre: np.ndarray, scale: np.ndarray) -> np.ndarray:
    return np.nan_to_num((features - centre) / scale).clip(-_FARTHEST, _FARTHEST)
