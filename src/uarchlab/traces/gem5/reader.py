"""Read gem5's `stats.txt` as windows: the events between one dump and the next."""

import re
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

from uarchlab.support.errors import InputError
from uarchlab.traces.dataset import TOTALS
from uarchlab.traces.gem5.dumps import BEGIN, END, Dumps, read_dumps
from uarchlab.traces.gem5.names import counter_name
from uarchlab.traces.reading import Reading

# A core's committed instructions, by gem5 version and CPU model; `N` is a hardware thread. `simInsts` will not do:
# some versions reset it with the other stats and some do not.
_INSTRUCTION_STATS = [
    "commitStatsN.numInsts",
    "committedInsts",
    "committedInsts::total",
    "exec_context.thread_N.numInsts",
    "thread_N.numInsts",
    "numInsts",
    "num_insts",
]
_MOST_THREADS = 16
_TICKS = {"simTicks": "sim_ticks", "finalTick": "final_tick"}
_VALUES_AT_ONCE = 1 << 20


def is_gem5(head: str) -> bool:
    return BEGIN in head or END in head


def read_gem5(path: Path) -> list[Reading]:
    """A row per window: `instructions` and `cycles` (over all cores), then the counters."""
    dumps = read_dumps(path, lambda stat: stat in _TICKS or stat in _TICKS.values() or bool(counter_name(stat)))
    totals = _total_stats(dumps, path)
    continued = _continues_previous(dumps, path)
    sums = {}
    for total, stats in totals.items():
        sums[total] = _events(dumps, stats, continued).sum(axis=0)
        if not (np.isfinite(sums[total]) & (sums[total] >= 0)).all():
            raise InputError(f"{path}: {stats[0]} is negative, not a whole number, or falls without a reset")
    # gem5 dumps once more at exit, even straight after a periodic dump.
    active = (sums["cycles"] > 0) | (sums["instructions"] > 0)

    sources = defaultdict(list, totals)
    taken = {stat for stats in totals.values() for stat in stats}
    for stat in dumps.rows:
        if stat not in taken and (counter := counter_name(stat)):
            sources[counter].append(stat)
    names = TOTALS + sorted(sources.keys() - TOTALS)
    windows = np.empty((len(names), active.sum()))
    step = max(1, _VALUES_AT_ONCE // len(active))
    for start in range(0, len(names), step):
        groups = [sources[name] for name in names[start : start + step]]
        events = _events(dumps, [stat for group in groups for stat in group], continued)
        firsts = np.cumsum([0, *map(len, groups[:-1])])
        windows[start : start + step] = np.add.reduceat(events[:, active], firsts)
    return [Reading(pd.DataFrame(windows.T, columns=names, copy=False))]


def _events(dumps: Dumps, stats: list[str], continued: np.ndarray) -> np.ndarray:
    """A row for each of `stats`: what it counted in each dump alone."""
    events = dumps.values[[dumps.rows[stat] for stat in stats]]
    damaged = ~np.isfinite(events)
    events[damaged] = np.nan
    events[:, continued] -= events[:, continued - 1]
    # A stat that the naming rule does not know, and that holds fractions or falls between cumulative
    # dumps, is a rate or a level: what happened in each window is unknown.
    events[(events > np.floor(events)).any(axis=1) | (events[:, continued] < 0).any(axis=1)] = np.nan
    # gem5 prints nan for a ratio of nothing. In a stat that counts in other dumps it is damage, for validation to find.
    events[damaged & (events > 1).any(axis=1, keepdims=True)] = np.inf
    return events


def _total_stats(dumps: Dumps, path: Path) -> dict[str, list[str]]:
    """The stats that add up to each total. A checker repeats the work of its core, and is none itself."""
    cycles = [stat for stat in dumps.rows if stat.endswith(".numCycles") and not re.search(r"\.checker\d*\.", stat)]
    if not cycles:
        raise InputError(f"{path}: has no CPU in it (no stat is named numCycles)")
    instructions = [stat for core in cycles for stat in _instruction_stats(dumps, core.removesuffix("numCycles"))]
    if not instructions:
        raise InputError(f"{path}: no CPU in it committed an instruction")
    return {"instructions": instructions, "cycles": cycles}


def _instruction_stats(dumps: Dumps, core: str) -> list[str]:
    """The first alias that counted the core's instructions, for each thread; one can be present and zero."""
    for alias in _INSTRUCTION_STATS:
        threads = dict.fromkeys(core + alias.replace("N.", f"{thread}.") for thread in range(_MOST_THREADS))
        stats = [stat for stat in threads if stat in dumps.rows]
        if any(dumps[stat].any() for stat in stats):
            return stats
    return []


def _continues_previous(dumps: Dumps, path: Path) -> np.ndarray:
    """The dumps that go on from the one before, with no reset: they start at the same tick."""
    if dumps.values.shape[1] == 1:
        return np.array([], dtype=int)
    ticks = [dumps[name] for names in _TICKS.items() for name in names if name in dumps.rows]
    if len(ticks) != len(_TICKS):
        raise InputError(f"{path}: lacks simTicks or finalTick, which tell reset dumps from cumulative ones")
    length, end = ticks
    start = end - length
    rounding = np.floor(2 * np.spacing(end[1:]))  # hours into a simulation, a float no longer holds single ticks
    after_reset = start[1:] >= end[:-1] - rounding
    continued = ~after_reset & (np.abs(np.diff(start)) <= rounding) & (end[1:] >= end[:-1])
    if not (after_reset | continued).all():
        number = np.argmin(after_reset | continued) + 2
        raise InputError(f"{path}: dump {number} goes back in time; the file may hold more than one run")
    return np.flatnonzero(continued) + 1
