"""The files that an emulated program sees. They live in memory, so it cannot reach the host's."""

import hashlib
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntFlag
from pathlib import Path

from uarchsim.errors import SimulationError
from uarchsim.tracing.linux import CallError, Errno

STORAGE_LIMIT = 256 << 20  # for what the program is given, and again for what it writes
FILE_LIMIT = 65536
DESCRIPTOR_LIMIT = 1024


class Open(IntFlag):
    """Flags of openat."""

    WRITE_ONLY = 0o1
    READ_WRITE = 0o2
    CREATE = 0o100
    EXCLUSIVE = 0o200
    TRUNCATE = 0o1000
    APPEND = 0o2000
    NON_BLOCKING = 0o4000
    DIRECTORY = 0o200000
    CLOSE_ON_EXEC = 0o2000000
    UNNAMED = 0o20000000


@dataclass
class File:
    """A file's bytes. Standard output and error are pipes: they only ever grow."""

    inode: int
    content: bytearray = field(default_factory=bytearray)
    is_pipe: bool = False
    folder: str = ""  # its own path, if it is a folder
    permissions: int = 0o644


@dataclass
class OpenFile:
    """What a descriptor, and each duplicate of it, refers to."""

    file: File
    flags: int
    position: int = 0


def _absolute(path: str) -> str:
    """The working directory is the root, and a new file brings its folders with it."""
    return posixpath.normpath("/" + path.lstrip("/"))


