"""Add up perf's rows, window by window, and notice where some are missing."""

import math
import re
from array import array
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from uarchlab.support.errors import InputError, listing
from uarchlab.traces.perf.rows import Row

MAX_VALUES = 100_000_000
_TOTAL = re.compile(r"(instructions|(cpu-)?cycles)(:\w+)?")
# Two groups' estimates of one count are within this factor.
_MOST_DISAGREEMENT = 1.5


class Windows:
    """Gathers each window's sum of each event, and how many rows went into it.

    `unscaled` is what each event really counted, before perf scaled it to the time that it was enabled in.
    `errors` are the standard errors of `-r`, in counts. perf's figures hold only for a whole run on all CPUs.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.times: list[str] = []
        self.sums: dict[str, array[float]] = {}
        self.shape: Counter[str] = Counter()
        self.lacking: list[str] = []
        self.cgroups: set[str] = set()
        self.unscaled: dict[str, float] = defaultdict(float)
        self.errors: dict[str, float] = {}

    def add(self, time: str, rows: list[Row]) -> None:
        self.cgroups.update(row.cgroup for row in rows)
        if len(self.cgroups) > 1:
            raise InputError(f"{self.path}: counts several cgroups, which may overlap; measure one at a time")
        # An event that stands in several groups is counted once for each: they are estimates of the same thing.
        places: dict[str, dict[str, float]] = defaultdict(dict)
        for row in rows:
            if math.isnan(places[row.event].get(row.place, math.nan)):
                places[row.event][row.place] = row.value
                if not math.isnan(row.value):
                    self.unscaled[row.event] += row.value * row.running
                    if row.error is not None and not time and not row.place:
                        self.errors[row.event] = row.value * row.error
        if not time and (totals := _disagreeing_totals(rows)):
            raise InputError(f"{self.path}: may hold more than one run: its counts of {listing(totals)} are far apart")
        # perf leaves out the threads that counted nothing.
        if not re.search(r"-\d+$", rows[0].place):
            self._compare(time, Counter({event: len(counts) for event, counts in places.items()}))

        for event in places.keys() - self.sums.keys():
            self.sums[event] = array("d", [math.nan]) * len(self.times)
        for event, sums in self.sums.items():
            counted = [count for count in places.get(event, {}).values() if not math.isnan(count)]
            sums.append(math.fsum(counted) if counted else math.nan)
        self.times.append(time)
        if len(self.times) * len(self.sums) > MAX_VALUES:
            raise InputError(f"{self.path}: holds more than {MAX_VALUES:,} values (windows times events)")

    def _compare(self, time: str, shape: Counter[str]) -> None:
        """An event that a window lacks is null there, but one that lacks some of its CPUs would be too low."""
        if partial_sums := [
            event for event, rows in self.shape.items() if shape[event] > rows or event in self.lacking
        ]:
            raise InputError(f"{self.path}: the window at {self.times[-1]} s lacks rows of {listing(partial_sums)}")
        self.lacking, self.shape = list(self.shape - shape), shape

    def finish(self) -> dict[str, np.ndarray]:
        if self.lacking:
            raise InputError(
                f"{self.path}: is cut short: it ends in the middle of the window at {self.times[-1]} s, "
                f"which lacks rows of {listing(self.lacking, most=3)}"
            )
        # A lone window has no earlier one to compare with, but both totals are counted on the same CPUs.
        rows = {count for event, count in self.shape.items() if _TOTAL.fullmatch(event)}
        if len(rows) > 1:
            raise InputError(f"{self.path}: is cut short: instructions and cycles have rows for different CPUs")
        return {event: np.array(self.sums[event]) for event in sorted(self.sums)}


def _disagreeing_totals(rows: list[Row]) -> list[str]:
    estimates: dict[str, list[float]] = defaultdict(list)
    for row in rows:
        if row.value > 0 and not row.place and _TOTAL.fullmatch(row.event):
            estimates[row.event].append(row.value)
    return [event for event, counts in estimates.items() if max(counts) > _MOST_DISAGREEMENT * min(counts)]
