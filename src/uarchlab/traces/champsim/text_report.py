"""The report that ChampSim prints, in each of its generations: `L1D`, `cpu0_L1D` and `cpu0->cpu0_L1D`."""

import re
from collections.abc import Callable
from pathlib import Path

from uarchlab.support.errors import InputError
from uarchlab.traces.champsim.counters import PREFETCH_FIELDS, QUEUES, Window

_REGION = "Region of Interest Statistics"
_MEMORY = "DRAM Statistics"
_WHOLE_RUN = "Total Simulation Statistics"
_TOTALS = r"CPU +(\d+) cumm?ulative IPC: +\S+ +instructions: +(\S+) +cycles: +(\S+)"
_CACHE = r"(?:cpu\d+->)?(\S+)"
_BRANCHES = r"CPU +(\d+) Branch Prediction Accuracy: +\S+ +MPKI: +(\S+)(?:.* at Mispredict: +(\S+))?"
_STANDARD_CACHES = ("l1i", "l1d", "l2c", "llc", "itlb", "dtlb", "stlb")


def read_region(text: str, path: Path) -> Window:
    """A multi-core run also prints totals that go on until its slowest core ends; they are passed over."""
    if max(text.count(_REGION), text.count("*** ChampSim")) > 1:
        raise InputError(f"{path}: holds more than one run or phase; keep one in a file")
    if _REGION not in text:
        in_warm_up = not re.search(r"Warmup complete|Finished CPU|Simulation (finished|complete)", text)
        raise InputError(f"{path}: is cut short: it ends {'during the warm-up, ' * in_warm_up}before '{_REGION}'")
    before, _, report = text.partition(_REGION)
    report = re.sub(f"{_WHOLE_RUN}.*?(?={_MEMORY}|$)", "", report, flags=re.DOTALL)
    if lacking := _lacking(before, report):
        raise InputError(f"{path}: is cut short: its final statistics lack {lacking}")
    lines = report.splitlines()
    if not re.search(_BRANCHES, report):  # some early versions print them before the rest
        lines += {match[1]: match[0] for match in re.finditer(_BRANCHES, before)}.values()
    region = _Region()
    for line in lines:
        try:
            region.read(" ".join(line.split()))
        except (ValueError, OverflowError) as error:
            raise InputError(f"{path}: has a value that is no number, in {line.strip()!r}") from error
    if region.shifted:
        region.window.undo_division_by_hits()
    if re.search(r"cpu\d+->", report):  # this generation prints nothing of a cache that had no accesses
        for cache in _STANDARD_CACHES:
            region.window.add_idle_cache(cache)
    return region.window


def _lacking(before: str, report: str) -> str | None:
    """What a whole report would hold, going by what the run announced at its start."""
    cores = sum(bool(re.match(_TOTALS, line.strip())) for line in report.splitlines())
    announced = re.search(r"Number of CPUs: (\d+)", before)
    if cores < (int(announced[1]) if announced else 1):
        return "a CPU's instructions and cycles"
    if "Off-chip DRAM" in before:
        if not re.search(r"FULL: +\d", report.rpartition("RQ ROW_BUFFER_HIT")[2]):
            return "those of the DRAM"
        if max(part.count("Branch Prediction Accuracy") for part in (before, report)) < cores:
            return "those of the branch predictor"
    if "Branch type" in report and report.count("BRANCH_RETURN:") < cores:
        return "a kind of branch"
    if re.search(r"->.*_MERGE:", report) and report.count("REFRESHES ISSUED:") < report.count("RQ ROW_BUFFER_HIT"):
        return "the DRAM's refreshes"
    # Counts are padded to ten places, so a whole one can be told from one that lost digits.
    if re.search(r":[ \d.]{0,10}\Z", report[-20:]):
        return "the end of their last line; if it is whole, end it with a line break"
    return None


def _counts(text: str) -> dict[str, float]:
    return {field.lower(): int(count) for field, count in re.findall(r"(\w+): +(\d+)(?!\S)", text)}


def _mean(text: str) -> float | None:
    return None if text == "-" else float(text)


