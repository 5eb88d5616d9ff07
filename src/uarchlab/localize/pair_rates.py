"""Counts per instruction of a design and its reference, and sums of them such as `a + b - 0.5 c`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Self

import numpy as np
from pydantic import BeforeValidator

from uarchlab.localize.pairs import Pair, RunningTotals
from uarchlab.localize.stalls.description import matching
from uarchlab.traces.dataset import TOTALS, Dataset, counts, trace_starts

# One sum of counters, or several: then the first that the run has is used.
Sums = Annotated[list[str], BeforeValidator(lambda sums: [sums] if isinstance(sums, str) else sums)]

_TERM = re.compile(r"(?:^| ([-+]) )(?:([\d.]+) )?(\S+)( in ticks)?")
# gem5's default tick is a picosecond.
_TICKS_PER_NANOSECOND = 1000


class Counters:
    """The names of a table's columns. Each sum is looked up once, however many designs are asked about."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self.matching = lru_cache(None)(lambda pattern: matching(pattern, self.names))

    def buckets(self, histogram: str) -> dict[int, int]:
        """The column of each bucket of a gem5 histogram, by the value that it counts."""
        columns = self.matching(f"{histogram}::[0-9]*")
        return {int(self.names[column].rpartition(":")[2]): column for column in columns}


@dataclass(frozen=True)
class RunRates:
    """`values` is runs x workloads x counters, per instruction. `clocks` is runs x workloads, in GHz."""

    counters: Counters
    workloads: list[str]
    values: np.ndarray
    clocks: np.ndarray

    @classmethod
    def of_run(cls, dataset: Dataset) -> Self:
        """A dataset of one design. Where no instructions were counted, a window stands for one."""
        windows, names = dataset.counters, TOTALS + dataset.counter_names
        events, starts = counts(windows, names), trace_starts(windows)
        traces = [(np.nan_to_num(part[:, 0], nan=1), part) for part in np.split(events, starts[1:])]
        values = [_per_instruction(np.ones(len(sizes)), sizes, part) for sizes, part in traces]
        clocks = dataset.measured["clock_ghz"].to_numpy()
        return cls(Counters(names), windows["workload"].iloc[starts].tolist(), np.array([values]), np.array([clocks]))

    def take(self, rows: Sequence[int]) -> Self:
        rows = list(rows)
        return type(self)(
            self.counters, [self.workloads[row] for row in rows], self.values[:, rows], self.clocks[:, rows]
        )

    @property
    def cpi(self) -> np.ndarray:
        return self.sum("cycles")

    def first_measured(self, sums: Sequence[str]) -> str | None:
        """The first of `sums` whose first term counted anything, in either run. The others are for other versions."""
        return next((text for text in sums if (self._term(*_TERM.findall(text)[0]) > 0).any()), None)

    def sum(self, text: str) -> np.ndarray:
        """Runs x workloads; NaN where the first term was not measured. A later term that was not counts as 0."""
        first, *others = (self._term(*term) for term in _TERM.findall(text))
        return first + np.nansum(others, axis=0)

    def count(self, text: str) -> np.ndarray:
        """As `sum`, but any term that was not measured counts as 0."""
        return np.nansum([self._term(*term) for term in _TERM.findall(text)], axis=0)

    def has(self, text: str) -> np.ndarray:
        """Runs x workloads: whether every term of a sum was measured."""
        return ~np.isnan(np.sum([self._term(*term) for term in _TERM.findall(text)], axis=0))

    def names_in(self, text: str) -> list[str]:
        """The counters of a sum that counted anything."""
        columns = [column for _, _, pattern, _ in _TERM.findall(text) for column in self.counters.matching(pattern)]
        return [
            self.counters.names[column] for column in dict.fromkeys(columns) if (self.values[..., column] > 0).any()
        ]

    def _term(self, sign: str, factor: str, pattern: str, in_ticks: str) -> np.ndarray:
        values = self.values[..., self.counters.matching(pattern)]
        total = np.where(np.isnan(values).all(2), np.nan, np.nansum(values, 2))
        return total * float(sign + (factor or "1")) * (self.clocks / _TICKS_PER_NANOSECOND if in_ticks else 1)


class PairRates(RunRates):
    """Two runs: the reference, then the design."""

    @classmethod
    def of(cls, pairs: Sequence[Pair], events: np.ndarray, counters: Counters) -> Self:
        """Over the instructions that each pair shares. `events` has a row for each window of their dataset."""
        sides = [[pair.before for pair in pairs], [pair.after for pair in pairs]]
        values = [
            [_rates(trace, pair.length, events) for trace, pair in zip(side, pairs, strict=True)] for side in sides
        ]
        clocks = [[trace.clock_ghz for trace in side] for side in sides]
        return cls(counters, [pair.workload for pair in pairs], np.array(values), np.array(clocks))


def _rates(trace: RunningTotals, length: float, events: np.ndarray) -> np.ndarray:
    sizes = np.diff(trace.instructions)
    included = np.where(trace.instructions[1:] <= length, 1, (length - trace.instructions[:-1]) / np.maximum(sizes, 1))
    return _per_instruction(included.clip(0), sizes, events[trace.rows])


def _per_instruction(included: np.ndarray, sizes: np.ndarray, windows: np.ndarray) -> np.ndarray:
    """`included` is the share of each window that counts. A counter that some lack is averaged over the others."""
    basis = (included * sizes) @ ~np.isnan(windows)
    return included @ np.nan_to_num(windows) / np.where(basis > 0, basis, np.nan)
