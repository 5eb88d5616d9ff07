"""The paper's predictor (section 5.4): support vector regression on two principal components of the counters."""

from typing import Any, Self

import numpy as np
from scipy.spatial.distance import cdist

from uarchlab.codesign.predictors.base import ProgramPredictor, Training, conformal_margin
from uarchlab.codesign.predictors.projection import Projection
from uarchlab.codesign.tables.program_runs import ProgramRuns
from uarchlab.support.stored import Array

# The paper gives no hyperparameters, so they are chosen by cross-validation over the tuned architectures.
_PENALTIES = [1.0, 10.0]
_GAMMAS = np.array([0.2, 1.0, 5.0])  # for points of unit variance
_EPSILON = 0.05
_FOLDS = 5


class SupportVectors(ProgramPredictor):
    projection: Projection
    points: Array
    gamma: float
    weights: Array
    intercept: float
    margin: float

    @classmethod
    def fit(cls, training: Training, seed: int) -> Self:
        import sklearn
        from sklearn.model_selection import GridSearchCV, PredefinedSplit, cross_val_predict
        from sklearn.svm import SVR

        projection, spread = Projection.fit(training.runs), training.best.std() or 1.0
        everywhere = projection.of(training.runs)
        points, targets = everywhere[training.tuned], training.best / spread
        grid = {"C": _PENALTIES, "gamma": _GAMMAS / (everywhere.var(axis=0).sum() or 1.0)}
        folds = PredefinedSplit(np.random.default_rng(seed).permutation(len(points)) % _FOLDS)
        with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
            search = GridSearchCV(SVR(epsilon=_EPSILON), grid, scoring=_negative_total_error, cv=folds)
            machine = search.fit(points, targets).best_estimator_
            errors = cross_val_predict(machine, points, targets, cv=folds) - targets
        return cls(
            projection=projection,
            points=points[machine.support_],
            gamma=machine.gamma,
            weights=spread * machine.dual_coef_[0],
            intercept=spread * machine.intercept_[0],
            margin=conformal_margin(spread * errors),
        )

    def gain(self, runs: ProgramRuns) -> tuple[np.ndarray, float]:
        kernel = np.exp(-self.gamma * cdist(self.projection.of(runs), self.points, "sqeuclidean"))
        return kernel @ self.weights + self.intercept, self.margin


def _negative_total_error(machine: Any, points: np.ndarray, targets: np.ndarray) -> float:
    """A sum, so that every point counts alike where the folds differ in size."""
    return -np.abs(machine.predict(points) - targets).sum()
