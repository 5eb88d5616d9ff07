"""The report of Pythia and its forks: a line for each figure, such as `Core_0_L1D_total_miss 60000`."""

import re
from collections import defaultdict
from pathlib import Path

from uarchlab.support.errors import InputError
from uarchlab.traces.champsim.counters import PREFETCH_FIELDS, QUEUES, Window

TITLE = "[ROI Statistics]"
_CORE = re.compile(r"^ *Core_(\d+)_(\w+):?[ \t]+(\S+)[ \t]*$", re.MULTILINE)
_CHANNEL = re.compile(r"^ *Channel_\d+_(?:([RW]Q)_(row_buffer_hit|row_buffer_miss|full)|dbus_congested) +(\d+)", re.M)
_CACHE = re.compile(r"(L\d[A-Z]?|LLC|[DIS]TLB)_(\w+)")
_ACCESSES = {"loads": "load", "RFOs": "rfo", "prefetches": "prefetch", "writebacks": "write"}


def read_key_values(text: str, path: Path) -> Window:
    before, _, report = text.partition(TITLE)
    if TITLE in report:
        raise InputError(f"{path}: holds more than one run; keep one in a file")
    cores: dict[str, dict[str, str]] = defaultdict(dict)
    for core, key, value in _CORE.findall(report):
        cores[core][key] = value
    finished = set(re.findall(r"Finished CPU +(\d+)", before)) | set(cores) or {"0"}
    if any(not {"instructions", "cycles"} <= cores[core].keys() for core in finished):
        raise InputError(f"{path}: is cut short: its final statistics lack a CPU's instructions and cycles")
    if not _CHANNEL.search(report):
        raise InputError(f"{path}: is cut short: its final statistics lack those of the DRAM")
    if re.search(r"\nChannel_[^\n]*\Z", report):
        raise InputError(f"{path}: is cut short in its last line; if that is whole, end it with a line break")
    window = Window()
    for core, values in cores.items():
        try:
            _add_core(window, core, values)
        except (ValueError, OverflowError) as error:
            raise InputError(f"{path}: has a value of core {core} that is no number ({error})") from error
    for queue, field, count in _CHANNEL.findall(report):
        if queue:
            window.add_memory(queue, field.upper(), int(count))
        else:
            window.add("dram.bus.congestions", int(count))
    if mean := re.search(r"^avg_congested_cycle (\d+)\n", report, re.MULTILINE):
        window.add_bus_congestion(float(mean[1]))
    return window


def _add_core(window: Window, core: str, values: dict[str, str]) -> None:
    instructions = int(values["instructions"])
    window.add("instructions", instructions)
    window.add("cycles", int(values["cycles"]))
    if "branch_MPKI" in values:
        occupancy = float(values.get("average_ROB_occupancy_at_mispredict", "nan"))
        window.add_mispredictions(float(values["branch_MPKI"]) * instructions / 1000, occupancy)
    for key, value in values.items():
        if match := _CACHE.fullmatch(key):
            cache, figure = match.groups()
            kind, _, field = figure.partition("_")
            if figure == "average_miss_latency":
                window.add_miss_latency(core, cache, float(value))
            elif figure in _ACCESSES:
                window.add_accesses(cache, _ACCESSES[figure], {"access": int(value)})
            elif kind.upper() in QUEUES or (kind == "prefetch" and field in PREFETCH_FIELDS):
                window.add_once(core, cache, f"{kind}.{field}", int(value))
            elif field in ("access", "hit", "miss"):
                window.add_accesses(cache, kind, {field: int(value)})
