"""One program's runs as matrices of architectures by settings: what the predictors learn from."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from uarchlab.codesign.metrics import BASELINE, metric_value
from uarchlab.codesign.tables.reading import TOTALS, RunTable
from uarchlab.support.errors import InputError

MAX_CELLS = 50_000_000
# An architecture with fewer runs than this share of the most that any has was only sampled, not tuned.
TUNED_SHARE = 0.6


@dataclass(frozen=True)
class ProgramRuns:
    """Every table is indexed by architecture. `counters` are the baseline run's, with its cycles and energy.

    `cycles` and `energy` have a column for each setting, and null where it was not run. `failed` holds the
    architecture and setting of each run that gave no result.
    """

    origin: str
    program: str
    counters: pd.DataFrame
    parameters: pd.DataFrame
    cycles: pd.DataFrame
    energy: pd.DataFrame
    failed: frozenset[tuple[str, str]] = frozenset()

    def __str__(self) -> str:
        return f"{self.origin}: program {self.program}"

    @property
    def architectures(self) -> pd.Index:
        return self.counters.index

    @cached_property
    def simulations(self) -> int:
        return int(self.cycles.count().sum())

    @cached_property
    def has_energy(self) -> bool:
        return self.energy.count().sum() == self.simulations

    @cached_property
    def tuned(self) -> np.ndarray:
        """Whether the compiler has been tuned on each architecture."""
        return self.tuned_over(self.most_settings)

    @cached_property
    def most_settings(self) -> int:
        """The most settings, beside the baseline, that any architecture has run."""
        return int(self.cycles.count(axis="columns").to_numpy().max(initial=1)) - 1

    def tuned_over(self, settings: int) -> np.ndarray:
        others = self.cycles.count(axis="columns").to_numpy() - 1
        return (others > 0) & (others >= TUNED_SHARE * settings)

    def lacks_a_winner(self, metric: str) -> np.ndarray:
        """Whether a setting that is the best on several tuned architectures has yet to be tried on each."""
        wins = self.values(metric)[self.tuned].idxmin(axis="columns").value_counts()
        untried = self.cycles[wins.index[wins > 1]].isna().stack()
        lacking = {pair[0] for pair in untried.index[untried] if pair not in self.failed}
        return self.architectures.isin(lacking)

    def values(self, metric: str) -> pd.DataFrame:
        if metric != "cycles" and not self.has_energy:
            raise InputError(f"{self}: the metric {metric} needs an energy column, filled in for every run")
        values = metric_value(metric, self.cycles.to_numpy(), self.energy.to_numpy())
        return pd.DataFrame(values, self.cycles.index, self.cycles.columns)

    def best(self, metric: str) -> np.ndarray:
        """The lowest value measured on each architecture."""
        return np.nanmin(self.values(metric).to_numpy(), axis=1)

    def only(self, architectures: Iterable[str]) -> Self:
        rows = self.architectures.isin(list(architectures))
        tables = {name: table[rows] for name, table in vars(self).items() if isinstance(table, pd.DataFrame)}
        return replace(self, **tables)

    def without(self, architectures: Iterable[str]) -> Self:
        return self.only(self.architectures.difference(list(architectures)))

    def tuned_on(self, architectures: Iterable[str]) -> Self:
        """With only the baseline run of every other architecture."""
        kept = self.architectures.isin(list(architectures))[:, None] | (self.cycles.columns == BASELINE)
        return replace(self, cycles=self.cycles.where(kept), energy=self.energy.where(kept))


def split_programs(table: RunTable) -> list[ProgramRuns]:
    """`table` has passed its checks. A run without cycles is one that failed, and is left out."""
    return [_program(table, name, runs) for name, runs in table.runs.groupby("program")]


def _program(table: RunTable, program: str, runs: pd.DataFrame) -> ProgramRuns:
    failed = frozenset(map(tuple, runs.loc[runs["cycles"].isna(), ["architecture", "setting"]].to_numpy()))
    runs = runs.dropna(subset="cycles")
    counters = runs[runs["setting"] == BASELINE].set_index("architecture").sort_index()[[*TOTALS, *table.counters]]
    if len(counters) * runs["setting"].nunique() > MAX_CELLS:
        raise InputError(f"{table.origin}: program {program} has over {MAX_CELLS:,} pairs of architecture and setting")
    parameters = counters[[]] if table.parameters is None else table.parameters.loc[counters.index]
    cycles, energy = (runs.pivot(index="architecture", columns="setting", values=name) for name in TOTALS)
    return ProgramRuns(table.origin, program, counters, parameters, cycles, energy, failed)
