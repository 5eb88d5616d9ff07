"""Replay a method on a sample of which every run is known, and score it. It is charged for each run that it reads."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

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
    """`scores` has a row for each program, over the architectures that were not tuned.

    `designs` has a row for each architecture: O1's, the `true` and the `predicted` value over all programs.
    """

    approach: str
    metric: str
    seed: int
    tuned: int
    scores: pd.DataFrame
    designs: pd.DataFrame
    seconds: float

    @property
    def keys(self) -> dict[str, object]:
        return {"metric": self.metric, "approach": self.approach, "tuned": self.tuned, "seed": self.seed}

    @property
    def choice(self) -> dict[str, object]:
        """The design that is predicted to be best, and where the truly best stands among the predictions, from 1."""
        ranked = self.designs.sort_values("predicted", kind="stable")
        predicted, true = ranked["predicted"].iloc[0], ranked["true"].iloc[0]
        return {
            "simulations": self.scores["simulations"].sum(),
            "design": ranked.index[0],
            "predicted": predicted,
            "verified": true,
            "error": abs(predicted / true - 1),
            "regret": true / ranked["true"].min() - 1,
            "rank_of_best": ranked["true"].argmin() + 1,
        }


def replay(approach: str, truths: Sequence[ProgramRuns], metrics: Sequence[str], tuned: int, seed: int) -> list[Replay]:
    """One for each metric."""
    start = time.perf_counter()
    by_metric = _outcomes(approach, truths, metrics, tuned, seed)
    seconds, replays = (time.perf_counter() - start) / len(metrics), []
    for metric, outcomes in zip(metrics, by_metric, strict=True):
        scores = [_score(truth, outcome, metric) for truth, outcome in zip(truths, outcomes, strict=True)]
        by_program = {
            BASELINE: [truth.values(metric)[BASELINE] for truth in truths],
            "true": [truth.best(metric) for truth in truths],
            "predicted": [np.where(it.runs.tuned, it.runs.best(metric), it.estimate.predicted) for it in outcomes],
        }
        designs = {name: np.exp(np.log(values).mean(axis=0)) for name, values in by_program.items()}
        tables = pd.DataFrame(scores), pd.DataFrame(designs, truths[0].architectures)
        replays.append(Replay(approach, metric, seed, tuned, *tables, seconds))
    return replays


def _outcomes(
    approach: str, truths: Sequence[ProgramRuns], metrics: Sequence[str], tuned: int, seed: int
) -> list[list[Spent]]:
    """By metric and program. FRUGAL gets half the simulations of O1 everywhere and `tuned` architectures."""
    if approach == FRUGAL:
        budgets = [truth.tuned_on(truth.architectures[:tuned]).simulations // 2 for truth in truths]
        return [spend(truths, metric, budgets) for metric in metrics]
    method, plan = APPROACHES[approach]
    planned = [truth.tuned_on(plan_program(truth, tuned, plan, seed)) for truth in truths]
    return [
        [Spent(runs, METHODS[method].fit(Training.of(runs, metric), seed).estimate(runs, metric)) for runs in planned]
        for metric in metrics
    ]


def _score(truth: ProgramRuns, outcome: Spent, metric: str) -> dict[str, object]:
    rest, estimate = ~outcome.runs.tuned, outcome.estimate
    true, predicted = truth.best(metric)[rest], estimate.predicted[rest]
    baseline = truth.values(metric)[BASELINE].to_numpy()[rest]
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


def _correlation(predicted: np.ndarray, true: np.ndarray) -> float:
    """Zero for a prediction that does not vary, and undefined where the truth does not."""
    if np.ptp(true) < 1e-9 * true.mean():
        return np.nan
    return 0.0 if np.ptp(predicted) < 1e-9 * predicted.mean() else float(np.corrcoef(predicted, true)[0, 1])
