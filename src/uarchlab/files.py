"""Output folders that appear whole or not at all, versioned manifests, and hashes."""

import hashlib
import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from uarchlab.errors import InputError, listing

_RECEIPT = ".uarchlab-output"


def check_replaceable(folder: Path, kind: str) -> None:
    """Refuse a `folder` that holds anything but an earlier output of this `kind`."""
    if folder.is_file():
        raise InputError(f"{folder}: is a file, and the output is a folder; choose another name")
    receipt = folder / _RECEIPT
    written = receipt.read_text(encoding="utf-8").splitlines() if receipt.is_file() else []
    ours = {_RECEIPT, ".DS_Store", *written[1:]} if written[:1] == [kind] else set()
    if foreign := list(islice((name for name in _file_names(folder) if name not in ours), 4)):
        raise InputError(f"{folder}: holds files that would be lost, such as {listing(foreign)}; choose another folder")


@contextmanager
def replacing(folder: Path, kind: str) -> Iterator[Path]:
    """Yield a path to create the output at; it takes the place of `folder` if the block succeeds."""
    check_replaceable(folder, kind)
    folder = folder.resolve()
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".partial-") as scratch:
        draft = Path(scratch) / "new"
        yield draft
        (draft / _RECEIPT).write_text("\n".join([kind, *sorted(_file_names(draft)), ""]), encoding="utf-8")
        if folder.exists():
            folder.rename(Path(scratch) / "old")
        draft.rename(folder)


def _file_names(folder: Path) -> Iterator[str]:
    files = (path for path in folder.rglob("*") if not path.is_dir() and path.parent.name != "__pycache__")
    return (path.relative_to(folder).as_posix() for path in files)


def write_json(path: Path, content: Any) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".partial-{path.name}")
    draft.write_text(json.dumps(content, indent=2, allow_nan=False) + "\n", encoding="utf-8")
    draft.replace(path)


def read_manifest(path: Path, newest_format: int) -> dict[str, Any]:
    """The JSON object in `path`, less its `format`, which must be one that this release knows."""
    try:
        content = json.loads(path.read_bytes())
        version = int(content.pop("format"))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: is damaged ({error})") from error
    if version > newest_format:
        raise InputError(f"{path}: has format {version}; this uarchlab reads up to {newest_format}. Upgrade it")
    return content


def require_model(folder: Path, manifest: Path, kind: str) -> None:
    """Refuse a `folder` that lacks the `manifest` which every model of this `kind` has."""
    if not (folder / manifest).is_file():
        cause = f"is not {kind}: it has no {manifest}" if folder.exists() else "no such model"
        raise InputError(f"{folder}: {cause}")


def digest_of(value: object) -> str:
    """A hash of plain data, whatever the order of a dictionary's keys. Any other object counts by its `repr`."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=repr).encode()).hexdigest()[:32]


def file_digest(path: Path) -> str:
    """A hash of a file's content."""
    if not path.is_file():
        raise InputError(f"{path}: is not a file")
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def folder_digest(folder: Path) -> str:
    """A hash of the names and contents of the files below `folder`."""
    return digest_of({name: file_digest(folder / name) for name in _file_names(folder)})
