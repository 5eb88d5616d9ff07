"""The parameters that an architecture's designers declare: a table of several, or a file for one."""

from collections import Counter
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pyarrow as pa
import yaml

from uarchlab.errors import InputError, listing
from uarchlab.traces.dataset.numbers import is_number, is_unmeasured, to_numbers
from uarchlab.traces.dataset.tables import (
    has_decimal_points,
    is_remark,
    is_table_name,
    plain_name,
    read_table,
    require_filled,
)

MAX_YAML_BYTES = 64 << 10
_NAME = "architecture"


def read_architectures(path: Path) -> pd.DataFrame:
    """A row per architecture. Names are in lower case with underscores; a column is floats, or lower-case text."""
    cells = read_table(path, [_NAME], [_NAME]).drop_duplicates(ignore_index=True)
    require_filled(cells, [_NAME], path)
    if len(repeated := cells[_NAME][cells[_NAME].duplicated()]):
        raise InputError(f"{path}: has rows that disagree for architecture {listing(repeated.unique())}")
    return _typed(cells, path, has_decimal_points(path, _NAME))


def read_architecture(path: Path) -> dict[str, float | str]:
    """One architecture's parameters, named and typed as in `read_architectures`, less the empty ones.

    `path` is YAML, or a table with one row.
    """
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    table = read_architectures(path) if is_table_name(path) else _read_yaml(path)
    if len(table) != 1:
        raise InputError(f"{path}: has {len(table)} rows; give the row of one architecture")
    return {name: value for name, value in table.to_dict("records")[0].items() if pd.notna(value)}


def _read_yaml(path: Path) -> pd.DataFrame:
    """Values are taken as they are written, since YAML would read `010` as eight and `no` as false."""
    if path.stat().st_size > MAX_YAML_BYTES:
        raise InputError(f"{path}: is larger than {MAX_YAML_BYTES >> 10} KiB")
    try:
        document = yaml.compose(path.read_bytes(), yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path}: is not valid YAML: {' '.join(str(error).split())}") from error
    pairs = document.value if isinstance(document, yaml.MappingNode) else []
    if not pairs or not all(isinstance(node, yaml.ScalarNode) for pair in pairs for node in pair):
        raise InputError(f"{path}: expected lines of the form 'parameter: value'")
    values = [None if value.tag.endswith(":null") else value.value for _, value in pairs]
    return _typed(pd.DataFrame([values], columns=[key.value for key, _ in pairs], dtype="str"), path, True)


def _typed(cells: pd.DataFrame, path: Path, decimal_points: bool) -> pd.DataFrame:
    names = [plain_name(name) for name in cells.columns]
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise InputError(f"{path}: gives {listing(repeated)} more than once")
    return pd.DataFrame(
        {
            name: column if name == _NAME else _parameter(column, f"{path}: {name}", decimal_points)
            for name, (_, column) in zip(names, cells.items(), strict=True)
            if not is_remark(name)
        }
    )


def _parameter(column: pd.Series, origin: str, decimal_points: bool) -> pd.Series:
    """A column that is mostly numbers must be numbers throughout: the rest are slips."""
    text = column.astype("str").str.strip().str.lower()
    cells = pa.chunked_array([pa.array(text, pa.string())])
    given = text.notna() & ~is_unmeasured(cells).to_numpy()
    if 2 * is_number(cells).to_numpy().sum() < given.sum() or text.eq("none").all():
        return text.mask(text == "")
    if decimal_points:
        with suppress(ValueError):
            return text.where(given).astype(float)
    return to_numbers(cells, origin).to_pandas().astype(float)
