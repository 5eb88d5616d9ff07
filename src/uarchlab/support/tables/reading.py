"""Read a Parquet table, or a CSV table as people and spreadsheets save it."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from uarchlab.support.errors import InputError, listing
from uarchlab.support.opening import open_bytes, open_text
from uarchlab.support.tables.numbers import common_decimal_mark, to_numbers

PARQUET_START = b"PAR1"
MAX_TABLE_BYTES = 8 << 30
MAX_CELLS = 2_000_000_000
_CELLS_AT_ONCE = 1 << 22
_SUFFIXES = (".parquet", ".csv", ".tsv")
_SUMMARY_WORDS = "^((grand )?totals?|sum|average|avg|mean|median|min|max):?$"
_SEPARATORS = ",;\t|"
_TITLE_LINES = 50
_SAMPLE_CHARACTERS = 1 << 14
_HEADER_SEARCH_CHARACTERS = 4 << 20


class Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


def read_table(
    path: Path,
    required: Sequence[str],
    text: Sequence[str],
    others_are_numbers: bool = False,
    optional: Sequence[str] = (),
) -> pd.DataFrame:
    """The table in `path`, less its empty rows, and rows of numbers that its margin calls a total or the like.

    Columns in `required`, `text` and `optional` are found whatever their letter case. Those in `text` come as
    trimmed strings; the rest as numbers if `others_are_numbers`, and otherwise as they were stored.
    """
    return pd.concat(read_parts(path, required, text, others_are_numbers, optional), ignore_index=True)


def read_parts(
    path: Path, required: Sequence[str], text: Sequence[str], others_are_numbers: bool, optional: Sequence[str] = ()
) -> Iterator[pd.DataFrame]:
    """As `read_table`. A large Parquet file comes in several parts, and is never held whole."""
    known = {*required, *text, *optional}
    try:
        if _is_parquet(path):
            tables: Iterable[pa.Table] = _read_parquet(path)
        else:
            header = _read_header(path, required[:1] or optional, known)
            tables = [(_read_exported_csv if others_are_numbers else _read_typed_csv)(path, header)]
        for table in tables:
            yield _to_frame(table, path, required, text, known, others_are_numbers)
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: is not UTF-8 text; save it as CSV UTF-8") from error
    except (pa.ArrowException, csv.Error) as error:
        raise InputError(f"{path}: cannot be read as a table ({error})") from error


def _to_frame(
    table: pa.Table, path: Path, required: Sequence[str], text: Sequence[str], known: set[str], others_are_numbers: bool
) -> pd.DataFrame:
    names = [plain_name(name) if plain_name(name) in known else name.strip() for name in table.column_names]
    if others_are_numbers and names and (not _is_named(names[0]) or is_remark(names[0])):
        is_summary = pc.match_substring_regex(_to_text(table.column(0)), _SUMMARY_WORDS, ignore_case=True)
        table = table.filter(pc.invert(is_summary.fill_null(False)))
    # A column with no name is a row index that was saved with the table, or a spreadsheet's margin.
    named = [(name, column) for name, column in zip(names, table.columns, strict=True) if _is_named(name)]
    if repeated := [name for name, times in Counter(name for name, _ in named).items() if times > 1]:
        raise InputError(f"{path}: has more than one column named {listing(repeated)}")
    if absent := [name for name in required if name not in names]:
        raise InputError(f"{path}: has no column named {listing(absent)}")

    decimal_mark = cache(lambda: common_decimal_mark(column for name, column in named if name not in text))
    columns = {}
    for name, column in named:
        if name in text:
            columns[name] = _to_text(column)
        elif not others_are_numbers:
            columns[name] = column
        elif not is_remark(name):
            columns[name] = to_numbers(column, f"{path}: column {name}", decimal_mark)
    frame = pa.table(columns).to_pandas()
    return frame.dropna(how="all", ignore_index=True) if frame.iloc[:, 0].hasnans else frame


def require_filled(table: pd.DataFrame, columns: Iterable[str], path: Path, rows_before: int = 0) -> None:
    for name in columns:
        if table[name].hasnans:
            raise InputError(f"{path}: row {rows_before + table[name].isna().argmax() + 1} has no {name}")


def has_decimal_points(path: Path, key: str) -> bool:
    """Whether the table was saved where a point is the decimal mark: elsewhere commas do not separate cells."""
    return _is_parquet(path) or _read_header(path, [key], {key}).separator == ","


def is_remark(name: str) -> bool:
    return re.fullmatch("(note|remark|comment)s?", name.lower()) is not None


def is_table_name(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(_SUFFIXES)


def find_header(lines: Sequence[str], keys: Sequence[str], known: Collection[str]) -> int | None:
    """Of the first lines with a cell that reads one of `keys`, the one with most that are `known`; not a title."""
    rows = [
        {plain_name(cell.strip(' "')) for cell in re.split(f"[{_SEPARATORS}]", line)} for line in lines[:_TITLE_LINES]
    ]
    scores = {number: len(row.intersection(known)) for number, row in enumerate(rows) if row.intersection(keys)}
    return max(scores, key=scores.__getitem__, default=None)


def plain_name(name: str) -> str:
    """A header as it is compared: in lower case, with underscores between its words."""
    return re.sub(r"[\s-]+", "_", name.strip().lower())


def _is_named(name: str) -> bool:
    return re.fullmatch(r"|Unnamed: \d+|__index_level_\d+__", name) is None


def _to_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    trimmed = pc.utf8_trim_whitespace(column.cast(pa.string()))
    return pc.if_else(pc.equal(trimmed, ""), None, trimmed)


def _is_parquet(path: Path) -> bool:
    with open_bytes(path, MAX_TABLE_BYTES) as file:
        start = file.read(len(PARQUET_START))
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{path}: is a spreadsheet's own file or a zip archive; save the table as CSV UTF-8")
    return start == PARQUET_START


def _read_parquet(path: Path) -> Iterator[pa.Table]:
    with open_bytes(path, MAX_TABLE_BYTES) as content:
        try:
            source = path if content.seekable() else pa.py_buffer(content.read())
            with pyarrow.parquet.ParquetFile(source, pre_buffer=False) as file:
                rows, columns = file.metadata.num_rows, file.metadata.num_columns
                if rows * columns > MAX_CELLS:
                    raise InputError(f"{path}: holds more than {MAX_CELLS:,} cells")
                if rows * columns <= _CELLS_AT_ONCE:
                    yield file.read()
                else:
                    yield from map(pa.table, file.iter_batches(max(_CELLS_AT_ONCE // columns, 1), use_threads=False))
                    pa.default_memory_pool().release_unused()
        except OSError as error:
            raise InputError(f"{path}: cannot be read as a table ({error})") from error


def _read_typed_csv(path: Path, header: Header) -> pa.Table:
    """A small table that someone may have typed, leaving out the empty cells at the end of a row."""
    line, separator, names = header
    with open_text(path, MAX_TABLE_BYTES) as file:
        lines = [text for text in islice(file, line, None) if not text.startswith("# ")]
    rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    if rows and rows[-1] and "\n" in rows[-1][-1].strip() and "".join(lines).count('"') % 2:
        raise InputError(f"{path}: row {len(rows)} opens a quote that is never closed")
    # A number that ends a short last row, with no line end after it, may have lost digits.
    if rows and 0 < len(rows[-1]) < len(names) and re.fullmatch(r"[\d.]+", rows[-1][-1]) and lines[-1][-1] != "\n":
        raise InputError(f"{path}: seems cut short in row {len(rows)}; if that row is whole, end it with a line break")
    for number, row in enumerate(rows, start=1):
        if "".join(row[len(names) :]).strip():
            raise InputError(f"{path}: row {number} has more cells than the header")
    columns = [[row[index] or None if index < len(row) else None for row in rows] for index in range(len(names))]
    return pa.table([pa.array(column, pa.string()) for column in columns], names)


def _read_exported_csv(path: Path, header: Header) -> pa.Table:
    """A large table, in which a short row means a cut file.

    Every cell is read as text, since type inference would take `1.000` for one and a design `007` for seven.
    """
    line, separator, names = header
    with open_bytes(path, MAX_TABLE_BYTES) as file:
        return pyarrow.csv.read_csv(
            file,
            pyarrow.csv.ReadOptions(skip_rows=line, column_names=names, use_threads=False),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                invalid_row_handler=lambda row: "error" if row.text.strip(separator + " \t") else "skip",
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), null_values=[""], strings_can_be_null=True
            ),
        )


def _read_header(path: Path, keys: Sequence[str], known: Collection[str]) -> Header:
    """CleverCSV works out the separator from the first rows, unless the header holds only one."""
    with open_text(path, MAX_TABLE_BYTES) as file:
        lines = file.read(_HEADER_SEARCH_CHARACTERS).split("\n")
    if (start := find_header(lines, keys, known)) is None:
        raise InputError(f"{path}: has no header with a column named {' or '.join(keys)}")
    separator, *others = [mark for mark in _SEPARATORS if mark in lines[start]] or [","]
    if others:
        from clevercsv import Detector

        sample = "\n".join(lines[start:]).replace("\0", "")[:_SAMPLE_CHARACTERS]
        dialect = Detector().detect(sample, [separator, *others])
        separator = (dialect and dialect.delimiter) or separator
    return Header(start + 1, separator, next(csv.reader([lines[start]], delimiter=separator, skipinitialspace=True)))
