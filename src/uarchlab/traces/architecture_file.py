"""The parameters that one architecture's designers declare."""

import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from uarchlab.support.errors import InputError, listing
from uarchlab.support.tables.reading import is_table_name
from uarchlab.traces.architectures import read_architectures, typed_parameters
from uarchlab.traces.configurations.configuration import Configuration
from uarchlab.traces.configurations.files import read_configuration
from uarchsim.typed_yaml import read_yaml

# Where a configuration may lie: in the folder, in a workload's or `m5out`, or in a workload's `m5out`.
_DEPTHS = ["*", "*/*", "*/*/*"]
_CONFIGURATION_NAME = re.compile(r"(?!\.).*config.*\.(?:ini|json)(?:\.gz)?", re.IGNORECASE)


def read_architecture(path: Path) -> dict[str, float | str]:
    """Named and typed as in `read_architectures`, less the empty ones.

    `path` is YAML, a table with one row, gem5's or ChampSim's configuration, or a folder that holds that.
    """
    if configuration := _configuration(path):
        return configuration.architecture
    table = read_architectures(path) if is_table_name(path) else _read_yaml(path)
    if len(table) != 1:
        raise InputError(f"{path}: has {len(table)} rows; give the row of one architecture")
    return {name: value for name, value in table.to_dict("records")[0].items() if pd.notna(value)}


def all_parameters(path: Path) -> dict[str, str]:
    """Every parameter of the hardware that `path` gives, as text, for listing what two configurations differ in."""
    if configuration := _configuration(path):
        return configuration.parameters
    return {name: str(value).removesuffix(".0") for name, value in read_architecture(path).items()}


def find_configuration(folder: Path) -> Path | None:
    """gem5's or ChampSim's configuration in a run's folder or just below it: a file with `config` in its name."""
    return next((path for path, _ in configurations_in(folder)), None)


def configurations_in(folder: Path) -> Iterator[tuple[Path, Configuration]]:
    """The first of each folder, at the least depth that has any."""
    for pattern in _DEPTHS:
        folders = set()
        for path in sorted(folder.glob(pattern)):
            is_candidate = path.parent not in folders and _CONFIGURATION_NAME.fullmatch(path.name) and path.is_file()
            if is_candidate and (configuration := read_configuration(path)):
                folders.add(path.parent)
                yield path, configuration
        if folders:
            return


def _configuration(path: Path) -> Configuration | None:
    """None for a file of another kind."""
    if path.is_file():
        return read_configuration(path)
    if not path.is_dir():
        raise InputError(f"{path}: no such file")
    found = configurations_in(path)
    first_path, first = next(found, (None, None))
    if first is None:
        raise InputError(f"{path}: holds no config.ini or config.json of gem5's, and no configuration of ChampSim's")
    for other_path, other in found:
        if other.architecture != first.architecture:
            raise InputError(f"{path}: {first_path} and {other_path} describe different architectures; give one file")
    return first


def _read_yaml(path: Path) -> pd.DataFrame:
    values = read_yaml(path, "parameter: value", InputError)
    if nested := [name for name, value in values.items() if not isinstance(value, str | None)]:
        raise InputError(f"{path}: {listing(nested)} must have a single value, as in `parameter: value`")
    return typed_parameters(pd.DataFrame([values], dtype="str"), path, decimal_points=True)
