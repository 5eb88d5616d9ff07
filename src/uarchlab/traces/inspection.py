"""What is read from one raw file."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from uarchlab.support.errors import InputError
from uarchlab.traces.dataset import KEYS, TOTALS
from uarchlab.traces.formats import format_of, read_file


@dataclass(frozen=True)
class Totals:
    """A total that was not measured is None."""

    instructions: int | None
    cycles: int | None


@dataclass(frozen=True)
class Inspection:
    """`runs` has the totals of each run in the file. Of several, `instructions` and `cycles` are the means."""

    format: str
    windows: int
    instructions: int | None
    cycles: int | None
    counters: list[str]
    runs: list[Totals]
    clock_ghz: float | None


def inspect(file: str | Path, dumps: str | None = None) -> Inspection:
    """Read one raw file, and sum it up. `dumps` picks some of gem5's, as in `2-`."""
    source = format_of(Path(file))
    readings = read_file(source, Path(file), dumps)
    runs = [Totals(*(_total(reading.windows, name, file) for name in TOTALS)) for reading in readings]
    measured = {name for reading in readings for name in reading.windows.columns[reading.windows.notna().any()]}
    clocks = [reading.clock_ghz for reading in readings if reading.clock_ghz]
    return Inspection(
        format=source.name,
        windows=sorted(len(reading.windows) for reading in readings)[len(readings) // 2],
        instructions=_mean([run.instructions for run in runs]),
        cycles=_mean([run.cycles for run in runs]),
        counters=sorted(measured - {*KEYS, *TOTALS}),
        runs=runs,
        clock_ghz=sum(clocks) / len(clocks) if clocks else None,
    )


def _total(windows: pd.DataFrame, name: str, file: str | Path) -> int | None:
    if name not in windows or windows[name].isna().all():
        return None
    if not abs(total := windows[name].sum()) < float("inf"):
        raise InputError(f"{file}: column {name} holds NaN or infinity")
    return round(total)


def _mean(totals: list[int | None]) -> int | None:
    measured = [total for total in totals if total is not None]
    return round(sum(measured) / len(measured)) if measured else None
