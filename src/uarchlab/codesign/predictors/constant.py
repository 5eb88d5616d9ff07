"""The trivial baseline: O1 times a constant."""

from typing import Self

import numpy as np

from uarchlab.codesign.predictors.base import ProgramPredictor, Training, conformal_margin
from uarchlab.codesign.tables.program_runs import ProgramRuns


class Constant(ProgramPredictor):
    """The geometric mean of tuned over O1, on the tuned architectures."""

    mean: float
    margin: float

    @classmethod
    def fit(cls, training: Training, seed: int) -> Self:
        best = training.best
        left_out_errors = (best - best.mean()) * len(best) / (len(best) - 1)
        return cls(mean=best.mean(), margin=conformal_margin(left_out_errors))

    def gain(self, runs: ProgramRuns) -> tuple[np.ndarray, float]:
        return np.full(len(runs.architectures), self.mean), self.margin