class FileSystem:
    """Named files and the table of descriptors."""

    def __init__(self, given: Mapping[str, Path], standard_input: bytes) -> None:
        for path in given.values():
            if not path.is_file():
                raise SimulationError(f"its input {path} is not a file")
        if len(standard_input) + sum(path.stat().st_size for path in given.values()) > STORAGE_LIMIT:
            raise SimulationError(f"its input is larger than {STORAGE_LIMIT >> 20} MiB")
        self._created = 0
        self._written = 0
        self.standard_output = self._create(is_pipe=True)
        self.standard_error = self._create(is_pipe=True)
        self._null = self._create()
        self._named = {
            "/dev/stdin": self._create(standard_input),
            "/dev/stdout": self.standard_output,
            "/dev/stderr": self.standard_error,
            "/dev/null": self._null,
        }
        self._folders: dict[str, File] = {}
        self._make_folders("/dev")
        self._make_folders("/tmp")
        self._descriptors: dict[int, OpenFile] = {}
        self.open("/dev/stdin", 0)
        self.open("/dev/stdout", Open.WRITE_ONLY)
        self.open("/dev/stderr", Open.WRITE_ONLY)
        for name, path in sorted(given.items()):
            try:
                self._name(name, self._create(path.read_bytes()))
            except OSError as error:
                raise SimulationError(f"its input {path} cannot be read ({error.strerror})") from error

    def _create(self, content: bytes = b"", is_pipe: bool = False) -> File:
        self._created += 1
        if self._created > FILE_LIMIT:
            raise SimulationError(f"uses more than {FILE_LIMIT:,} files")
        return File(self._created, bytearray(content), is_pipe)

    def _name(self, path: str, file: File) -> None:
        self._make_folders(posixpath.dirname(_absolute(path)))
        self._named[_absolute(path)] = file

    def _make_folders(self, path: str) -> None:
        while path not in self._folders:
            self._folders[path] = replace(self._create(), folder=path, permissions=0o755)
            path = posixpath.dirname(path)

    def digest(self) -> str:
        """A hash of every named file, standard output and error among them."""
        hashes = [(name, hashlib.sha256(file.content).digest()) for name, file in sorted(self._named.items())]
        return hashlib.sha256(repr(hashes).encode()).hexdigest()

    def exists(self, path: str) -> bool:
        return _absolute(path) in self._named or _absolute(path) in self._folders

    def find(self, path: str) -> File:
        if not (path and self.exists(path)):
            raise CallError(Errno.ENOENT)
        return self._named.get(_absolute(path)) or self._folders[_absolute(path)]

    def entries(self, folder: File) -> list[tuple[str, File]]:
        if not folder.folder:
            raise CallError(Errno.ENOTDIR)
        paths = [path for path in (*self._named, *self._folders) if posixpath.dirname(path) == folder.folder != path]
        return [(posixpath.basename(path), self.find(path)) for path in sorted(paths)]

    def make_folder(self, path: str) -> None:
        if self.exists(path):
            raise CallError(Errno.EEXIST)
        self._make_folders(_absolute(path))

    def remove_folder(self, path: str) -> None:
        if self.entries(self.find(path)):
            raise CallError(Errno.ENOTEMPTY)
        del self._folders[_absolute(path)]

    def unlink(self, path: str) -> File:
        if self.find(path).folder:
            raise CallError(Errno.EISDIR)
        return self._named.pop(_absolute(path))

    def rename(self, old: str, new: str) -> None:
        if self.find(old).folder:
            raise SimulationError("renames a folder, which is not supported")
        if _absolute(new) in self._folders:
            raise CallError(Errno.EISDIR)
        self._name(new, self.unlink(old))

    def open(self, path: str, flags: int, permissions: int = 0o644) -> int:
        if flags & Open.CREATE and path:
            if not self.exists(path):
                self._name(path, replace(self._create(), permissions=permissions))
            elif flags & Open.EXCLUSIVE:
                raise CallError(Errno.EEXIST)
        file = self.find(path)
        if flags & Open.DIRECTORY and not file.folder:
            raise CallError(Errno.ENOTDIR)
        if flags & Open.UNNAMED:  # glibc's tmpfile
            file = replace(self._create(), permissions=permissions)
        if file.folder and flags & (Open.WRITE_ONLY | Open.READ_WRITE | Open.CREATE):
            raise CallError(Errno.EISDIR)
        if flags & Open.TRUNCATE:
            self.resize(file, 0)
        return self.add_descriptor(OpenFile(file, flags))

    def add_descriptor(self, opened: OpenFile, lowest: int = 0) -> int:
        for descriptor in range(max(lowest, 0), DESCRIPTOR_LIMIT):
            if descriptor not in self._descriptors:
                return self.set_descriptor(descriptor, opened)
        raise CallError(Errno.EMFILE)

    def set_descriptor(self, descriptor: int, opened: OpenFile) -> int:
        if not 0 <= descriptor < DESCRIPTOR_LIMIT:
            raise CallError(Errno.EBADF)
        self._descriptors[descriptor] = opened
        return descriptor

    def opened(self, descriptor: int) -> OpenFile:
        if descriptor not in self._descriptors:
            raise CallError(Errno.EBADF)
        return self._descriptors[descriptor]

    def close(self, descriptor: int) -> None:
        self.opened(descriptor)
        del self._descriptors[descriptor]

    def resize(self, file: File, size: int) -> None:
        if size < 0:
            raise CallError(Errno.EINVAL)
        if not file.is_pipe:
            self._grow(file, size)
            self._written -= len(file.content) - size
            del file.content[size:]

    def _grow(self, file: File, size: int) -> None:
        growth = max(size - len(file.content), 0)
        self._written += growth
        if self._written > STORAGE_LIMIT:
            raise SimulationError(f"wrote more than {STORAGE_LIMIT >> 20} MiB of output and files")
        file.content += bytes(growth)

    def read(self, opened: OpenFile, size: int) -> bytes:
        if opened.flags & Open.WRITE_ONLY:
            raise CallError(Errno.EBADF)
        if opened.file.folder:
            raise CallError(Errno.EISDIR)
        if size < 0 or opened.position < 0:
            raise CallError(Errno.EINVAL)
        content = bytes(opened.file.content[opened.position : opened.position + size])
        opened.position += len(content)
        return content

    def write(self, opened: OpenFile, content: bytes) -> int:
        if not opened.flags & (Open.WRITE_ONLY | Open.READ_WRITE):
            raise CallError(Errno.EBADF)
        if opened.position < 0:
            raise CallError(Errno.EINVAL)
        file = opened.file
        if file is not self._null and content:
            start = len(file.content) if file.is_pipe or opened.flags & Open.APPEND else opened.position
            opened.position = start + len(content)
            self._grow(file, opened.position)
            file.content[start : opened.position] = content
        return len(content)
