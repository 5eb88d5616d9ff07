"""One workload's traces on a design and on its reference, compared over the instructions that both ran."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from uarchlab.localize.stalls.description import Description, matching
from uarchlab.traces.dataset import TOTALS, Dataset, counts, trace_starts

# gem5 rounds a clock's period to a tick, and on silicon the mean frequency of two like runs differs by a percent.
_SAME_CLOCK = {True: 0.001, False: 0.02}
_SAME_TIME = 0.01


@dataclass(frozen=True)
class RunningTotals:
    """The counts so far at each window's edge, from 0: `mix` has a column for each count that the program alone
    decides. `rows` are the windows' places in the dataset. The rest are its measurements, NaN where unknown."""

    rows: slice
    instructions: np.ndarray
    cycles: np.ndarray
    mix: np.ndarray
    clock_ghz: float
    repeats: float
    cpi_error: float
    time_error: float

    @property
    def length(self) -> float:
        return float(self.instructions[-1])

    def until(self, instructions: float, counts_so_far: np.ndarray) -> float:
        """Within a window, events are taken to be evenly spread. So a trace of one window is compared by its rates."""
        if instructions >= self.length:
            return float(counts_so_far[-1])
        return float(np.interp(instructions, self.instructions, counts_so_far))


@dataclass(frozen=True)
class Pair:
    workload: str
    before: RunningTotals
    after: RunningTotals
    clocks_differ: bool

    @property
    def length(self) -> float:
        return min(self.before.length, self.after.length)

    @property
    def shared(self) -> float:
        """The share of the longer trace that the shorter one has too."""
        return self.length / max(self.before.length, self.after.length)

    @property
    def period_ratio(self) -> float:
        return self.before.clock_ghz / self.after.clock_ghz if self.clocks_differ else 1

    @cached_property
    def cpi(self) -> tuple[float, float]:
        """Over the shared instructions, before and after."""
        before, after = (trace.until(self.length, trace.cycles) / self.length for trace in (self.before, self.after))
        return before, after

    @cached_property
    def slowdown(self) -> float:
        """The growth of the time that the shared instructions take."""
        before, after = self.cpi
        return self.period_ratio * after / before - 1

    @property
    def whole_slowdown(self) -> float:
        """The growth of the time per instruction, with the instructions that only one trace has."""
        before, after = (float(trace.cycles[-1]) / trace.length for trace in (self.before, self.after))
        return self.period_ratio * after / before - 1

    @property
    def stopped_by_time(self) -> bool:
        return bool(abs(self.period_ratio * self.after.cycles[-1] / self.before.cycles[-1] - 1) < _SAME_TIME)

    @property
    def resolution(self) -> float:
        """The shared instructions, as a share of the windows that the longer trace needs to cover them."""
        edges = max(self.before, self.after, key=lambda trace: trace.length).instructions
        return self.length / float(edges[np.searchsorted(edges, self.length)])

    @cached_property
    def may_be_identical(self) -> bool:
        """Whether the shorter trace could be the longer one, cut in the middle of a window."""
        short, long = sorted((self.before, self.after), key=lambda trace: trace.length)
        last = len(short.cycles) - 1
        return bool(
            1 < last < len(long.cycles)
            and not self.clocks_differ
            and short.length < long.instructions[last]
            and short.cycles[last] < long.cycles[last]
            and (short.instructions[:last] == long.instructions[:last]).all()
            and (short.cycles[:last] == long.cycles[:last]).all()
        )

    @cached_property
    def mix_distance(self) -> float:
        """The largest difference in the instruction mix, in events per instruction."""
        differences = [
            abs(self.after.until(self.length, after) - self.before.until(self.length, before))
            for before, after in zip(self.before.mix.T, self.after.mix.T, strict=True)
            if before[-1] > 0 and after[-1] > 0
        ]
        return max(differences, default=0) / self.length


def pair_traces(
    dataset: Dataset, references: Mapping[str, str], description: Description, called: str
) -> dict[str, tuple[list[Pair], dict[str, str]]]:
    """By design: its pairs, and why each other workload has none. A reference is `called` so there."""
    traces, paired = _traces(dataset, description), {}
    for design, reference in references.items():
        before, after = traces[reference], traces[design]
        lacking = dict.fromkeys(before.keys() - after.keys(), f"only {called} has them")
        lacking |= dict.fromkeys(after.keys() - before.keys(), f"{called} lacks them")
        pairs = []
        for workload in sorted(before.keys() & after.keys()):
            old, new = before[workload], after[workload]
            if min(old.length, new.length, old.cycles[-1], new.cycles[-1]) > 0:
                clocks_differ = abs(math.log(new.clock_ghz / old.clock_ghz)) > _SAME_CLOCK[description.exact]
                pairs.append(Pair(workload, old, new, clocks_differ))
            else:
                lacking[workload] = "no instruction ran"
        paired[design] = pairs, lacking
    return paired


def _traces(dataset: Dataset, description: Description) -> dict[str, dict[str, RunningTotals]]:
    """By design and workload."""
    windows, names = dataset.counters, dataset.counter_names
    mix = [counts(windows, [names[at] for at in matching(count, names)]).sum(1) for count in description.mix]
    events = np.column_stack([counts(windows, TOTALS), *mix])
    edges = [*trace_starts(windows).tolist(), len(windows)]
    measured = dataset.measured[["clock_ghz", "repeats", "cpi_error", "time_error"]]
    traces: dict[str, dict[str, RunningTotals]] = defaultdict(dict)
    for ((design, workload), *figures), start, stop in zip(measured.itertuples(), edges, edges[1:], strict=False):
        so_far = np.vstack([np.zeros(events.shape[1]), events[start:stop].cumsum(0)])
        traces[design][workload] = RunningTotals(
            slice(start, stop), so_far[:, 0], so_far[:, 1], so_far[:, 2:], *figures
        )
    return traces
