"""The system calls on files. Each takes the call's arguments, and returns its result or None for 0."""

import stat
import struct
from ctypes import c_int32
from dataclasses import replace

from uarchsim.tracing.address_space import PAGE, AddressSpace
from uarchsim.tracing.file_system import File, FileSystem, Open
from uarchsim.tracing.linux import START_OF_2024, CallError, Errno

_SEEK_SET, _SEEK_CURRENT, _SEEK_END = range(3)
_DUPLICATE, _GET_DESCRIPTOR_FLAGS, _SET_DESCRIPTOR_FLAGS, _GET_FLAGS, _SET_FLAGS, _GET_LOCK = range(6)
_DUPLICATE_CLOSE_ON_EXEC = 1030
_CHANGEABLE_FLAGS = int(Open.APPEND | Open.NON_BLOCKING)
_UNLOCKED = struct.pack("<h", 2)
_WORKING_FOLDER, _REMOVE_FOLDER, _NO_REPLACE = -100, 0x200, 1
_BYTES_TO_READ = 0x541B  # FIONREAD
_ENTRY = struct.Struct("<QqHB")  # inode, the next entry's position, this one's size, type; then the name
_VECTOR_LIMIT = 1024
_IO_VECTOR = struct.Struct("<Qq")  # address, size
_STAT = struct.Struct("<8xQII24xqi4xqq8xq8xq16x")  # inode, mode, links, size, block size, blocks, three dates
_STATX = struct.Struct("<II8xI8xH2xQQQ8xq8xq8xq8xq136x")  # fields, block size, links, mode, inode, size, blocks, dates
_STATX_BASIC_FIELDS = 0x7FF


