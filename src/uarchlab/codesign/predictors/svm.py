"""The paper's predictor (section 5.4): support vector regression on two principal components of the counters."""

from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np
from scipy.spatial.distance import cdist

from uarchlab.codesign.predictors.base import ProgramPredictor, Training, conformal_margin
from uarchlab.codesign.predictors.projection import Projection
from uarchlab.codesign.predictors.stored import Array
from uarchlab.codesign.tables.program_runs import ProgramRuns

# The paper gives no hyperparameters, so they are chosen by cross-validation over the tuned architectures.
_PENALTIES = (1.0, 10.0)
_SHARPNESSES = (0.2, 1.0, 5.0)
_TUBE = 0.05
_FOLDS = 5


@dataclass(frozen=True)
class _Problem:
    kernel: np.ndarray
    penalty: float
    gamma: float

    def solve(self, targets: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, float]:
        """A weight for every point, which is zero outside `rows`, and the intercept."""
        from sklearn.svm import SVR

        spread = targets.std() or 1.0
        machine = SVR(kernel="precomputed", C=self.penalty, epsilon=_TUBE)
        machine.fit(self.kernel[np.ix_(rows, rows)], targets[rows] / spread)
        weights = np.zeros(len(targets))
        weights[rows[machine.support_]] = spread * machine.dual_coef_[0]
        return weights, spread * machine.intercept_[0]

    def held_out_errors(self, targets: np.ndarray, folds: np.ndarray) -> np.ndarray:
        errors = np.zeros(len(targets))
        for fold in np.unique(folds):
            weights, intercept = self.solve(targets, np.flatnonzero(folds != fold))
            errors[folds == fold] = (self.kernel @ weights + intercept - targets)[folds == fold]
        return errors


class SupportVectors(ProgramPredictor):
    projection: Projection
    points: Array
    gamma: float
    weights: Array
    intercept: float
    margin: float

    @classmethod
    def fit(cls, training: Training, seed: int) -> Self:
        projection, best = Projection.fit(training.runs), training.best
        everywhere = projection.of(training.runs)
        points, width = everywhere[training.tuned], everywhere.var(axis=0).sum() or 1.0
        problems = [
            _Problem(_kernel(points, points, sharpness / width), penalty, sharpness / width)
            for penalty, sharpness in product(_PENALTIES, _SHARPNESSES)
        ]
        folds = np.random.default_rng(seed).permutation(len(best)) % _FOLDS
        trials = [(problem.held_out_errors(best, folds), problem) for problem in problems]
        errors, chosen = min(trials, key=lambda trial: np.abs(trial[0]).mean())
        weights, intercept = chosen.solve(best, np.arange(len(best)))
        return cls(
            projection=projection,
            points=points,
            gamma=chosen.gamma,
            weights=weights,
            intercept=intercept,
            margin=conformal_margin(errors),
        )

    def gain(self, runs: ProgramRuns) -> tuple[np.ndarray, float]:
        return _kernel(self.projection.of(runs), self.points, self.gamma) @ self.weights + self.intercept, self.margin


def _kernel(first: np.ndarray, second: np.ndarray, gamma: float) -> np.ndarray:
    return np.exp(-gamma * cdist(first, second, "sqeuclidean"))
