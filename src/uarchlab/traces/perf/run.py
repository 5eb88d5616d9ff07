"""From the rows of one `perf stat` to a reading, with the clock and the errors that they state."""

import math
import re
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from uarchlab.support.errors import InputError
from uarchlab.traces.perf.events import counts_all_cycles, main_core_type, to_counters
from uarchlab.traces.perf.metrics import TopDownShares
from uarchlab.traces.perf.rows import CLOCKS, Row, with_remarks
from uarchlab.traces.perf.windows import Windows
from uarchlab.traces.reading import Reading

# Each group may repeat the first event; no CPU's events fill this many groups in one run.
_MOST_GROUPS = 256


class Run:
    """`rows` are those of the window that is being read, and `time` is its end; empty without `-I`."""

    def __init__(self, path: Path, advance: Callable[[int], object]) -> None:
        self.path, self.advance = path, advance
        self.windows = Windows(path)
        self.shares = TopDownShares()
        self.rows: list[Row] = []
        self.events: set[str] = set()
        self.time = self.header = ""
        self.in_totals = False
        self.elapsed_error: float | None = None

    def read_header(self, line: str) -> None:
        self.header, self.in_totals = line, True

    def read_footer(self, line: str) -> None:
        self.in_totals = False
        if self.rows and "elapsed" in line:
            self.elapsed_error = with_remarks(self.rows[-1]._replace(error=None), line).error

    def add(self, row: Row) -> None:
        if self.rows and row.time != self.time:
            self.windows.add(self.time, self.rows)
            self.rows = []
            self.advance(1)
        self.time = row.time
        self.rows.append(row)
        self.events.add(row.event)

    def readings(self) -> list[Reading]:
        """Several, where runs were appended with nothing between them."""
        if self.in_totals and not self.time:
            raise InputError(f"{self.path}: is cut short: it ends before the line 'seconds time elapsed'")
        if not self.rows:
            return []
        length = len(self.rows) if self.time or self.header else self._rows_per_run()
        readings = []
        for start in range(0, len(self.rows), length):
            self.windows.add(self.time, self.rows[start : start + length])
            readings.append(self._reading())
            self.windows = Windows(self.path)
        return readings

    def _rows_per_run(self) -> int:
        """The period with which the events come again."""
        keys = [(row.place, row.event) for row in self.rows]
        for period in islice((index for index, key in enumerate(keys) if index and key == keys[0]), _MOST_GROUPS):
            if len(keys) >= 2 * period and keys[period:] == keys[:-period]:
                if len(keys) % period:
                    raise InputError(f"{self.path}: is cut short: its last run lacks {keys[len(keys) % period][1]}")
                return period
        return len(keys)

    def _reading(self) -> Reading:
        events = self.windows.finish()
        main = main_core_type(dict.fromkeys(events, 0.0) | self.windows.unscaled)
        counters = to_counters(events, main)
        if "cycles" in counters:
            counters = counters.assign(**self.shares.in_cycles(self.windows.times, counters["cycles"].to_numpy(), main))
        repeats = re.search(r"\((\d+) runs\):", self.header)
        errors = self._errors(events, counters, main) if self.windows.errors else {}
        time = next((errors[name] for name in CLOCKS if name in errors), self.elapsed_error)
        return Reading(
            counters,
            clock_ghz=self._clock_ghz(counters),
            repeats=int(repeats[1]) if repeats and not self.time else None,
            cpi_error=_error_of_ratio(errors.get("cycles"), errors.get("instructions")),
            time_error=_error_of_ratio(time, errors.get("instructions")),
        )

    def _errors(self, events: dict[str, np.ndarray], counters: pd.DataFrame, main: str) -> dict[str, float]:
        """Relative, by counter. The plain layout leaves out an error of zero."""
        absolute = {label: counts * 0 + self.windows.errors.get(label, 0) for label, counts in events.items()}
        relative = (to_counters(absolute, main) / counters).iloc[0]
        return {str(name): float(error) for name, error in relative.items() if math.isfinite(error)}

    def _clock_ghz(self, counters: pd.DataFrame) -> float | None:
        """None for whole CPUs, whose clock runs on while they idle. For those, perf counts `cpu-clock` by default."""
        of_cpus = re.search(r"for '(system wide|CPU\(s\))", self.header) or re.match(
            r"(CPU|S|N)?\d", self.rows[0].place
        )
        clock = next((name for name in (CLOCKS if self.header else ["task-clock"]) if name in counters), None)
        if of_cpus or clock is None or "cycles" not in counters or not counts_all_cycles(self.windows.unscaled):
            return None
        cycles, milliseconds = counters[["cycles", clock]].dropna().sum()
        return float(cycles / milliseconds / 1e6) if cycles and milliseconds else None


def _error_of_ratio(numerator: float | None, denominator: float | None) -> float | None:
    """As if the two were independent. perf states no covariance, and a positive one would make the error smaller."""
    return None if numerator is None or denominator is None else math.hypot(numerator, denominator)
