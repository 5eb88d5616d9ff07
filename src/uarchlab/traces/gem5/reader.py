"""Read gem5's `stats.txt` as windows: the events between one dump and the next."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from uarchlab.support.errors import InputError
from uarchlab.traces.dataset import TOTALS
from uarchlab.traces.gem5.clock import clock_ghz
from uarchlab.traces.gem5.cpus import find_cpus, measured_cpus
from uarchlab.traces.gem5.dumps import BEGIN, END, Dumps, read_dumps
from uarchlab.traces.gem5.names import Terms, add_terms, counter_name, counter_terms
from uarchlab.traces.gem5.selection import DumpSelection
from uarchlab.traces.gem5.warm_up import without_warm_up
from uarchlab.traces.reading import Reading

_TICKS = {"simTicks": "sim_ticks", "finalTick": "final_tick"}
_LEVELS = (".clock", "simFreq", "sim_freq")
_MEAN_LATENCY = re.compile(r"(?:loadToUse|[lL]atency_?[hH]ist(?:Seqr|_seqr)?)::mean")
_VALUES_AT_ONCE = 1 << 20


def is_gem5(head: str) -> bool:
    return BEGIN in head or END in head


def read_gem5(path: Path, dumps: DumpSelection | None = None) -> list[Reading]:
    """A row per window: `instructions` and `cycles` (over all cores), then the counters."""
    printed = read_dumps(path, _is_wanted)
    cpus = find_cpus(printed)
    if not cpus:
        raise InputError(f"{path}: has no CPU in it (no stat is named numCycles)")
    if not any(cpu.instructions for cpu in cpus):
        raise InputError(f"{path}: no CPU in it committed an instruction")
    count = printed.values.shape[1]
    chosen = dumps.positions(count, path) if dumps else slice(None)
    levels = {stat: printed[stat][chosen].copy() for stat in printed.rows if stat.endswith(_LEVELS)}
    events = _to_events(_with_latency_sums(printed), _continues_previous(printed, path))
    events = Dumps(events.rows, events.values[:, chosen])

    measured = measured_cpus(cpus, events)
    others = [cpu for cpu in cpus if cpu not in measured]
    instructions, cycles = [stat for cpu in measured for stat in cpu.instructions], [cpu.cycles for cpu in measured]
    for stat in instructions + cycles:
        if not (np.isfinite(events[stat]) & (events[stat] >= 0)).all():
            raise InputError(f"{path}: {stat} is negative, not a whole number, or falls without a reset")
    # gem5 dumps once more at exit, even straight after a periodic dump.
    active = np.flatnonzero(events.total(instructions + cycles))
    if dumps and not events.total(instructions).any():
        raise InputError(f"{path}: no CPU committed an instruction in the chosen dumps")
    clock = clock_ghz(levels, events, measured, others)

    events = without_warm_up(events, measured, others)
    taken = {*instructions, *cycles}
    totals = [tuple((1, (stat,)) for stat in stats) for stats in (instructions, cycles)]
    terms: dict[str, Terms] = dict(zip(TOTALS, totals, strict=True))
    terms |= counter_terms([stat for stat in events.rows if stat not in taken])
    return [Reading(_windows(events, terms, active), clock_ghz=clock)]


@cache
def _is_wanted(stat: str) -> bool:
    if counter_name(stat) or stat in _TICKS or stat in _TICKS.values() or stat.endswith(_LEVELS):
        return True
    return _MEAN_LATENCY.search(stat) is not None and stat.endswith("::mean")


def _with_latency_sums(printed: Dumps) -> Dumps:
    """Turn each latency histogram's `::mean` into a `::sum` in place, which adds up over windows and cores."""
    rows = dict(printed.rows)
    for mean in [stat for stat in rows if stat.endswith("::mean")]:
        histogram = mean.removesuffix("::mean")
        if sizes := [name for name in (f"{histogram}::samples", f"{histogram}::total") if name in rows]:
            row = rows[f"{histogram}::sum"] = rows.pop(mean)
            samples = printed[sizes[0]]
            printed.values[row] = np.rint(np.where(samples > 0, printed.values[row], 0) * samples)
    return Dumps(rows, printed.values)


def _to_events(printed: Dumps, continued: np.ndarray) -> Dumps:
    """Turn the values in place into what each stat counted in each dump alone."""
    # A sum is only as exact as the mean that was printed, so one that hardly grew can seem to fall.
    is_rounded = np.zeros(len(printed.values), dtype=bool)
    is_rounded[[row for stat, row in printed.rows.items() if stat.endswith("::sum")]] = True
    step = max(1, _VALUES_AT_ONCE // printed.values.shape[1])
    for start in range(0, len(printed.values), step):
        events, rounded = printed.values[start : start + step], is_rounded[start : start + step]
        damaged = ~np.isfinite(events)
        events[damaged] = np.nan
        events[:, continued] -= events[:, continued - 1]
        events[rounded] = np.maximum(events[rounded], 0)
        # A stat that the naming rule does not know, and that holds fractions or falls between cumulative
        # dumps, is a rate or a level: what happened in each window is unknown.
        events[(events > np.floor(events)).any(axis=1) | (events[:, continued] < 0).any(axis=1)] = np.nan
        # gem5 prints nan for a ratio of nothing. In a stat that counts in other dumps it is damage, for validation.
        events[damaged & (events > 1).any(axis=1, keepdims=True)] = np.inf
    return printed


def _windows(events: Dumps, terms: dict[str, Terms], active: np.ndarray) -> pd.DataFrame:
    counters = list(terms.values())
    windows = np.empty((len(counters), len(active)))
    step = max(1, _VALUES_AT_ONCE // events.values.shape[1])
    for start in range(0, len(counters), step):
        windows[start : start + step] = add_terms(counters[start : start + step], events.values, events.rows)[:, active]
    return pd.DataFrame(windows.T, columns=pd.Index(pd.array(pa.array(terms, pa.large_string()), "str")), copy=False)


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
