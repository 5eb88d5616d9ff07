"""Take what the warm-up CPUs did out of a run's events."""

import re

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
    main = f"{measured[0].path}."
    replaced = {stat.removeprefix(main).partition(".")[0] for stat in events.rows if stat.startswith(main)}

    def is_inherited(name: str) -> bool:
        return _INHERITED.match(name) is not None and name.partition(".")[0] not in replaced

    rows = dict(events.rows)
    for path in (f"{cpu.path}." for cpu in others):
        for stat in [stat for stat in rows if stat.startswith(path)]:
            if not is_inherited(stat.removeprefix(path)):
                del rows[stat]
    for requestor in (f"::{cpu.requestor}" for cpu in others):
        for stat in [stat for stat in rows if requestor in stat]:
            vector, _, below = stat.partition(requestor)
            if not is_inherited(below):
                row = rows.pop(stat)
                if f"{vector}::total" in rows:
                    events.values[rows[f"{vector}::total"]] -= events.values[row]
    mixed = events.total([stat for cpu in others for stat in cpu.instructions]) > 0
    if mixed.any():
        unknown = [row for stat, row in rows.items() if _OF_ANY_CPU.search(counter_name(stat) or "")]
        events.values[np.ix_(np.array(unknown, dtype=int), np.flatnonzero(mixed))] = np.nan
    return Dumps(rows, events.values)
