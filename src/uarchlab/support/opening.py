"""Open a user's file, plain or gzipped, within a limit on its size."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from uarchlab.support.errors import InputError

# A job script or the measured program may print this much before the tool does.
HEAD_CHARACTERS = 1 << 20
# Counter files shrink 5 to 30 times in gzip, and a bomb up to 1,000 times.
MAX_EXPANSION = 200
_EXPANSION_COUNTS_FROM = 32 << 20
_GZIP = b"\x1f\x8b"


class _Unpacked(io.RawIOBase):
    """The content of a gzip file, which gives no trustworthy size beforehand."""

    def __init__(self, packed: BinaryIO, path: Path, most_bytes: int) -> None:
        self.packed, self.path, self.most_bytes = packed, path, most_bytes
        self.content = gzip.GzipFile(fileobj=packed)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            length = self.content.readinto(buffer)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{self.path}: the gzip file is damaged or cut short ({error})") from error
        size = self.content.tell()
        _check_size(self.path, size, self.most_bytes)
        if size > max(_EXPANSION_COUNTS_FROM, MAX_EXPANSION * self.packed.tell()):
            raise InputError(
                f"{self.path}: unpacks to over {MAX_EXPANSION} times its size, which is the limit; "
                "if it is sound, unpack it first"
            )
        return length


@contextmanager
def open_bytes(path: Path, most_bytes: int) -> Iterator[BinaryIO]:
    """The content of `path`, unpacked if it is gzip, whatever its name."""
    if path.is_fifo() or path.is_char_device():
        raise InputError(f"{path}: is a pipe or a device; save its content as a file")
    with path.open("rb") as file:
        _check_size(path, path.stat().st_size, most_bytes)
        yield io.BufferedReader(_Unpacked(file, path, most_bytes)) if file.peek(2)[:2] == _GZIP else file


@contextmanager
def open_text(path: Path, most_bytes: int, errors: str = "strict") -> Iterator[TextIO]:
    with open_bytes(path, most_bytes) as file, io.TextIOWrapper(file, "utf-8-sig", errors) as text:
        yield text


def _check_size(path: Path, size: int, most_bytes: int) -> None:
    if size > most_bytes:
        limit = f"{most_bytes >> 30} GiB" if most_bytes >> 30 else f"{most_bytes >> 20} MiB"
        raise InputError(f"{path}: is larger than {limit}, the limit for its format")
