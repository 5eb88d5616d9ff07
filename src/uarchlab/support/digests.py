"""Hashes of values, files and folders."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from uarchlab.support.errors import InputError


def digest_of(value: object) -> str:
    """A hash of plain data, whatever the order of a dictionary's keys. Any other object counts by its `repr`."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=repr).encode()).hexdigest()[:32]


def in_hash_order(names: Iterable[str]) -> list[str]:
    """An order that is arbitrary, and the same for every seed and machine."""
    return sorted(names, key=lambda name: hashlib.sha256(name.encode()).digest())


def file_digest(path: Path) -> str:
    """A hash of a file's content."""
    if not path.is_file():
        raise InputError(f"{path}: is not a file")
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def folder_digest(folder: Path) -> str:
    """A hash of the names and contents of the files below `folder`."""
    return digest_of({name: file_digest(folder / name) for name in file_names(folder)})


def file_names(folder: Path) -> Iterator[str]:
    files = (path for path in folder.rglob("*") if not path.is_dir() and path.parent.name != "__pycache__")
    return (path.relative_to(folder).as_posix() for path in files)
