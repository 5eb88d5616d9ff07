"""The emulated process's memory: its image, the heap that brk and mmap share, and the start-up stack."""

import struct
from bisect import insort
from collections.abc import Sequence
from itertools import pairwise

from unicorn import UC_PROT_EXEC, UC_PROT_READ, UC_PROT_WRITE
from unicorn.unicorn_py3.unicorn import Uc, UcError

from uarchsim.errors import SimulationError
from uarchsim.tracing.executable import Executable
from uarchsim.tracing.linux import CallError, Errno

PAGE = 4096
# Everything lies below 2 GiB, so that old programs that keep a pointer in an int still work.
STACK = range(0x3B00_0000, 0x3F00_0000)
HEAP = range(0x4000_0000, 0x8000_0000)
ARGUMENTS_LIMIT = 2 << 20
_PATH_LIMIT = 4096
_PROGRAM_HEADER_BYTES = 56


def whole_pages(size: int) -> int:
    return -(-size // PAGE) * PAGE


class AddressSpace:
    """The heap is mapped once and handed out here, because Unicorn slows with every region it holds.

    brk grows from the heap's bottom and mmap from its top. The host pays only for the pages touched.
    """

    def __init__(self, cpu: Uc, program: Executable) -> None:
        self._cpu = cpu
        self._program = program
        self._break = HEAP.start
        self._mappings: list[tuple[int, int]] = []  # (start, end), in order, never adjacent
        self._untouched = HEAP
        self._map_image()
        for region in (HEAP, STACK):
            cpu.mem_map(region.start, len(region), UC_PROT_READ | UC_PROT_WRITE)

    def _map_image(self) -> None:
        """Segments may share a page, which then has the permissions of both."""
        segments = self._program.segments
        edges = {each.address // PAGE * PAGE for each in segments} | {whole_pages(each.end) for each in segments}
        for start, end in pairwise(sorted(edges)):
            if owners := [each for each in segments if each.address < end and start < each.end]:
                write = UC_PROT_WRITE * any(each.writable for each in owners)
                execute = UC_PROT_EXEC * any(each.executable for each in owners)
                self._cpu.mem_map(start, end - start, UC_PROT_READ | write | execute)
        for segment in segments:
            self.write(segment.address, segment.content)

    def push_arguments(self, arguments: Sequence[str]) -> int:
        """Lay out argv, an empty environment and the auxiliary vector; return the stack pointer."""
        strings = [argument.encode(errors="surrogateescape") + b"\0" for argument in arguments]
        if sum(len(string) + 8 for string in strings) > ARGUMENTS_LIMIT:
            raise SimulationError(f"its arguments take more than {ARGUMENTS_LIMIT >> 20} MiB")
        top, addresses = STACK.stop, []
        for content in (bytes(range(1, 17)), *strings):
            top -= len(content)
            self.write(top, content)
            addresses.append(top)
        random_bytes, *argv = addresses
        auxiliary = {
            3: self._program.headers,  # AT_PHDR
            4: _PROGRAM_HEADER_BYTES,  # AT_PHENT
            5: self._program.header_count if self._program.headers else 0,  # AT_PHNUM
            6: PAGE,  # AT_PAGESZ
            9: self._program.entry,  # AT_ENTRY
            **dict.fromkeys((11, 12, 13, 14), 0),  # AT_UID, AT_EUID, AT_GID and AT_EGID
            25: random_bytes,  # AT_RANDOM
            0: 0,  # AT_NULL
        }
        words = [len(argv), *argv, 0, 0, *(word for pair in auxiliary.items() for word in pair)]
        stack_pointer = (top - 8 * len(words)) // 16 * 16
        self.write(stack_pointer, struct.pack(f"<{len(words)}Q", *words))
        return stack_pointer

    def read(self, address: int, size: int) -> bytes:
        if not 0 <= size <= len(HEAP):
            raise CallError(Errno.EFAULT)
        try:
            return bytes(self._cpu.mem_read(address, size))
        except UcError as error:
            raise CallError(Errno.EFAULT) from error

    def write(self, address: int, content: bytes) -> None:
        try:
            self._cpu.mem_write(address, content)
        except UcError as error:
            raise CallError(Errno.EFAULT) from error

    def answer(self, address: int, content: bytes) -> None:
        """A null address means that the program does not want this part of a call's answer."""
        if address:
            self.write(address, content)

    def exchange(self, current: bytes, new: int, old: int) -> bytes:
        """For calls that report a setting at `old` and take another from `new`; either may be null."""
        wanted = self.read(new, len(current)) if new else current
        self.answer(old, current)
        return wanted

    def read_path(self, address: int) -> str:
        """The C string at `address`, read a page at a time because the next may not exist."""
        text = b""
        while b"\0" not in text:
            if len(text) > _PATH_LIMIT:
                raise CallError(Errno.ENAMETOOLONG)
            position = address + len(text)
            text += self.read(position, PAGE - position % PAGE)
        return text[: text.index(b"\0")].decode(errors="surrogateescape")

    def set_break(self, address: int) -> int:
        """Linux's brk: the new break, or the old one if `address` cannot be had."""
        ceiling = min(self._mappings, default=(HEAP.stop, HEAP.stop))[0]
        if HEAP.start <= address <= ceiling:
            self.clear(self._break, address)
            self._break = address
            self._untouched = range(max(self._untouched.start, address), self._untouched.stop)
        return self._break

    def is_free(self, address: int, size: int) -> bool:
        taken = [(0, self._break), *self._mappings]
        return address + size <= HEAP.stop and not any(low < address + size and address < high for low, high in taken)

    def allocate(self, size: int) -> int:
        """The address of zeroed pages in the highest gap that holds `size` bytes."""
        size, top = whole_pages(size), HEAP.stop
        for start, end in reversed([(HEAP.start, whole_pages(self._break)), *self._mappings]):
            if top - end >= size:
                return self.allocate_at(top - size, size)
            top = start
        raise CallError(Errno.ENOMEM)

    def allocate_at(self, address: int, size: int) -> int:
        """Zeroed pages at `address`, in place of whatever was there."""
        start, end = address, address + whole_pages(size)
        if start < HEAP.start or end > HEAP.stop:
            raise CallError(Errno.ENOMEM)
        self.clear(start, end)
        if start < self._break:  # musl puts a guard page inside what brk gave it
            return address
        self._untouched = range(self._untouched.start, min(self._untouched.stop, start))
        for low, high in [(low, high) for low, high in self._mappings if low <= end and start <= high]:
            self._mappings.remove((low, high))
            start, end = min(start, low), max(end, high)
        insort(self._mappings, (start, end))
        return address

    def release(self, address: int, size: int) -> None:
        end = address + whole_pages(size)
        parts = [((low, min(high, address)), (max(low, end), high)) for low, high in self._mappings]
        self._mappings = [(low, high) for pair in parts for low, high in pair if low < high]

    def clear(self, start: int, end: int) -> None:
        """Zero the parts that were handed out before; writing the rest would only cost host memory."""
        piece = 1 << 20
        for low, high in ((start, min(end, self._untouched.start)), (max(start, self._untouched.stop), end)):
            for address in range(low, high, piece):
                self.write(address, bytes(min(piece, high - address)))
