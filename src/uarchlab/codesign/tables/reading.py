"""Read a co-design table, from any simulator."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from uarchlab.codesign.metrics import BASELINE
from uarchlab.support.errors import InputError
from uarchlab.support.tables.numbers import NOT_MEASURED, common_decimal_mark, is_text, is_unmeasured, to_numbers
from uarchlab.support.tables.reading import has_decimal_points, is_remark, read_table, require_filled
from uarchlab.traces.architectures import read_architecture_cells, typed_parameter
from uarchlab.traces.storage import find_table

KEYS = ["program", "architecture", "setting"]
TOTALS = ["cycles", "energy"]
# A parameter with more different words than this is a remark.
MOST_WORDS = 12


@dataclass(frozen=True)
class RunTable:
    """`runs` has KEYS, TOTALS and counters; null is "not measured". `parameters` is indexed by architecture."""

    origin: str
    runs: pd.DataFrame
    parameters: pd.DataFrame | None = None

    @property
    def counters(self) -> list[str]:
        return [name for name in self.runs if name not in (*KEYS, *TOTALS)]


def read_run_table(path: Path) -> RunTable:
    """`path` is a folder with `runs` and perhaps `architectures`, or the `runs` file alone."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    runs, architectures = path, None
    if path.is_dir():
        if not (found := find_table(path, "runs")):
            raise InputError(f"{path}: has no runs table (runs.csv or runs.parquet)")
        runs, architectures = found, find_table(path, "architectures")
    return RunTable(str(runs), _read_runs(runs), _read_parameters(architectures) if architectures else None)


def _read_runs(path: Path) -> pd.DataFrame:
    cells = read_table(path, [*KEYS, "cycles"], [*KEYS, *TOTALS])
    if cells.empty:
        raise InputError(f"{path}: has no rows")
    require_filled(cells, KEYS, path)
    runs = cells[KEYS].replace({"setting": {f"(?i)^-?{BASELINE}$": BASELINE}}, regex=True)
    baseline = runs["setting"] == BASELINE
    names = [name for name in cells.columns.drop(KEYS) if name in TOTALS or _mostly_numbers(cells[name][baseline])]
    numbers = {"energy": np.full(len(cells), np.nan)} | _numbers(cells[names], path)
    return runs.join(pd.DataFrame(numbers)).drop_duplicates().sort_values(KEYS, ignore_index=True)


def _read_parameters(path: Path) -> pd.DataFrame:
    """Names stay as they are written. A column is floats, or lower-case text."""
    cells, points = read_architecture_cells(path).set_index("architecture"), has_decimal_points(path, "architecture")
    cells = cells.drop(columns=list(filter(is_remark, cells)))
    mark = common_decimal_mark(pa.chunked_array([pa.array(column)]) for _, column in cells.items())
    columns = {name: _parameter(cells[name], f"{path}: {name}", points, mark) for name in cells}
    return pd.DataFrame(columns, cells.index).replace([np.inf, -np.inf], np.nan).dropna(axis="columns", how="all")


def _parameter(column: pd.Series, origin: str, decimal_points: bool, decimal_mark: str) -> pd.Series:
    """Among numbers, `full` or `2M` makes words of them all, while `4O` is a typo."""
    try:
        return typed_parameter(column, origin, decimal_points, decimal_mark)
    except InputError:
        words = column.astype("str").str.strip().str.lower()
        others = words[words.str.contains("[a-z]")]
        if others.empty or words.nunique() > MOST_WORDS or not others.str.fullmatch(r"\D+|[\d.]+ ?[kmg]i?b?").all():
            raise
        return words


def _mostly_numbers(column: pd.Series) -> bool:
    """A counter with a mistyped cell is an error, while a column of flags, dates or remarks is no counter."""
    cells = column.dropna().astype("str")
    cells = cells[~cells.str.strip().str.lower().isin(NOT_MEASURED.to_pylist())]
    return bool(cells.str.fullmatch(r"\s*[-+]?[\d.][\d.,'\s\xa0]*([eE][-+]?\d+)?").mean() > 0.5)


def _numbers(cells: pd.DataFrame, path: Path) -> dict[str, np.ndarray]:
    """Where the cycles are not grouped, a point is a decimal point, unless the table has decimal commas."""
    columns = {name: pa.chunked_array([pa.array(column)]) for name, column in cells.items()}
    decimal_mark = cache(lambda: common_decimal_mark(columns.values()))
    points = cells["cycles"].str.match(r"\d{4}").any() and (has_decimal_points(path, KEYS[0]) or decimal_mark() != ",")

    def read(name: str) -> np.ndarray:
        if points:
            with suppress(pa.ArrowException):
                return _measured(columns[name]).cast(pa.float64()).to_numpy()
        return to_numbers(columns[name], f"{path}: column {name}", decimal_mark).to_numpy().astype(float)

    return {name: read(name) for name in columns}


def _measured(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(is_unmeasured(column), None, column) if is_text(column) else column
