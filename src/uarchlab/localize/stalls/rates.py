"""Designs as arrays: each trace's counts per instruction, and each design's declared parameters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from uarchlab.localize.declarations import declared_parameters
from uarchlab.traces.dataset import TOTALS, Dataset, counts, trace_starts

CYCLES = TOTALS.index("cycles")
# Bounds the memory that a run with many windows takes; it changes no result.
_COUNTERS_AT_ONCE = 32


@dataclass(frozen=True)
class Rates:
    """`values` is designs x workloads x counters, with the totals first; NaN was not measured. `lengths` has each
    trace's instructions."""

    values: np.ndarray
    parameters: pd.DataFrame
    lengths: np.ndarray

    @classmethod
    def of(cls, run: Dataset, workloads: Sequence[str], counters: Sequence[str], whole: bool) -> "Rates":
        """With `whole`, a counter must have been measured throughout a trace: exact accounts need the same windows."""
        windows, starts = run.counters, trace_starts(run.counters)
        designs = pd.Index(windows["design"].unique())
        rows = designs.get_indexer(windows["design"].iloc[starts])
        columns = pd.Index(workloads).get_indexer(windows["workload"].iloc[starts])
        values = np.full((len(designs), len(workloads), len(counters)), np.nan)
        instructions = counts(windows, ["instructions"])
        totals, lengths = np.add.reduceat(instructions, starts), values[..., 0].copy()
        lengths[rows, columns] = totals[:, 0]
        for first in range(0, len(counters), _COUNTERS_AT_ONCE):
            block = slice(first, first + _COUNTERS_AT_ONCE)
            events = counts(windows, counters[block])
            measured = ~np.isnan(events)
            total, basis = (np.add.reduceat(np.where(measured, part, 0), starts) for part in (events, instructions))
            values[rows, columns, block] = total / np.where((basis > 0) & (basis >= whole * totals), basis, np.nan)
        return cls(values, declared_parameters(run).reindex(designs), lengths)

    @property
    def designs(self) -> pd.Index:
        return self.parameters.index

    def slowdown(self, references: "Rates") -> np.ndarray:
        """By design and workload: the logarithm of the cycles per instruction over the reference's."""
        return np.log(self.values[..., CYCLES] / references.values[..., CYCLES])

    def take(self, rows: np.ndarray) -> "Rates":
        return Rates(self.values[rows], self.parameters.iloc[rows], self.lengths[rows])
