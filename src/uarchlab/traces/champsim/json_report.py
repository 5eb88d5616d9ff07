"""The report of `champsim --json`: a list of phases, each with its region of interest."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from uarchlab.support.errors import InputError
from uarchlab.traces.champsim.counters import PREFETCH_FIELDS, Window


def read_phases(text: str, path: Path) -> list[Window]:
    """A window for each phase that is no warm-up."""
    try:
        report, end = json.JSONDecoder().raw_decode(text := text.lstrip())
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: its JSON is cut short or damaged ({error})") from error
    # The report ends without a line break, and a job script may go on printing.
    if '"roi"' in text[end:]:
        raise InputError(f"{path}: holds more than one run; keep one in a file")
    try:
        phases = report if isinstance(report, list) else [report]
        windows = [_window(phase["roi"]) for phase in phases if "warm" not in phase.get("name", "").lower()]
    except (KeyError, TypeError, AttributeError, ValueError, OverflowError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else "a value is null, NaN or of another type"
        raise InputError(f"{path}: is not as ChampSim writes its JSON: {cause}") from error
    if not windows:
        raise InputError(f"{path}: holds only the warm-up")
    if not all("cycles" in window.counts for window in windows):
        raise InputError(f"{path}: has no CPU in it")
    return windows


def _window(region: dict[str, Any]) -> Window:
    window = Window()
    for core in region["cores"]:
        window.add("instructions", core["instructions"])
        window.add("cycles", core["cycles"])
        if mispredictions := core.get("mispredict"):
            window.add_mispredictions(sum(mispredictions.values()), core.get("Avg ROB occupancy at mispredict"))
            for kind, count in mispredictions.items():
                window.add_branches(kind, "mispredictions", count)
    for channel in region.get("DRAM", []):
        for name, count in channel.items():
            if name[3:] in ("ROW_BUFFER_HIT", "ROW_BUFFER_MISS"):
                window.add_memory(name[:2], name[3:], count)
        if "AVG DBUS CONGESTED CYCLE" in channel:
            window.add_bus_congestion(channel["AVG DBUS CONGESTED CYCLE"])
        if "REFRESHES ISSUED" in channel:
            window.add("dram.refreshes", channel["REFRESHES ISSUED"])
    for name, cache in region.items():
        if isinstance(cache, dict) and "LOAD" in cache:
            _add_cache(window, name, cache)
    window.undo_division_by_hits()
    return window


def _add_cache(window: Window, name: str, cache: dict[str, Any]) -> None:
    total: Counter[str] = Counter()
    for kind, fields in cache.items():
        if isinstance(fields, dict) and "hit" in fields:
            counts = {field: sum(cores) if isinstance(cores, list) else cores for field, cores in fields.items()}
            counts["access"] = counts["hit"] + counts["miss"]
            window.add_accesses(name, kind, counts)
            if not kind.startswith(("INSTRUCTION_", "DATA_")):  # some forks split the loads and prefetches again
                total.update(counts)
    window.add_accesses(name, "total", dict(total))
    window.add_miss_latency("", name, cache.get("miss latency"))
    for field in PREFETCH_FIELDS:
        if (count := cache.get(f"prefetch {field}", cache.get(f"{field} prefetch"))) is not None:
            window.add_once("", name, f"prefetch.{field}", count)
