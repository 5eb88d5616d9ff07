"""Annotated classes as NumPy records, which kernels receive as bare pointers and read by name."""

import mmap
from dataclasses import dataclass
from functools import cache
from typing import Any, get_type_hints

import numpy as np


@dataclass(frozen=True)
class Storage:
    """How a field is stored: `length` items (one, if None) of a NumPy type or an annotated class."""

    item: Any
    length: int | None = None


def stored(item: Any, length: int | None = None) -> Any:
    """Declare a field that is a table, or is not stored as its annotation says."""
    return Storage(item, length)


@cache
def layout(declaration: Any) -> np.dtype:
    """The record type of an annotated class. An `int` takes 64 bits, and classes nest."""
    if declaration is int:
        return np.dtype(np.int64)
    if isinstance(declaration, np.dtype) or issubclass(declaration, np.generic):
        return np.dtype(declaration)
    fields = []
    for name, annotation in get_type_hints(declaration).items():
        storage = getattr(declaration, name, None)
        if not isinstance(storage, Storage):
            storage = Storage(annotation)
        fields.append((name, layout(storage.item), () if storage.length is None else (storage.length,)))
    return np.dtype(fields, align=True)


def allocate(declaration: type, count: int = 1) -> np.ndarray:
    """Zeroed records that start a page. Tables have their largest sizes, but only pages in use cost time or memory."""
    record = layout(declaration)
    return np.frombuffer(mmap.mmap(-1, count * record.itemsize, access=mmap.ACCESS_COPY), record)