class _Region:
    """Reads the report's lines in order. A line about a cache or a kind of branch is about the core last named."""

    def __init__(self) -> None:
        self.window = Window()
        self.instructions: dict[str, int] = {}
        self.core = ""
        self.queue = "RQ"
        self.shifted = False
        self.rules: list[tuple[str, Callable[..., None]]] = [
            (_TOTALS, self.totals),
            (_BRANCHES, self.branches),
            (r"(BRANCH_\w+): +(\S+)$", self.mispredicted_kind),
            (r"(BRANCH_\w+): +(\d+) +\S+%$", self.executed_kind),
            (_CACHE + rf" ({'|'.join(QUEUES)}) (ACCESS:.*)", self.cache_queue),
            (_CACHE + r" (\w+(?: \w+){0,5}) (ACCESS:.*)", self.accesses),
            (_CACHE + r" TIMELY PREFETCHES: \d+ (.*)", self.prefetches),
            (_CACHE + r" +PREFETCH +(REQUESTED:.*)", self.prefetches),
            (_CACHE + r" +AVERAGE MISS LATENCY: +(\S+)", self.latency),
            (r"(?:Channel \d+ )?(?:([RW]Q) )?((?:ROW_BUFFER_HIT|ROW_BUFFER_MISS|FULL):.*)", self.memory),
            (r"DBUS_CONGESTED: (\d+)", self.congestions),
            (r"(?:AVG DBUS CONGESTED CYCLE|(?:DBUS )?AVG_CONGESTED_CYCLE): (\S+)", self.congestion),
            (r"Channel \d+ REFRESHES ISSUED: (\S+)", self.refreshes),
        ]

    def read(self, line: str) -> None:
        for pattern, handle in self.rules:
            if match := re.match(pattern, line):
                return handle(*match.groups())
        return None

    def totals(self, core: str, instructions: str, cycles: str) -> None:
        self.core, self.instructions[core] = core, int(instructions)
        self.window.add("instructions", int(instructions))
        self.window.add("cycles", int(cycles))

    def branches(self, core: str, mpki: str, occupancy: str | None) -> None:
        self.core = core
        self.window.add_mispredictions(self._from_mpki(mpki), _mean(occupancy or "-"))

    def mispredicted_kind(self, kind: str, mpki: str) -> None:
        self.window.add_branches(kind, "mispredictions", self._from_mpki(mpki))

    def executed_kind(self, kind: str, count: str) -> None:
        self.window.add_branches(kind, "executed", int(count))

    def accesses(self, cache: str, kind: str, fields: str) -> None:
        counts = _counts(fields)
        if not {"access", "hit", "miss"} <= counts.keys() and ("HIT:" in fields or kind == "TOTAL"):
            raise ValueError
        self.window.add_accesses(cache, kind, counts)

    def cache_queue(self, cache: str, queue: str, fields: str) -> None:
        for field, count in _counts(fields).items():
            self.window.add_once(self.core, cache, f"{queue}.{field}", count)

    def prefetches(self, cache: str, fields: str) -> None:
        for field, count in _counts(fields.replace(" PREFETCHES:", ":")).items():
            if field in PREFETCH_FIELDS:
                self.window.add_once(self.core, cache, f"prefetch.{field}", count)

    def latency(self, cache: str, mean: str) -> None:
        self.window.add_miss_latency(self.core, cache, _mean(mean))

    def congestions(self, count: str) -> None:
        self.window.add("dram.bus.congestions", int(count))

    def congestion(self, mean: str) -> None:
        self.window.add_bus_congestion(_mean(mean))

    def refreshes(self, count: str) -> None:
        self.window.add("dram.refreshes", 0 if count == "-" else int(count))

    def memory(self, queue: str | None, fields: str) -> None:
        if queue:
            # The release of 2023-08 prints the channel's name for the write hits, and each count one label late.
            self.queue, self.shifted = queue, "Channel" in fields
        for field, count in re.findall(r"(ROW_BUFFER_HIT|ROW_BUFFER_MISS|FULL): +(\d+)", fields):
            earlier = {"ROW_BUFFER_MISS": "ROW_BUFFER_HIT", "FULL": "ROW_BUFFER_MISS"}
            self.window.add_memory(self.queue, earlier.get(field, field) if self.shifted else field, int(count))

    def _from_mpki(self, mpki: str) -> float:
        return (_mean(mpki) or 0) * self.instructions.get(self.core, 0) / 1000
