"""The tuned value on every architecture of a sample, for a fixed number of simulations.

Tune the compiler on a few architectures, run their single best setting on the rest, and spend what is left on the
runs most likely to beat it. That setting stands in for O1, which need not run everywhere.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.distance import cdist

from uarchlab.codesign.ledger import Ledger, Measurement
from uarchlab.codesign.predictors.base import Estimate
from uarchlab.codesign.predictors.completion import Completion
from uarchlab.codesign.predictors.features import Features
from uarchlab.codesign.tables.program_runs import ProgramRuns
from uarchlab.support.errors import InputError

_TUNING_SHARE = 0.45
_LEAST_TUNED = 2
_ROUNDS = 8
# The designs that lead over all programs count this much more, since one of them will be chosen.
_LEADERS, _LEADER_IMPORTANCE = 5, 5.0


@dataclass(frozen=True)
class Spent:
    """`runs` holds just the runs that were paid for."""

    runs: ProgramRuns
    estimate: Estimate


def _extremes(parameters: np.ndarray, count: int) -> list[int]:
    """The largest design, then each time the farthest from those taken: unlike designs have unlike winners."""
    rows = [int(parameters.sum(axis=1).argmax())]
    while len(rows) < count:
        rows.append(int(cdist(parameters, parameters[rows]).min(axis=1).round(9).argmax()))
    return rows


class _Program:
    """The method knows nothing of the true values but what is in its ledger."""

    def __init__(self, truth: ProgramRuns, metric: str, budget: int) -> None:
        self._truth, self._budget, self._settings = truth, budget, list(truth.cycles)
        cycles, energy = (table.to_dict("list") for table in (truth.cycles, truth.energy))
        self._ledger = Ledger(
            {truth.program: self._settings},
            lambda _, setting, row: Measurement(cycles[setting][row], energy[setting][row]),
            metric,
        )
        architectures, settings = truth.cycles.shape
        parameters = Features.fit(truth, "parameters").of(truth)
        spare = (budget - architectures) / max(settings - 1, 1)
        if spare < 1:
            raise InputError(f"{truth}: {budget} simulations cannot tune one architecture and run all the others")
        tuned = int(min(max(_TUNING_SHARE * spare, _LEAST_TUNED), spare, architectures))
        for row in _extremes(parameters, tuned):
            self._ledger.tune(row)
        single_best = int(np.nanmean(np.log(self.seen), axis=0).argmin())
        self.run([(row, single_best) for row in range(architectures)])
        level = np.log(self.seen[:, single_best])
        self._features = np.column_stack([parameters, (level - level.mean()) / (level.std() or 1)])

    @property
    def seen(self) -> np.ndarray:
        """Architectures by settings, and NaN where there is no run."""
        seen = np.full(self._truth.cycles.shape, np.nan)
        for row, values in self._ledger.values[self._truth.program].items():
            seen[row, [self._settings.index(setting) for setting in values]] = list(values.values())
        return seen

    @property
    def left(self) -> int:
        return self._budget - len(self._ledger.runs)

    def posterior(self) -> Completion:
        return Completion.of(self.seen, self._features)

    def run(self, cells: Sequence[tuple[int, int]]) -> None:
        for row, column in cells:
            self._ledger.run(self._truth.program, self._settings[column], row)

    def spent(self) -> Spent:
        paid, truth = ~np.isnan(self.seen), self._truth
        runs = replace(truth, cycles=truth.cycles.where(paid), energy=truth.energy.where(paid))
        return Spent(runs, self.posterior().estimate())


def spend(truths: Sequence[ProgramRuns], metric: str, budgets: Sequence[int]) -> list[Spent]:
    """Replay the method on programs of which every run is known, on the same architectures."""
    programs = [_Program(truth, metric, budget) for truth, budget in zip(truths, budgets, strict=True)]
    for rounds_left in range(_ROUNDS, 0, -1):
        posteriors = [program.posterior() for program in programs]
        importance = np.ones(len(truths[0].architectures))
        importance[np.argsort(sum(posterior.mean.min(axis=1) for posterior in posteriors))[:_LEADERS]] = (
            _LEADER_IMPORTANCE
        )
        for program, posterior in zip(programs, posteriors, strict=True):
            program.run(posterior.next_runs(program.left // rounds_left, importance))
    return [program.spent() for program in programs]
