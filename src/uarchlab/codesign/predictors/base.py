"""What every predictor of the tuned compiler is given, and gives."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np

from uarchlab.codesign.metrics import BASELINE
from uarchlab.codesign.tables.program_runs import TUNED_SHARE, ProgramRuns
from uarchlab.support.errors import InputError
from uarchlab.support.settings import Settings

CONFIDENCE = 0.9
LEAST_TUNED = 3


@dataclass(frozen=True)
class Estimate:
    """The tuned value on each architecture, with its 90% interval."""

    predicted: np.ndarray
    low: np.ndarray
    high: np.ndarray


@dataclass(frozen=True)
class Training:
    """`gains` is the log of each setting's value over the baseline's, a row for each of the `tuned` architectures."""

    runs: ProgramRuns
    metric: str
    tuned: np.ndarray
    gains: np.ndarray

    @classmethod
    def of(cls, runs: ProgramRuns, metric: str) -> Self:
        values, tuned = runs.values(metric), np.flatnonzero(runs.tuned)
        if len(tuned) < LEAST_TUNED:
            raise InputError(
                f"{runs}: has tuned rows for {len(tuned)} architectures, and needs {LEAST_TUNED} or more, each with "
                f"at least {TUNED_SHARE:.0%} as many runs as the fullest; `uarchlab codesign plan` says which to tune"
            )
        return cls(runs, metric, tuned, np.log(values.div(values[BASELINE], axis="index").to_numpy()[tuned]))

    @property
    def best(self) -> np.ndarray:
        return np.nanmin(self.gains, axis=1)


class ProgramPredictor(Settings):
    """Fitted for one program and metric. Of a new architecture it reads only the baseline run and the parameters."""

    @classmethod
    @abstractmethod
    def fit(cls, training: Training, seed: int) -> Self: ...

    @abstractmethod
    def gain(self, runs: ProgramRuns) -> tuple[np.ndarray, np.ndarray | float]:
        """The log of the tuned value over the baseline's on each architecture, and its interval's half-width."""

    def estimate(self, runs: ProgramRuns, metric: str) -> Estimate:
        """Tuning cannot end worse than a run that has been made."""
        gain, margin = self.gain(runs)
        baseline, measured = runs.values(metric)[BASELINE].to_numpy(), runs.best(metric)
        gain = np.minimum(gain, np.log(measured / baseline))
        return Estimate(*(np.minimum(baseline * np.exp(gain + side * margin), measured) for side in (0, -1, 1)))


def conformal_margin(errors: np.ndarray) -> float:
    """The size that a new error stays within nine times in ten, if it is like these held-out ones."""
    return float(np.quantile(np.abs(errors), CONFIDENCE, method="weibull"))
