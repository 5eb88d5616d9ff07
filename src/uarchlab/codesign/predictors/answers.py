"""Estimates as rows for a user: predictions, and runs to make next."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from uarchlab.codesign.predictors.base import Estimate, Training
from uarchlab.codesign.predictors.completion import Completion
from uarchlab.codesign.predictors.features import Features
from uarchlab.codesign.tables.program_runs import ProgramRuns


@dataclass(frozen=True)
class Prediction:
    """What the tuned compiler would reach, with a 90% interval, in the table's units."""

    program: str
    architecture: str
    predicted: float
    low: float
    high: float


@dataclass(frozen=True)
class NextRun:
    program: str
    architecture: str
    setting: str


def predictions(
    programs: Sequence[ProgramRuns],
    metric: str,
    estimate: Callable[[ProgramRuns, str], Estimate],
    include_tuned: bool,
    settings: Mapping[str, int] | None = None,
) -> list[Prediction]:
    """A tuned architecture, if it is included, has its measured value.

    `settings` is how many each program was tuned over, where that was in another table.
    """
    rows = []
    for runs in programs:
        found, tuned = estimate(runs, metric), runs.tuned_over(settings[runs.program]) if settings else runs.tuned
        tuned = tuned & ~runs.lacks_a_winner(metric)
        bounds = np.where(tuned, runs.best(metric), [found.predicted, found.low, found.high]).T.tolist()
        rows += [
            Prediction(runs.program, architecture, *values)
            for architecture, values, known in zip(runs.architectures, bounds, tuned, strict=True)
            if include_tuned or not known
        ]
    return rows


def complete(runs: ProgramRuns, metric: str) -> Completion:
    """From every run in the table, whichever architecture it is of."""
    Training.of(runs, metric)  # refuses a table with too few tuned architectures
    return Completion.of(runs.values(metric).to_numpy(), Features.fit(runs, "both").of(runs))


def next_runs(runs: ProgramRuns, metric: str, count: int) -> list[NextRun]:
    posterior = complete(runs, metric)
    failed = [
        [(row, column) in runs.failed for column in runs.cycles.columns[posterior.settings]]
        for row in runs.architectures
    ]
    # With no deviation left, a run that failed is not asked for again.
    posterior = replace(posterior, deviation=np.where(failed, 0, posterior.deviation))
    return [
        NextRun(runs.program, runs.architectures[row], runs.cycles.columns[column])
        for row, column in posterior.next_runs(count)
    ]
