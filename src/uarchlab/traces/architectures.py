"""A table of architectures, with the parameters that their designers declare."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pyarrow as pa

from uarchlab.support.errors import InputError, listing
from uarchlab.support.tables.numbers import is_number, is_unmeasured, to_numbers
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
    return pd.DataFrame(
        {
            name: column if name == _NAME else typed_parameter(column, f"{path}: {name}", decimal_points)
            for name, (_, column) in zip(names, cells.items(), strict=True)
            if not is_remark(name)
        }
    )


def typed_parameter(column: pd.Series, origin: str, decimal_points: bool) -> pd.Series:
    """A column that is mostly numbers must be numbers throughout: the rest are slips."""
    text = column.astype("str").str.strip().str.lower()
    cells = pa.chunked_array([pa.array(text, pa.string())])
    given = text.notna() & ~is_unmeasured(cells).to_numpy()
    if 2 * is_number(cells).to_numpy().sum() < given.sum() or text.eq("none").all():
        return text.mask(text == "")
    if decimal_points:
        with suppress(ValueError):
            return text.where(given).astype(float)
    return pd.Series(to_numbers(cells, origin).to_numpy(), column.index, float)
