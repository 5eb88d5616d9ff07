"""From perf's events to counters: one name for an event, however it was asked for."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd

_CORE_PMU = re.compile(r"cpu(?:_core|_atom|_lowpower)?|armv\d_\w+|apple_\w+_pmu")
_MODIFIERS = "[ukhIGHpPSDWebRX]+"
_ALIASES = {
    "cpu-cycles": "cycles",
    "branch-instructions": "branches",
    "idle-cycles-frontend": "stalled-cycles-frontend",
    "idle-cycles-backend": "stalled-cycles-backend",
    "cs": "context-switches",
    "faults": "page-faults",
    "migrations": "cpu-migrations",
    "topdown.slots": "slots",
    "topdown.slots_p": "slots",
    "perf_metrics.retiring": "topdown-retiring",
    "perf_metrics.bad_speculation": "topdown-bad-spec",
    "perf_metrics.frontend_bound": "topdown-fe-bound",
    "perf_metrics.backend_bound": "topdown-be-bound",
    "perf_metrics.heavy_operations": "topdown-heavy-ops",
    "perf_metrics.branch_mispredicts": "topdown-br-mispredict",
    "perf_metrics.fetch_latency": "topdown-fetch-lat",
    "perf_metrics.memory_bound": "topdown-mem-bound",
}
# How the events of top-down analysis start: Intel's, AMD's, Arm's. perf prints them as they were typed.
_TOP_DOWN = (
    *("slots", "topdown", "perf_metrics.", "uops_issued.", "uops_retired.", "idq_uops_not_delivered.", "idq_bubbles."),
    *("int_misc.", "cycle_activity.", "exe_activity.", "cpu_clk_unhalted.", "br_misp_retired.", "machine_clears."),
    *("de_no_dispatch_per_slot.", "de_src_op_disp.", "ex_ret_", "ex_no_retire.", "ls_not_halted_cyc", "resyncs_"),
    *("stall_", "op_spec", "op_retired", "br_mis_pred", "cpu_cycles"),
)
# The vendors' own names for the totals: Intel, Arm, AMD.
_TOTALS = {
    "instructions": ["instructions", "inst_retired.any", "inst_retired.any_p", "inst_retired", "ex_ret_instr"],
    "cycles": [
        *("cycles", "cpu_clk_unhalted.thread", "cpu_clk_unhalted.thread_p", "cpu_clk_unhalted.core"),
        *("cpu_cycles", "ls_not_halted_cyc"),
    ],
}


class _Event(NamedTuple):
    """`core` is the core type's PMU, if one is named. `modes` are the privilege levels counted; empty for all."""

    name: str
    core: str
    modes: str


def to_counters(events: dict[str, np.ndarray], main: str) -> pd.DataFrame:
    """`events` has the counts of each window, by the name that perf printed. `main` is the core type of the totals."""
    parsed = [_parse(label) for label in events]
    # Guest and host are modes only where they are counted apart; perf also adds them unasked.
    unasked = "" if {"G", "H"} <= {event.modes[-1:] for event in parsed} else "GH"
    by_mode: dict[str, dict[str, np.ndarray]] = defaultdict(dict)
    for (name, core, all_modes), counts in zip(parsed, events.values(), strict=True):
        if core not in ("", main):
            name = f"{core}/{name}/"
        elif core and "=" in name:
            name = f"cpu/{name}/"
        mode = all_modes.rstrip(unasked)
        earlier = by_mode[name].get(mode, counts)
        by_mode[name][mode] = np.where(np.isnan(earlier), counts, earlier)

    counters = {}
    for name, modes in by_mode.items():
        counters[name] = _over_modes(modes)
        counters |= {f"{name}:{mode}": counts for mode, counts in modes.items() if mode and len(modes) > 1}
    counted = {name.lower(): name for name, counts in counters.items() if not np.isnan(counts).all()}
    for total, aliases in _TOTALS.items():
        if found := next((counted[alias] for alias in aliases if alias in counted), None):
            counters[total] = counters.pop(found)
    return pd.DataFrame(counters)


def _parse(label: str) -> _Event:
    label, _, pmu = label.removesuffix("]").partition(" [")
    # Modifiers stand after a colon or the closing slash, and on hybrid CPUs sometimes before that slash.
    modifiers = "".join(re.findall(rf"[:/]({_MODIFIERS})(?=/?$)", label))
    name = re.sub(rf":{_MODIFIERS}(?=/?$)|(?<=/){_MODIFIERS}$", "", label)
    if (match := re.fullmatch(r"(\w+)/(.+)/", name)) and _CORE_PMU.fullmatch(match[1]):
        pmu, name = match.groups()
    elif pmu and not _CORE_PMU.fullmatch(pmu):
        pmu, name = "", f"{pmu}/{name}/"
    if name.lower().startswith(_TOP_DOWN):
        name = name.lower()
    return _Event(_ALIASES.get(name, name), pmu, "".join(mode for mode in "ukhGH" if mode in modifiers))


def main_core_type(unscaled: dict[str, float]) -> str:
    """The one that did the work: that really counted most cycles, or else instructions, or else events.

    Each type's counts are scaled to the whole window, so they are never added, and as printed they do not tell.
    """
    events = [(_parse(label), count) for label, count in unscaled.items()]
    work: dict[str, Counter[str]] = defaultdict(Counter)
    for event, count in events:
        if event.core and count > 0:
            total = next((total for total, aliases in _TOTALS.items() if event.name.lower() in aliases), "other")
            work[total][event.core] = max(work[total][event.core], round(count))
    by_core_type = work["cycles"] or work["instructions"] or work["other"]
    return by_core_type.most_common(1)[0][0] if by_core_type else next((e.core for e, _ in events if e.core), "")


def counts_all_cycles(unscaled: dict[str, float]) -> bool:
    """Whether the cycles are of the same time as a clock's, which runs in every mode and on every core type."""
    events = [_parse(label) for label, count in unscaled.items() if count > 0]
    cycles = [event for event in events if event.name.lower() in _TOTALS["cycles"]]
    modes = {mode for event in cycles for mode in event.modes.rstrip("GH") or "uk"}
    return {"u", "k"} <= modes and len({event.core for event in cycles} - {""}) <= 1


def _over_modes(modes: dict[str, np.ndarray]) -> np.ndarray:
    """`cycles:u` and `cycles:k` add up to `cycles`. Where modes overlap, the widest stands for the event."""
    letters = "".join(modes)
    if "" not in modes and len(letters) == len(set(letters)):
        return np.sum(list(modes.values()), axis=0)
    return modes[max(modes, key=lambda mode: len(mode or "ukh"))]
