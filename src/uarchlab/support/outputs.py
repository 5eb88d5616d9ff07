"""Outputs that appear whole or not at all."""

import ctypes
import errno
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

from uarchlab.support.digests import file_names
from uarchlab.support.errors import InputError, listing

_RECEIPT = ".uarchlab-output"
_NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}
# From renameat2(2) on Linux, and renamex_np(2) on macOS.
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


def check_replaceable(folder: Path, kind: str) -> None:
    """Refuse a `folder` that holds anything but an earlier output of this `kind`."""
    if folder.is_file():
        raise InputError(f"{folder}: is a file, and the output is a folder; choose another name")
    if Path.cwd().is_relative_to(folder.resolve()):
        raise InputError(f"{folder}: the working folder would be lost, since an output is replaced whole")
    receipt = folder / _RECEIPT
    written = receipt.read_text(encoding="utf-8").splitlines() if receipt.is_file() else []
    ours = {_RECEIPT, ".DS_Store", *written[1:]} if written[:1] == [kind] else set()
    links = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_symlink() and path.is_dir())
    if foreign := list(islice((name for name in chain(file_names(folder), links) if name not in ours), 4)):
        raise InputError(f"{folder}: holds files that would be lost, such as {listing(foreign)}; choose another folder")


@contextmanager
def replacing(folder: Path, kind: str) -> Iterator[Path]:
    """Yield a path to create the output at; it takes the place of `folder` if the block succeeds.

    Anything else that the block makes beside that path is thrown away.
    """
    check_replaceable(folder, kind)
    with _drafting(folder) as (draft, target):
        yield draft
        (draft / _RECEIPT).write_text("\n".join([kind, *sorted(file_names(draft)), ""]), encoding="utf-8")
        for name in file_names(draft):
            _flush(draft / name)
        check_replaceable(folder, kind)  # the block may have taken hours
        if not target.exists():
            draft.rename(target)
        elif not _exchange(draft, target):
            target.rename(draft.with_name("old"))
            draft.rename(target)


@contextmanager
def replacing_file(path: Path) -> Iterator[Path]:
    """Like `replacing`, for a single file."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: is not a plain file; choose another name")
    with _drafting(path) as (draft, target):
        yield draft
        _flush(draft)
        draft.replace(target)


@contextmanager
def _drafting(output: Path) -> Iterator[tuple[Path, Path]]:
    """A path for a draft of `output`, and the path that it is to replace. One process at a time has it."""
    target = output.resolve()
    scratch = target.with_name(f".partial-{target.name}")
    try:
        with locked(target):
            _tidy(scratch, target)  # after a writer that was killed
            scratch.mkdir()
            try:
                yield scratch / "new", target
            finally:
                _tidy(scratch, target)
    except OSError as error:
        if error.errno in _NO_ROOM:
            raise OSError(error.errno, os.strerror(error.errno), str(output)) from error
        raise


@contextmanager
def locked(output: Path) -> Iterator[None]:
    """Keep other writers of `output` waiting. The holder may enter again."""
    from filelock import FileLock  # late, since most commands write nothing

    target = output.resolve()
    with FileLock(target.with_name(f".lock-{target.name}"), is_singleton=True) as lock:
        try:
            yield
        finally:
            if lock.lock_counter == 1:  # filelock tries again if it finds that it has locked a removed file
                Path(lock.lock_file).unlink(missing_ok=True)


def _tidy(scratch: Path, target: Path) -> None:
    """Remove drafts, and put back an output that was set aside and never replaced."""
    if (scratch / "old").exists() and not target.exists():
        (scratch / "old").rename(target)
    if scratch.exists():
        shutil.rmtree(scratch)


def _exchange(first: Path, second: Path) -> bool:
    """Swap two paths in one step. False where the file system cannot, as on NFS."""
    libc, one, other = ctypes.CDLL(None), bytes(first), bytes(second)
    if hasattr(libc, "renameat2"):
        return libc.renameat2(_AT_FDCWD, one, _AT_FDCWD, other, _RENAME_EXCHANGE) == 0
    return hasattr(libc, "renamex_np") and libc.renamex_np(one, other, _RENAME_EXCHANGE) == 0


def _flush(path: Path) -> None:
    """Some file systems tell only now that the disk is full."""
    with path.open("rb") as file:
        os.fsync(file.fileno())


def write_text(path: Path, text: str) -> None:
    with replacing_file(path) as draft:
        draft.write_text(text, encoding="utf-8")


def write_json(path: Path, content: Any) -> None:
    write_text(path, json.dumps(content, indent=2, allow_nan=False) + "\n")
