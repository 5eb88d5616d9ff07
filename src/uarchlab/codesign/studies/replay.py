"""Replay a method on a sample of which every run is known, and score it. It is charged for each run that it reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.stats import gmean

from uarchlab.codesign.frugal import Spent, spend
from uarchlab.codesign.metrics import BASELINE, rmae
from uarchlab.codesign.predictors.base import Training
from uarchlab.codesign.predictors.methods import METHODS
from uarchlab.codesign.predictors.planning import DEFAULT_PLAN, plan_program
from uarchlab.codesign.studies.study import FRUGAL, NETWORK, PAPER, RANDOM_PICKS
from uarchlab.codesign.tables.program_runs import ProgramRuns

# A predictor, and the plan that picks its architectures.
APPROACHES = {
    "constant": ("constant", DEFAULT_PLAN),
    NETWORK: ("ann", "kmeans"),
    RANDOM_PICKS: ("svm", "random"),
    PAPER: ("svm", "kmeans"),
    "svm": ("svm", DEFAULT_PLAN),
    "gp": ("gp", DEFAULT_PLAN),
}


@dataclass(frozen=True)
class Replay:
    approach: str
    metric: str
    seed: int
    tuned: int
    truths: Sequence[ProgramRuns]
    outcomes: Sequence[Spent]

    @property
    def keys(self) -> dict[str, object]:
        return {"metric": self.metric, "approach": self.approach, "tuned": self.tuned, "seed": self.seed}

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row for each program, over the architectures that were not tuned."""
        return pd.DataFrame([self.keys | self._score(*case) for case in zip(self.truths, self.outcomes, strict=True)])

    @cached_property
    def true(self) -> np.ndarray:
        """Over all programs, for each architecture."""
        return gmean([truth.best(self.metric) for truth in self.truths])

    @cached_property
    def predicted(self) -> np.ndarray:
        """Over all programs, each as measured where it was tuned."""
        parts = [
            np.where(part.runs.tuned, part.runs.best(self.metric), part.estimate.predicted) for part in self.outcomes
        ]
        return gmean(parts)

    @property
    def regret(self) -> float:
        return self.true[self.predicted.argmin()] / self.true.min() - 1

    @property
    def rank_of_best(self) -> int:
        """Where the truly best design stands among the predictions, from 1."""
        return int(self.true[np.argsort(self.predicted, kind="stable")].argmin()) + 1

    @property
    def simulations(self) -> int:
        return sum(outcome.runs.simulations for outcome in self.outcomes)

    def _score(self, truth: ProgramRuns, outcome: Spent) -> dict[str, object]:
        rest, estimate = ~outcome.runs.tuned, outcome.estimate
        true, predicted = truth.best(self.metric)[rest], estimate.predicted[rest]
        baseline = truth.values(self.metric)[BASELINE].to_numpy()[rest]
        return {
            "program": truth.program,
            "cases": len(true),
            "simulations": outcome.runs.simulations,
            "rmae": rmae(predicted, true),
            "correlation": _correlation(predicted, true),
            "ratio_correlation": _correlation(predicted / baseline, true / baseline),
            "coverage": ((estimate.low[rest] <= true) & (true <= estimate.high[rest])).mean(),
            "interval_width": ((estimate.high - estimate.low)[rest] / true).mean(),
        }


def replay(approach: str, truths: Sequence[ProgramRuns], metric: str, tuned: int, seed: int) -> Replay:
    """FRUGAL gets half the simulations that O1 everywhere and `tuned` architectures would take."""
    if approach == FRUGAL:
        budgets = [truth.tuned_on(truth.architectures[:tuned]).simulations // 2 for truth in truths]
        return Replay(approach, metric, seed, tuned, truths, spend(truths, metric, budgets))
    method, plan = APPROACHES[approach]
    outcomes = []
    for truth in truths:
        runs = truth.tuned_on(plan_program(truth, tuned, plan, seed))
        outcomes.append(Spent(runs, METHODS[method].fit(Training.of(runs, metric), seed).estimate(runs, metric)))
    return Replay(approach, metric, seed, tuned, truths, outcomes)


def _correlation(predicted: np.ndarray, true: np.ndarray) -> float:
    """Zero for a prediction that does not vary, and undefined where the truth does not."""
    if np.ptp(true) < 1e-9 * true.mean():
        return np.nan
    return 0.0 if np.ptp(predicted) < 1e-9 * predicted.mean() else float(np.corrcoef(predicted, true)[0, 1])
