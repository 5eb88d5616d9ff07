"""The counters that moved most, for runs whose counters no description explains."""

import numpy as np

from uarchlab.localize.findings import PER_INSTRUCTIONS, rounded
from uarchlab.localize.pair_rates import PairRates
from uarchlab.localize.stalls.general.evidence import Change, Counts
from uarchlab.localize.stalls.general.symptoms import lost_cycles
from uarchlab.traces.dataset import TOTALS

_MOST_COUNTERS, _MOST_WORKLOADS = 5, 3
# Events per cycle that are added to both counts, so that a rise from one event to ten does not come first.
_FLOOR = 1e-4
# A smaller mean change, as a logarithm, is not worth reading.
_LEAST_CHANGE = 0.01


def moved_counters(rates: PairRates) -> list[Change]:
    """By their log-ratios per instruction, in which each workload counts as much as it lost."""
    losses = lost_cycles(rates) / rates.cpi[0]
    before, after = rates.values + _FLOOR * rates.cpi[0][:, None]
    changes = abs(losses @ np.nan_to_num(np.log(after / before))) / losses.sum()
    names, moved = rates.counters.names, []
    columns = [at for at in np.argsort(-changes, kind="stable") if names[at] not in TOTALS]
    for column in columns[:_MOST_COUNTERS]:
        if changes[column] >= _LEAST_CHANGE:
            values = PER_INSTRUCTIONS * rates.values[..., column].T
            rows = [row for row in np.argsort(-losses, kind="stable") if np.isfinite(values[row]).all()]
            counts = [
                Counts(rates.workloads[row], *(rounded(value, 4) for value in values[row]))
                for row in rows[:_MOST_WORKLOADS]
            ]
            name = names[column]
            moved.append(Change(name, name, [name], f"{PER_INSTRUCTIONS:,} instructions", counts))
    return moved
