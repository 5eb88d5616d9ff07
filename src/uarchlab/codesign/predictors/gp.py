"""The default predictor: Gaussian processes of each winning setting, of which it takes the best.

The tuned value has a kink wherever the winner changes, while each setting's own value is smooth.
"""

from collections.abc import Sequence
from typing import Self

import numpy as np

from uarchlab.codesign.predictors.base import ProgramPredictor, Training, conformal_margin
from uarchlab.codesign.predictors.features import Features, FeatureSource
from uarchlab.codesign.predictors.lowest_output import LowestOutput, mixture
from uarchlab.codesign.tables.program_runs import ProgramRuns

# Parameters show cliffs that O1's counters do not, but twenty points can be misled by them: one model goes without.
_VIEWS: tuple[FeatureSource, ...] = ("both", "counters")
_LEAST_DEVIATION = 1e-6
_MOST_GAPS = 0.1


class WinningSettings(ProgramPredictor):
    """The interval is the processes' own deviation, scaled to cover nine in ten leave-one-out errors."""

    views: list[tuple[Features, LowestOutput]]
    width: float

    @classmethod
    def fit(cls, training: Training, seed: int) -> Self:
        winners = training.gains[:, np.unique(np.nanargmin(training.gains, axis=1))]
        if np.isnan(winners).mean() > _MOST_GAPS:  # the architectures were tuned over different settings
            winners = training.best[:, None]
        # A run that failed takes its setting's usual distance from the best.
        best = training.best[:, None]
        winners = np.where(np.isnan(winners), best + np.nanmean(winners - best, axis=0), winners)
        views = []
        for source in _VIEWS:
            features = Features.fit(training.runs, source)
            views.append((features, LowestOutput.fit(features.of(training.runs)[training.tuned], winners, seed)))
        mean, deviation = _average([process.leave_one_out() for _, process in views])
        return cls(views=views, width=conformal_margin((mean - training.best) / deviation))

    def gain(self, runs: ProgramRuns) -> tuple[np.ndarray, np.ndarray]:
        mean, deviation = _average([process.predict(features.of(runs)) for features, process in self.views])
        return mean, self.width * deviation


def _average(posteriors: Sequence[tuple[np.ndarray, np.ndarray]]) -> tuple[np.ndarray, np.ndarray]:
    mean, variance = mixture(*map(np.array, zip(*posteriors, strict=True)))
    return mean, np.sqrt(variance) + _LEAST_DEVIATION
