"""Match a run to a model: which of its workloads and counters the run has."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import compress

import pandas as pd

from uarchlab.localize.card import ModelCard
from uarchlab.support.errors import InputError, listing
from uarchlab.traces.absence import shown_counters, with_counters
from uarchlab.traces.champsim.migration import to_format_1
from uarchlab.traces.dataset import KEYS, TOTALS, Dataset
from uarchlab.traces.gem5.names import is_stat

# The share of the expected counters that a run may lack. Past it the run is from another source.
MOST_ABSENT = 0.1
# `stalls` takes a gem5 stat that a run lacks as not measured, where other methods would read zeros. So it can answer
# for another version or memory system of gem5, as long as most of the stats are there.
_MOST_ABSENT_STATS_IN_STALLS = 0.5


class UnknownWorkloadsError(InputError):
    """A design ran none of the model's workloads."""


class UnknownCountersError(InputError):
    """A design lacks too many of the model's counters."""


@dataclass(frozen=True)
class Coverage:
    """What an answer for one design could not use."""

    missing_workloads: list[str]
    unknown_workloads: list[str]
    missing_counters: list[str]
    missing_parameters: list[str]


def align(run: Dataset, card: ModelCard, counters: list[str]) -> tuple[pd.DataFrame, dict[str, Coverage]]:
    """The windows of the model's workloads with exactly `counters`, and each design's coverage."""
    renames = _respellings(run.workloads, card.workloads)
    windows = to_format_1(run.counters) if card.trained_format == 1 else run.counters
    windows = windows.rename(columns=_respellings(run.counter_names, counters))
    windows = with_counters(windows, counters).filter(KEYS + TOTALS + counters)
    windows["workload"] = windows["workload"].replace(renames)
    if renames:
        windows = windows.sort_values(KEYS, ignore_index=True)

    shown = shown_counters(windows, counters)
    by_design: dict[str, dict[str, set[str]]] = defaultdict(dict)
    for (design, workload), flags in zip(shown.index, shown.to_numpy(), strict=True):
        by_design[design][workload] = set(compress(counters, flags))

    stats = set(filter(is_stat, counters))
    coverage = {design: _cover(design, by_workload, stats, card) for design, by_workload in by_design.items()}
    return windows[windows["workload"].isin(card.workloads)], coverage


def _respellings(found: list[str], wanted: list[str]) -> dict[str, str]:
    """The names that were found in another letter case than the wanted one."""
    lacking = {name.lower(): name for name in set(wanted) - set(found)}
    return {name: lacking.pop(name.lower()) for name in found if name not in wanted and name.lower() in lacking}


def _cover(design: str, shown: dict[str, set[str]], stats: set[str], card: ModelCard) -> Coverage:
    workloads = list(shown)
    known = [workload for workload in workloads if workload in card.expected_counters]
    if not known:
        raise UnknownWorkloadsError(
            f"{design}: has none of the model's workloads ({listing(card.workloads)}); it has {listing(workloads)}. "
            "With a reference, any workloads will do"
        )
    expected = set().union(*(card.expected_counters[workload] for workload in known))
    # A gem5 stat that another workload shows has just stayed at zero, unless most of them have.
    zero = stats & set().union(*shown.values())
    absent: set[str] = set()
    for workload in known:
        lacking = set(card.expected_counters[workload]) - shown[workload]
        absent |= lacking if 2 * len(lacking) > len(card.expected_counters[workload]) else lacking - zero
    most_absent = _MOST_ABSENT_STATS_IN_STALLS if card.method == "stalls" and absent <= stats else MOST_ABSENT
    if len(absent) > most_absent * len(expected):
        raise UnknownCountersError(
            f"{design}: lacks {len(absent)} of the {len(expected)} counters that the model expects, so it "
            f"comes from another source or version: {listing(sorted(absent), most=12)}"
        )
    return Coverage(
        missing_workloads=[workload for workload in card.workloads if workload not in workloads],
        unknown_workloads=[workload for workload in workloads if workload not in known],
        missing_counters=sorted(absent),
        missing_parameters=[],
    )
