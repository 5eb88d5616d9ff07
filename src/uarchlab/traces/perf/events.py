"""From perf's events to counters: one name for an event, however it was asked for."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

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
}
# The vendors' own names for the totals: Intel, Arm, AMD.
_TOTALS = {
    "instructions": ["instructions", "inst_retired.any", "inst_retired.any_p", "inst_retired", "ex_ret_instr"],
    "cycles": [
        *("cycles", "cpu_clk_unhalted.thread", "cpu_clk_unhalted.thread_p", "cpu_clk_unhalted.core"),
        *("cpu_cycles", "ls_not_halted_cyc"),
    ],
}


@dataclass(frozen=True)
class _Event:
    """`core` is the core type's PMU, if one is named. `modes` are the privilege levels counted; empty for all."""

    name: str
    core: str
    modes: str
    counts: np.ndarray


def to_counters(events: dict[str, np.ndarray]) -> pd.DataFrame:
    """`events` has the counts of each window, by the name that perf printed."""
    parsed = [_parse(label, counts) for label, counts in events.items()]
    # Guest and host are modes only where they are counted apart; perf also adds them unasked.
    if not {"G", "H"} <= {event.modes[-1:] for event in parsed}:
        parsed = [replace(event, modes=event.modes.rstrip("GH")) for event in parsed]
    main = _main_core(parsed)
    by_mode: dict[str, dict[str, np.ndarray]] = defaultdict(dict)
    for event in parsed:
        name = event.name
        if event.core not in ("", main):
            name = f"{event.core}/{name}/"
        elif event.core and "=" in name:
            name = f"cpu/{name}/"
        earlier = by_mode[name].get(event.modes, event.counts)
        by_mode[name][event.modes] = np.where(np.isnan(earlier), event.counts, earlier)

    counters = {}
    for name, modes in by_mode.items():
        counters[name] = _over_modes(modes)
        counters |= {f"{name}:{mode}": counts for mode, counts in modes.items() if mode and len(modes) > 1}
    counted = {name.lower(): name for name, counts in counters.items() if not np.isnan(counts).all()}
    for total, aliases in _TOTALS.items():
        if found := next((counted[alias] for alias in aliases if alias in counted), None):
            counters[total] = counters.pop(found)
    return pd.DataFrame(counters)


def _parse(label: str, counts: np.ndarray) -> _Event:
    label, _, pmu = label.removesuffix("]").partition(" [")
    # Modifiers stand after a colon or the closing slash, and on hybrid CPUs sometimes before that slash.
    modifiers = "".join(re.findall(rf"[:/]({_MODIFIERS})(?=/?$)", label))
    name = re.sub(rf":{_MODIFIERS}(?=/?$)|(?<=/){_MODIFIERS}$", "", label)
    if (match := re.fullmatch(r"(\w+)/(.+)/", name)) and _CORE_PMU.fullmatch(match[1]):
        pmu, name = match.groups()
    elif pmu and not _CORE_PMU.fullmatch(pmu):
        pmu, name = "", f"{pmu}/{name}/"
    return _Event(_ALIASES.get(name, name), pmu, "".join(mode for mode in "ukhGH" if mode in modifiers), counts)


def _main_core(events: list[_Event]) -> str:
    """The core type that the totals are of. Each type's counts are scaled to the whole window, so none are added.

    It is Intel's performance cores if they counted anything, and otherwise the type that counted most often.
    """
    use: dict[str, tuple[int, float]] = {}
    for event in events:
        if event.core:
            own = (int((event.counts > 0).sum()), float(np.nansum(event.counts)))
            use[event.core] = max(use.get(event.core, own), own)
    return max(use, key=lambda core: (core == "cpu_core" and use[core][0] > 0, use[core]), default="")


def _over_modes(modes: dict[str, np.ndarray]) -> np.ndarray:
    """`cycles:u` and `cycles:k` add up to `cycles`. Where modes overlap, the widest stands for the event."""
    letters = "".join(modes)
    if "" not in modes and len(letters) == len(set(letters)):
        return np.sum(list(modes.values()), axis=0)
    return modes[max(modes, key=lambda mode: len(mode or "ukh"))]
