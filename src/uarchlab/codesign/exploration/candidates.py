"""What an exploration asks of a simulator, and the built-in one."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from uarchlab.codesign.ledger import Measurement
from uarchlab.codesign.tuning.flag_search import Binary
from uarchlab.support.errors import InputError, listing
from uarchlab.support.tables.reading import has_decimal_points
from uarchlab.traces.architectures import read_architecture_cells, typed_parameter
from uarchsim.inorder import costs, space

# A program's name, one of its binaries, and a design's position among the candidates.
Simulator = Callable[[str, Binary, int], Measurement]
_AREA = "area"


@dataclass(frozen=True)
class Candidates:
    """The designs to choose from. Without `names`, they are the embedded core's, in the order of their numbers."""

    parameters: pd.DataFrame
    area: np.ndarray | None
    names: Sequence[str] | None = None

    def name(self, design: int) -> str:
        return space.design_name(design) if self.names is None else self.names[design]

    def values(self, design: int) -> dict[str, Any]:
        return self.parameters.iloc[[design]].to_dict("records")[0]

    def is_estimated(self, design: int) -> bool:
        return self.names is None and bool(costs.is_estimated(design))

    def within(self, area_limit: float | None) -> np.ndarray:
        """The positions of the designs that fit."""
        if area_limit is None:
            return np.arange(len(self.parameters))
        if self.area is None:
            raise InputError(f"an area limit needs a column named {_AREA} in the table of architectures")
        if not self.area.min() <= area_limit < np.inf:
            raise InputError(f"no design fits an area limit of {area_limit:g}; the smallest has {self.area.min():g}")
        return np.flatnonzero(self.area <= area_limit)


def embedded_candidates() -> Candidates:
    return Candidates(pd.DataFrame(space.parameters()), costs.area())


def read_candidates(path: Path) -> Candidates:
    """A table with `architecture`, a column for each parameter, and perhaps `area`."""
    table, points = read_architecture_cells(path, [_AREA]), has_decimal_points(path, "architecture")
    if len(table) < 2 or table.columns.drop(["architecture", _AREA], errors="ignore").empty:
        raise InputError(f"{path}: needs two or more architectures, and a column for each of their parameters")
    if gaps := [name for name in table if table[name].hasnans]:
        raise InputError(f"{path}: has empty cells in column {listing(gaps)}")
    names = table.pop("architecture")
    area = None
    if _AREA in table:
        area = pd.to_numeric(typed_parameter(table.pop(_AREA), f"{path}: {_AREA}", points), errors="coerce").to_numpy()
        if not (usable := np.isfinite(area) & (area > 0)).all():
            raise InputError(f"{path}: the {_AREA} of {listing(names[~usable])} is not a positive number")
    return Candidates(table.apply(_numbers_or_words, decimal_points=points), area, names.tolist())


def _numbers_or_words(column: pd.Series, decimal_points: bool) -> pd.Series:
    """The simulator gets whatever is no plain number, such as `32kB`, `4,4` or the mask `0100`, as it is written."""
    if column.astype("str").str.contains(r"^0\d|," if decimal_points else r"^0\d").any():
        return column
    with suppress(InputError):
        numbers = pd.to_numeric(typed_parameter(column, "", decimal_points), errors="coerce")
        if (numbers.abs() < 2**53).all():
            return numbers.astype(int) if (numbers % 1 == 0).all() else numbers
    return column


def embedded_simulator(_program: str, binary: Binary, design: int) -> Measurement:
    return Measurement(int(binary.profile.cycles(design)), float(binary.profile.energy(design)))
