"""Stack tables of windows, in little more memory than the result takes."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from uarchlab.traces.absence import with_counters
from uarchlab.traces.dataset import KEYS, TOTALS, TRACE, counts

_NARROW_TYPES: list[np.dtype] = [np.dtype(np.int8), np.dtype(np.int16), np.dtype(np.int32)]


def narrowed(windows: pd.DataFrame) -> pd.DataFrame:
    """A table to be joined, with each counter in the smallest type that holds it exactly."""
    names = windows.columns.drop(KEYS + TOTALS)
    values = counts(windows, names.tolist())
    is_whole, largest = (values == np.floor(values)).all(axis=0), np.abs(values).max(axis=0, initial=0)
    left, frames = np.ones(len(names), dtype=bool), []
    for kind in _NARROW_TYPES:
        fits = left & is_whole & (largest <= np.iinfo(kind).max)
        frames.append(pd.DataFrame(values[:, fits].astype(kind), windows.index, names[fits], copy=False))
        left &= ~fits
    return pd.concat([windows.drop(columns=names[~left]).copy(), *frames], axis=1)


def join_windows(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Stack tables whose counters differ. A name that differs only in letter case takes its first spelling.

    Narrow counters come out as int32, and the rest as floats. Tables that have KEYS come out sorted by them.
    The work is in NumPy, since pandas takes milliseconds to align each of thousands of tables.
    """
    parts = list(tables)
    keys = pd.concat([part[KEYS] for part in parts], ignore_index=True) if TRACE[0] in parts[0] else None
    rows = sum(map(len, parts))
    parts = parts if keys is None else [part.drop(columns=KEYS) for part in parts]
    positions: dict[str, int] = {}
    spellings: dict[str, str] = {}
    places = [_positions(part.columns.tolist(), positions, spellings) for part in parts]
    names = np.array(list(positions), dtype=object)
    absent = counts(with_counters(pd.DataFrame(index=[0]), list(positions)), list(positions))[0]
    is_narrow = _are_narrow(parts, places, absent)
    # A block of each type, with its columns in the order of a dataset's, so that making one copies nothing.
    order = np.array(sorted(range(len(names)), key=lambda index: (names[index] not in TOTALS, names[index])), dtype=int)
    wide, narrow = order[~is_narrow[order]], order[is_narrow[order]]
    blocks: list[tuple[np.ndarray, np.ndarray]] = [
        (wide, np.empty((rows, len(wide)), order="F")),
        (narrow, np.empty((rows, len(narrow)), np.int32, "F")),
    ]
    while parts:
        part = parts.pop()
        values = np.tile(absent, (len(part), 1))
        values[:, places.pop()] = part.to_numpy(dtype=np.float64, na_value=np.nan)
        for columns, block in blocks:
            block[rows - len(part) : rows] = values[:, columns]
        rows -= len(part)
    if keys is not None:
        keys = keys.sort_values(KEYS, kind="stable")
        for column in (column for _, block in blocks for column in block.T):
            column[:] = column[keys.index]
    frames = [
        pd.DataFrame(block, columns=names[columns].tolist(), copy=False) for columns, block in blocks if len(columns)
    ]
    return pd.concat(frames if keys is None else [keys.reset_index(drop=True), *frames], axis=1)


def _positions(names: list[str], positions: dict[str, int], spellings: dict[str, str]) -> np.ndarray:
    """The column of the joined table for each of `names`. New ones are added to `positions`."""
    if not positions.keys() >= set(names):
        firsts = [name if name in positions else spellings.setdefault(name.lower(), name) for name in names]
        names = firsts if len(set(firsts)) == len(names) else names
    return np.array([positions.setdefault(name, len(positions)) for name in names], dtype=int)


def _are_narrow(parts: list[pd.DataFrame], places: list[np.ndarray], absent: np.ndarray) -> np.ndarray:
    """The joined columns that are narrow in each part, or else absent from it and so 0."""
    is_narrow = np.ones(len(absent), dtype=bool)
    for part, columns in zip(parts, places, strict=True):
        if is_narrow.any():
            in_part = absent == 0
            in_part[columns] = [kind in _NARROW_TYPES for kind in part.dtypes]
            is_narrow &= in_part
    return is_narrow
