"""The files behind a command, so that results are not reused once the user has rebuilt or edited their simulator."""

import os
import re
import shutil
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from uarchlab.support.digests import digest_of, file_digest

_NAME = re.compile(r"[\w./~+-]+")
# A wrapper names the simulator and its script, which names a configuration, which includes another.
_DEPTH = 4
_LARGEST_SCRIPT_BYTES = 1 << 18


@dataclass(frozen=True)
class FileState:
    path: Path
    size: int
    modified: int


@cache
def content_digest(file: FileState) -> str:
    """With its name but not its folder or time, so that it may be moved or touched."""
    return digest_of([file.path.name, file_digest(file.path)])


def files_behind(command: Iterable[str], ignored: Collection[Path] = ()) -> set[FileState]:
    """The files and commands that the words name, those that these name if they are text, and so on."""
    found = set(ignored)
    texts = [(word, Path()) for word in command]
    for depth in range(_DEPTH):
        named = {path for text, folder in texts for path in _named_files(text, folder)} - found
        commands = {Path(path).resolve() for text, _ in texts for path in map(shutil.which, _names(text)) if path}
        # Any word of a comment may be some command on the PATH, so only those of the command line are read.
        texts = [(_script(path), path.parent) for path in (named if depth else named | commands)]
        found |= named | commands
    statuses = {path: path.stat() for path in found.difference(ignored) if os.access(path, os.R_OK)}
    return {FileState(path, status.st_size, status.st_mtime_ns) for path, status in statuses.items()}


def _names(text: str) -> set[str]:
    return set(_NAME.findall(os.path.expandvars(text)))


def _named_files(text: str, folder: Path) -> Iterator[Path]:
    """From the working folder, or from `folder` as in `$(dirname $0)/sim`; or as a Python module there."""
    for name in {text, *_names(text)}:
        beside = folder / name.lstrip("/")
        for path in (os.path.expanduser(name), beside, folder / f"{name.replace('.', '/').lstrip('/')}.py"):  # noqa: PTH111
            if os.path.isfile(path):  # noqa: PTH113  (`Path.is_file` raises on a name that is too long)
                yield Path(path).resolve()


def _script(path: Path) -> str:
    """Empty for a binary, or for a file that is too large to be a script."""
    if path.stat().st_size > _LARGEST_SCRIPT_BYTES or not os.access(path, os.R_OK):
        return ""
    content = path.read_bytes()
    return "" if b"\0" in content else content.decode(errors="replace")