class FileCalls:
    """Methods are named after the calls. A relative path starts at the descriptor `folder`."""

    def __init__(self, files: FileSystem, memory: AddressSpace) -> None:
        self._files = files
        self._memory = memory
        self._umask = 0o022
        self._close_on_exec: dict[int, bool] = {}

    def getcwd(self, buffer: int, size: int) -> int:
        root = b"/\0"
        if size < len(root):
            raise CallError(Errno.ERANGE)
        return self._deliver(buffer, root)

    def openat(self, folder: int, path: int, flags: int, permissions: int) -> int:
        descriptor = self._files.open(self._path(folder, path), flags, permissions & 0o777 & ~self._umask)
        self._close_on_exec[descriptor] = bool(flags & Open.CLOSE_ON_EXEC)
        return descriptor

    def close(self, descriptor: int) -> None:
        self._files.close(descriptor)

    def dup(self, descriptor: int) -> int:
        return self.fcntl(descriptor, _DUPLICATE, 0)

    def dup3(self, old: int, new: int, flags: int) -> int:
        if old == new:
            raise CallError(Errno.EINVAL)
        self._files.set_descriptor(new, self._files.opened(old))
        self._close_on_exec[new] = bool(flags & Open.CLOSE_ON_EXEC)
        return new

    def fcntl(self, descriptor: int, command: int, argument: int) -> int:
        opened = self._files.opened(descriptor)
        if command in (_DUPLICATE, _DUPLICATE_CLOSE_ON_EXEC):
            copy = self._files.add_descriptor(opened, lowest=argument)
            self._close_on_exec[copy] = command == _DUPLICATE_CLOSE_ON_EXEC
            return copy
        if command == _GET_DESCRIPTOR_FLAGS:
            return int(self._close_on_exec.get(descriptor, False))
        if command == _SET_DESCRIPTOR_FLAGS:
            self._close_on_exec[descriptor] = bool(argument & 1)
        elif command == _SET_FLAGS:  # as fdopen does, to append
            opened.flags = int(opened.flags) & ~_CHANGEABLE_FLAGS | argument & _CHANGEABLE_FLAGS
        elif command == _GET_LOCK:
            self._memory.write(argument, _UNLOCKED)
        return opened.flags if command == _GET_FLAGS else 0

    def ioctl(self, descriptor: int, request: int, buffer: int) -> None:
        """No file is a terminal, so C libraries buffer all output in full, as they do for a pipe."""
        opened = self._files.opened(descriptor)
        if request != _BYTES_TO_READ:
            raise CallError(Errno.ENOTTY)
        self._memory.write(buffer, struct.pack("<i", max(len(opened.file.content) - opened.position, 0)))

    def fsync(self, descriptor: int) -> None:
        self._files.opened(descriptor)

    fdatasync = fadvise64 = flock = fchown = fsync

    def umask(self, mask: int) -> int:
        old, self._umask = self._umask, mask & 0o777
        return old

    def fchmod(self, descriptor: int, permissions: int) -> None:
        self._files.opened(descriptor).file.permissions = permissions & 0o7777

    def fchmodat(self, folder: int, path: int, permissions: int) -> None:
        self._files.find(self._path(folder, path)).permissions = permissions & 0o7777

    def faccessat(self, folder: int, path: int) -> None:
        self._files.find(self._path(folder, path))

    def readlinkat(self, folder: int, path: int) -> None:
        self.faccessat(folder, path)
        raise CallError(Errno.EINVAL)

    def mkdirat(self, folder: int, path: int) -> None:
        self._files.make_folder(self._path(folder, path))

    def unlinkat(self, folder: int, path: int, flags: int) -> None:
        (self._files.remove_folder if flags & _REMOVE_FOLDER else self._files.unlink)(self._path(folder, path))

    def renameat2(self, old_folder: int, old: int, new_folder: int, new: int, flags: int) -> None:
        if flags and (flags != _NO_REPLACE or self._files.exists(self._path(new_folder, new))):
            raise CallError(Errno.EEXIST if flags == _NO_REPLACE else Errno.EINVAL)
        self._files.rename(self._path(old_folder, old), self._path(new_folder, new))

    def getdents64(self, descriptor: int, buffer: int, size: int) -> int:
        """In order of creation. The position is an inode number, so that removing a file makes no other be missed."""
        opened, content = self._files.opened(descriptor), b""
        entries = [(2 + file.inode, name, file) for name, file in self._files.entries(opened.file)]
        for position, name, file in [(1, ".", opened.file), (2, "..", opened.file), *sorted(entries)]:
            if position > opened.position:
                text = name.encode(errors="surrogateescape")
                length = (_ENTRY.size + len(text) + 8) // 8 * 8
                if len(content) + length > size:
                    break
                content += (_ENTRY.pack(file.inode, position, length, _mode(file) >> 12) + text).ljust(length, b"\0")
                opened.position = position
        return self._deliver(buffer, content)

    def ftruncate(self, descriptor: int, size: int) -> None:
        opened = self._files.opened(descriptor)
        if not opened.flags & (Open.WRITE_ONLY | Open.READ_WRITE):
            raise CallError(Errno.EINVAL)
        self._files.resize(opened.file, size)

    def lseek(self, descriptor: int, offset: int, whence: int) -> int:
        opened = self._files.opened(descriptor)
        if opened.file.is_pipe:
            raise CallError(Errno.ESPIPE)
        origins = {_SEEK_SET: 0, _SEEK_CURRENT: opened.position, _SEEK_END: len(opened.file.content)}
        if whence not in origins or origins[whence] + offset < 0:
            raise CallError(Errno.EINVAL)
        opened.position = origins[whence] + offset
        return opened.position

    def read(self, descriptor: int, buffer: int, size: int) -> int:
        return self._deliver(buffer, self._files.read(self._files.opened(descriptor), size))

    def write(self, descriptor: int, buffer: int, size: int) -> int:
        return self._files.write(self._files.opened(descriptor), self._memory.read(buffer, size))

    def pread64(self, descriptor: int, buffer: int, size: int, offset: int) -> int:
        opened = replace(self._files.opened(descriptor), position=offset)
        return self._deliver(buffer, self._files.read(opened, size))

    def pwrite64(self, descriptor: int, buffer: int, size: int, offset: int) -> int:
        opened = replace(self._files.opened(descriptor), position=offset)
        return self._files.write(opened, self._memory.read(buffer, size))

    def readv(self, descriptor: int, vectors: int, count: int) -> int:
        return sum(self.read(descriptor, *vector) for vector in self._vectors(vectors, count))

    def writev(self, descriptor: int, vectors: int, count: int) -> int:
        return sum(self.write(descriptor, *vector) for vector in self._vectors(vectors, count))

    def fstat(self, descriptor: int, buffer: int) -> None:
        self._stat(self._files.opened(descriptor).file, buffer)

    def newfstatat(self, descriptor: int, path: int, buffer: int) -> None:
        self._stat(self._named_or_open(descriptor, path), buffer)

    def statx(self, descriptor: int, path: int, _flags: int, _fields: int, buffer: int) -> None:
        file = self._named_or_open(descriptor, path)
        sizes = len(file.content), _blocks(file)
        status = _STATX.pack(_STATX_BASIC_FIELDS, PAGE, 1, _mode(file), file.inode, *sizes, *[START_OF_2024] * 4)
        self._memory.write(buffer, status)

    def _stat(self, file: File, buffer: int) -> None:
        sizes = len(file.content), PAGE, _blocks(file)
        self._memory.write(buffer, _STAT.pack(file.inode, _mode(file), 1, *sizes, *[START_OF_2024] * 3))

    def _named_or_open(self, descriptor: int, path: int) -> File:
        name = self._path(descriptor, path)
        return self._files.find(name) if name or _is_working_folder(descriptor) else self._files.opened(descriptor).file

    def _path(self, folder: int, address: int) -> str:
        path = self._memory.read_path(address)
        if _is_working_folder(folder) or not path or path.startswith("/"):
            return path
        if not (start := self._files.opened(folder).file.folder):
            raise CallError(Errno.ENOTDIR)
        return f"{start}/{path}"

    def _vectors(self, address: int, count: int) -> list[tuple[int, int]]:
        if not 0 <= count <= _VECTOR_LIMIT:
            raise CallError(Errno.EINVAL)
        return list(_IO_VECTOR.iter_unpack(self._memory.read(address, count * _IO_VECTOR.size)))

    def _deliver(self, buffer: int, content: bytes) -> int:
        self._memory.write(buffer, content)
        return len(content)


def _is_working_folder(descriptor: int) -> bool:
    return c_int32(descriptor).value == _WORKING_FOLDER  # Linux ignores an int's upper half, and zig leaves it zero


def _mode(file: File) -> int:
    return (stat.S_IFDIR if file.folder else stat.S_IFIFO if file.is_pipe else stat.S_IFREG) | file.permissions


def _blocks(file: File) -> int:
    return -(-len(file.content) // 512)
