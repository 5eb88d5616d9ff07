"""The parameters that one architecture's designers declare."""

from pathlib import Path

import pandas as pd

from uarchlab.support.errors import InputError, listing
from uarchlab.support.tables.reading import is_table_name
from uarchlab.traces.architectures import read_architectures, typed_parameters
from uarchsim.typed_yaml import read_yaml


def read_architecture(path: Path) -> dict[str, float | str]:
    """Named and typed as in `read_architectures`, less the empty ones. `path` is YAML, or a table with one row."""
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    table = read_architectures(path) if is_table_name(path) else _read_yaml(path)
    if len(table) != 1:
        raise InputError(f"{path}: has {len(table)} rows; give the row of one architecture")
    return {name: value for name, value in table.to_dict("records")[0].items() if pd.notna(value)}


def _read_yaml(path: Path) -> pd.DataFrame:
    values = read_yaml(path, "parameter: value", InputError)
    if nested := [name for name, value in values.items() if not isinstance(value, str | None)]:
        raise InputError(f"{path}: {listing(nested)} must have a single value, as in `parameter: value`")
    return typed_parameters(pd.DataFrame([values], dtype="str"), path, decimal_points=True)
