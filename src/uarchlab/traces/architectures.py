"""A table of architectures, with the parameters that their designers declare."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pyarrow as pa

from uarchlab.support.errors import InputError, listing
from uarchlab.support.tables.numbers import common_decimal_mark, is_number, is_unmeasured, to_numbers
from uarchlab.support.tables.reading import (
    has_decimal_points,
    is_remark,
    plain_name,
    read_table,
    require_filled,
)

_NAME = "architecture"


def read_architectures(path: Path) -> pd.DataFrame:
    """A row per architecture. Names are in lower case with underscores; a column is floats, or lower-case text."""
    return typed_parameters(read_architecture_cells(path), path, has_decimal_points(path, _NAME))


def read_architecture_cells(path: Path, known: Sequence[str] = ()) -> pd.DataFrame:
    """A row per architecture, as it is written. The `known` columns are found whatever their letter case."""
    cells = read_table(path, [_NAME], [_NAME], optional=known).drop_duplicates(ignore_index=True)
    require_filled(cells, [_NAME], path)
    if len(repeated := cells[_NAME][cells[_NAME].duplicated()]):
        raise InputError(f"{path}: has rows that disagree for architecture {listing(repeated.unique())}")
    return cells


def typed_parameters(cells: pd.DataFrame, path: Path, decimal_points: bool) -> pd.DataFrame:
    names = [plain_name(name) for name in cells.columns]
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise InputError(f"{path}: gives {listing(repeated)} more than once")
    cells = cells.set_axis(names, axis="columns").drop(columns=list(filter(is_remark, names)))
    parameters = cells.drop(columns=_NAME, errors="ignore")
    mark = common_decimal_mark(pa.chunked_array([pa.array(column)]) for _, column in parameters.items())
    typed = {name: typed_parameter(cells[name], f"{path}: {name}", decimal_points, mark) for name in parameters}
    return pd.DataFrame({name: typed.get(name, cells[name]) for name in cells})


def typed_parameter(column: pd.Series, origin: str, decimal_points: bool, decimal_mark: str = "") -> pd.Series:
    """A column that is mostly numbers must be numbers throughout: the rest are typos.

    `decimal_mark` is the one that the whole table settles, if it does.
    """
    text = column.astype("str").str.strip().str.lower()
    cells = pa.chunked_array([pa.array(text, pa.string())])
    given = text.notna() & ~is_unmeasured(cells).to_numpy()
    if 2 * is_number(cells).to_numpy().sum() < given.sum() or text.eq("none").all():
        return text.mask(text == "")
    if decimal_points:
        with suppress(ValueError):
            return text.where(given).astype(float)
    return pd.Series(to_numbers(cells, origin, lambda: decimal_mark).to_numpy(), column.index, float)
