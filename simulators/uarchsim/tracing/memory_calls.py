"""The system calls on memory."""

from dataclasses import dataclass, replace

from uarchsim.tracing.address_space import HEAP, PAGE, AddressSpace, whole_pages
from uarchsim.tracing.file_system import File, FileSystem, Open
from uarchsim.tracing.linux import CallError, Errno

_MAP_SHARED, _MAP_FIXED, _MAP_ANONYMOUS = 0x1, 0x10, 0x20
_WRITABLE = 2
_MAY_MOVE = 1
_DONT_NEED = 4


@dataclass(frozen=True)
class _View:
    """A part of a file that is mapped."""

    pages: range
    file: File
    offset: int
    shared: bool
    writable: bool

    def within(self, start: int, stop: int) -> "_View":
        pages = range(max(self.pages.start, start), min(self.pages.stop, stop))
        return replace(self, pages=pages, offset=self.offset + pages.start - self.pages.start)


class MemoryCalls:
    """Methods are named after the calls. A shared mapping is a copy, which `save` and `load` keep equal to its file."""

    def __init__(self, files: FileSystem, memory: AddressSpace) -> None:
        self._files = files
        self._memory = memory
        self._views: list[_View] = []

    def save(self, only: File | None) -> None:
        """Carry the program's stores over to one file, or to all."""
        changes = []
        for view in self._views:
            if view.shared and view.writable and (only is None or view.file is only):
                before = view.file.content[view.offset : view.offset + len(view.pages)]
                if (after := self._memory.read(view.pages.start, len(before))) != before:
                    changes.append((view, after))
        for view, content in changes:
            view.file.content[view.offset : view.offset + len(content)] = content
        for view, _ in changes:
            self.load(view.file)

    def load(self, file: File) -> None:
        """Carry the changes to a file over to its shared mappings."""
        for view in self._views:
            if view.shared and view.file is file:
                self._copy_in(view)

    def _copy_in(self, view: _View) -> None:
        self._memory.write(view.pages.start, bytes(view.file.content[view.offset : view.offset + len(view.pages)]))

    def brk(self, address: int) -> int:
        return self._memory.set_break(address)

    def mmap(self, address: int, size: int, protection: int, flags: int, descriptor: int, offset: int) -> int:
        if size <= 0 or offset < 0 or offset % PAGE or (flags & _MAP_FIXED and address % PAGE):
            raise CallError(Errno.ENOMEM if size < 0 else Errno.EINVAL)
        opened = None if flags & _MAP_ANONYMOUS else self._files.opened(descriptor)
        shared = bool(flags & _MAP_SHARED)
        if opened and (
            opened.flags & Open.WRITE_ONLY or (shared and protection & _WRITABLE and not opened.flags & Open.READ_WRITE)
        ):
            raise CallError(Errno.EACCES)
        if flags & _MAP_FIXED:
            self._forget(address, size)
        address = self._memory.allocate_at(address, size) if flags & _MAP_FIXED else self._memory.allocate(size)
        if opened:
            pages = range(address, address + whole_pages(size))
            self._views.append(_View(pages, opened.file, offset, shared, bool(opened.flags & Open.READ_WRITE)))
            self._copy_in(self._views[-1])
        return address

    def munmap(self, address: int, size: int) -> None:
        if size <= 0 or address % PAGE:
            raise CallError(Errno.EINVAL)
        self._forget(address, size)
        self._memory.release(address, size)

    def mremap(self, address: int, size: int, new_size: int, flags: int) -> int:
        """If this failed, realloc would copy, with instructions that it does not run on Linux."""
        if address % PAGE or size <= 0 or new_size <= 0 or flags & ~_MAY_MOVE:
            raise CallError(Errno.EINVAL)
        size, new_size = whole_pages(size), whole_pages(new_size)
        if address not in HEAP or address + size > HEAP.stop:
            raise CallError(Errno.EFAULT)
        if new_size <= size:
            if new_size < size:
                self.munmap(address + new_size, size - new_size)
            return address
        if self._memory.is_free(address + size, new_size - size):
            moved = self._memory.allocate_at(address + size, new_size - size) - size
        elif flags & _MAY_MOVE:
            moved = self._memory.allocate(new_size)
            self._memory.write(moved, self._memory.read(address, size))
            self._memory.release(address, size)
        else:
            raise CallError(Errno.ENOMEM)
        for view in self._views_in(address, size):
            self._forget(address, size)
            self._views.append(replace(view, pages=range(moved, moved + new_size)))
            self._copy_in(self._views[-1].within(moved + size, moved + new_size))
        return moved

    def madvise(self, address: int, size: int, advice: int) -> None:
        if address % PAGE or size < 0:
            raise CallError(Errno.EINVAL)
        if advice == _DONT_NEED:
            self._memory.clear(max(address, HEAP.start), min(address + whole_pages(size), HEAP.stop))
            for view in self._views_in(address, size):
                self._copy_in(view)

    def _views_in(self, address: int, size: int) -> list[_View]:
        return [part for view in self._views if (part := view.within(address, address + whole_pages(size))).pages]

    def _forget(self, address: int, size: int) -> None:
        self._views = self._views_in(0, address) + self._views_in(address + whole_pages(size), HEAP.stop)
