"""Take what the warm-up CPUs did out of a run's events."""

import re
from collections.abc import Iterable

import numpy as np

from uarchlab.traces.gem5.cpus import Cpu
from uarchlab.traces.gem5.dumps import Dumps
from uarchlab.traces.gem5.names import counter_name

# The objects that hang under the first CPU of a core, and that its successors go on using unless they have their own.
_INHERITED = re.compile(r"(?i)(?:\w*cache\w*|\w*bus|l\d\w*|\w*sequencer|branchPred|workload)\.")
# What the classic memory system counts in atomic mode too, without saying for which CPU.
_OF_ANY_CPU = re.compile(
    r"\.replacements$|\.tags\.|::writebacks$|\.(?:writebacks|Writeback\w*\.\w+|dram\.(?:bytesWritten|numWrites))::total$"
    r"|bus\.(?:transDist|pkt|snoop)"
)


def without_warm_up(events: Dumps, measured: list[Cpu], others: list[Cpu]) -> Dumps:
    """The `events` less the stats of the `others`, and less their requests in each vector's total.

    Where the stats were not reset at the switch, a count that is known to mix both turns is null.
    """
    if not others:
        return events
    paths = tuple(f"{cpu.path}." for cpu in others)
    requestors = tuple(cpu.requestor for cpu in others)
    replaced = _own_objects(events, measured)
    rows = dict(events.rows)
    for stat in [stat for stat in rows if stat.startswith(paths)]:
        if not _is_inherited(stat, paths, replaced):
            del rows[stat]
    for requestor in requestors:
        for stat in _containing(f"::{requestor}", rows):
            vector, _, element = stat.partition("::")
            if not _is_inherited(element, requestors, replaced):
                row = rows.pop(stat)
                if f"{vector}::total" in rows:
                    events.values[rows[f"{vector}::total"]] -= events.values[row]
    mixed = events.total([stat for cpu in others for stat in cpu.instructions]) > 0
    if mixed.any():
        unknown = [row for stat, row in rows.items() if _OF_ANY_CPU.search(counter_name(stat) or "")]
        events.values[np.ix_(np.array(unknown, dtype=int), np.flatnonzero(mixed))] = np.nan
    return Dumps(rows, events.values)


def _containing(text: str, stats: Iterable[str]) -> list[str]:
    return [stat for stat in stats if text in stat]


def _own_objects(events: Dumps, cpus: list[Cpu]) -> set[str]:
    """The names of the objects right under the first of `cpus`."""
    path = f"{cpus[0].path}."
    return {stat[len(path) :].partition(".")[0] for stat in events.rows if stat.startswith(path)}


def _is_inherited(name: str, parents: tuple[str, ...], replaced: set[str]) -> bool:
    below = _below(name, parents)
    return _INHERITED.match(below) is not None and below.partition(".")[0] not in replaced


def _below(name: str, parents: tuple[str, ...]) -> str:
    for parent in parents:
        if name.startswith(parent):
            return name.removeprefix(parent)
    return name
