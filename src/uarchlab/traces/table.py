"""Read one run from a CSV or Parquet table: a row per window, and a column per counter."""

from pathlib import Path

from uarchlab.support.errors import InputError
from uarchlab.support.tables.reading import PARQUET_START, find_header, read_table, require_filled
from uarchlab.traces.dataset import KEYS, TOTALS, TRACE
from uarchlab.traces.gem5.names import is_stat, rename_stats
from uarchlab.traces.reading import Reading


def is_table(head: str) -> bool:
    return head.startswith(PARQUET_START.decode()) or find_header(head.split("\n"), TOTALS, TOTALS) is not None


def read_windows(path: Path) -> list[Reading]:
    """The columns `design` and `workload` are kept only if the table holds several runs."""
    table = read_table(path, [], TRACE, others_are_numbers=True, optional=[*TOTALS, "window"])
    totals = table.filter(TOTALS)
    if totals.columns.empty:
        raise InputError(f"{path}: has no column named instructions or cycles")
    if table.empty:
        raise InputError(f"{path}: has no rows")
    require_filled(table, table.columns.intersection(KEYS), path)
    if "window" not in table and len(table) > 2 and (totals.iloc[-1] == totals.iloc[:-1].sum()).all():
        raise InputError(f"{path}: its last row is the sum of the others; remove it, or add a column `window`")
    table = table.drop(columns=[key for key in TRACE if key in table and table[key].nunique() == 1])
    if "window" in table and table["window"].min() == 1:
        table["window"] -= 1
    return [Reading(rename_stats(table, filter(is_stat, table.columns)))]
