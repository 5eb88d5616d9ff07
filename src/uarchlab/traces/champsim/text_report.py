"""The report that ChampSim prints, in each of its generations: `L1D`, `cpu0_L1D` and `cpu0->cpu0_L1D`."""

import re
from pathlib import Path

from uarchlab.support.errors import InputError
from uarchlab.traces.champsim.counters import PREFETCH_FIELDS, QUEUES, Window

_REGION = "Region of Interest Statistics"
_MEMORY = "DRAM Statistics"
_WHOLE_RUN = "Total Simulation Statistics"
_TOTALS = r"CPU +(\d+) cumm?ulative IPC: +\S+ +instructions: +(\S+) +cycles: +(\S+)"
_CACHE = r"(?:cpu\d+->)?(\S+)"
_BRANCHES = r"CPU +(\d+) Branch Prediction Accuracy: +\S+ +MPKI: +(\S+)(?:.* at Mispredict: +(\S+))?"
_MEMORY_FIELD = "(ROW_BUFFER_HIT|ROW_BUFFER_MISS|FULL)"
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

    def read(self, line: str) -> None:
        """The first pattern that matches says what the line is."""
        window = self.window
        if match := re.match(_TOTALS, line):
            self.core = match[1]
            self.instructions[self.core] = int(match[2])
            window.add("instructions", int(match[2]))
            window.add("cycles", int(match[3]))
        elif match := re.match(_BRANCHES, line):
            self.core = match[1]
            window.add_mispredictions(self._from_mpki(match[2]), _mean(match[3] or "-"))
        elif match := re.match(r"(BRANCH_\w+): +(\S+)$", line):
            window.add_branches(match[1], "mispredictions", self._from_mpki(match[2]))
        elif match := re.match(r"(BRANCH_\w+): +(\d+) +\S+%$", line):
            window.add_branches(match[1], "executed", int(match[2]))
        elif match := re.match(rf"{_CACHE} ({'|'.join(QUEUES)}) (ACCESS:.*)", line):
            for field, count in _counts(match[3]).items():
                window.add_once(self.core, match[1], f"{match[2]}.{field}", count)
        elif match := re.match(_CACHE + r" (\w+(?: \w+){0,5}) (ACCESS:.*)", line):
            cache, kind, fields = match.groups()
            counts = _counts(fields)
            if not {"access", "hit", "miss"} <= counts.keys() and ("HIT:" in fields or kind == "TOTAL"):
                raise ValueError
            window.add_accesses(cache, kind, counts)
        elif match := re.match(rf"{_CACHE} (?:TIMELY PREFETCHES: \d+ |PREFETCH (?=REQUESTED:))(.*)", line):
            for field, count in _counts(match[2].replace(" PREFETCHES:", ":")).items():
                if field in PREFETCH_FIELDS:
                    window.add_once(self.core, match[1], f"prefetch.{field}", count)
        elif match := re.match(rf"{_CACHE} AVERAGE MISS LATENCY: (\S+)", line):
            window.add_miss_latency(self.core, match[1], _mean(match[2]))
        else:
            self._read_memory(line)

    def _read_memory(self, line: str) -> None:
        if match := re.match(rf"(?:Channel \d+ )?(?:([RW]Q) )?({_MEMORY_FIELD}:.*)", line):
            if match[1]:
                # The release of 2023-08 prints the channel's name for the write hits, and each count one label late.
                self.queue, self.shifted = match[1], "Channel" in match[2]
            earlier = {"ROW_BUFFER_MISS": "ROW_BUFFER_HIT", "FULL": "ROW_BUFFER_MISS"} if self.shifted else {}
            for field, count in re.findall(rf"{_MEMORY_FIELD}: (\d+)", match[2]):
                self.window.add_memory(self.queue, earlier.get(field, field), int(count))
        elif match := re.match(r"DBUS_CONGESTED: (\d+)", line):
            self.window.add("dram.bus.congestions", int(match[1]))
        elif match := re.match(r"(?:AVG DBUS CONGESTED CYCLE|(?:DBUS )?AVG_CONGESTED_CYCLE): (\S+)", line):
            self.window.add_bus_congestion(_mean(match[1]))
        elif match := re.match(r"Channel \d+ REFRESHES ISSUED: (\S+)", line):
            self.window.add("dram.refreshes", 0 if match[1] == "-" else int(match[1]))

    def _from_mpki(self, mpki: str) -> float:
        return (_mean(mpki) or 0) * self.instructions.get(self.core, 0) / 1000
