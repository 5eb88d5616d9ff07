"""The Linux system calls that C libraries use. No answer depends on the host."""

import hashlib
import struct
from collections.abc import Callable, Sequence

from uarchsim.errors import SimulationError
from uarchsim.tracing.address_space import HEAP, STACK, AddressSpace
from uarchsim.tracing.file_calls import FileCalls
from uarchsim.tracing.file_system import DESCRIPTOR_LIMIT, FileSystem
from uarchsim.tracing.linux import PROCESS, CallError, Errno
from uarchsim.tracing.memory_calls import MemoryCalls
from uarchsim.tracing.signal_calls import SignalCalls
from uarchsim.tracing.time_calls import SECOND, TimeCalls

CALL_LIMIT = 1_000_000

NUMBERS = {
    "getcwd": 17, "dup": 23, "dup3": 24, "fcntl": 25, "ioctl": 29, "flock": 32, "mkdirat": 34, "unlinkat": 35,
    "ftruncate": 46, "faccessat": 48, "fchmod": 52, "fchmodat": 53, "fchownat": 54, "fchown": 55, "openat": 56,
    "close": 57, "getdents64": 61, "lseek": 62, "read": 63, "write": 64, "readv": 65, "writev": 66, "pread64": 67,
    "pwrite64": 68, "pselect6": 72, "ppoll": 73, "readlinkat": 78, "newfstatat": 79, "fstat": 80, "fsync": 82,
    "fdatasync": 83, "utimensat": 88, "exit": 93, "exit_group": 94, "set_tid_address": 96, "futex": 98,
    "set_robust_list": 99, "nanosleep": 101, "getitimer": 102, "setitimer": 103, "clock_gettime": 113,
    "clock_getres": 114, "clock_nanosleep": 115, "sched_setaffinity": 122, "sched_getaffinity": 123,
    "sched_yield": 124, "kill": 129, "tkill": 130, "tgkill": 131, "sigaltstack": 132, "rt_sigaction": 134,
    "rt_sigprocmask": 135, "rt_sigpending": 136, "times": 153, "uname": 160, "getrlimit": 163, "setrlimit": 164,
    "getrusage": 165, "umask": 166, "getcpu": 168, "gettimeofday": 169, "getpid": 172, "getppid": 173,
    "getuid": 174, "geteuid": 175, "getgid": 176, "getegid": 177, "gettid": 178, "sysinfo": 179, "brk": 214,
    "munmap": 215, "mremap": 216, "mmap": 222, "fadvise64": 223, "mprotect": 226, "msync": 227, "mlock": 228,
    "munlock": 229, "mlockall": 230, "munlockall": 231, "madvise": 233, "riscv_hwprobe": 258, "prlimit64": 261,
    "renameat2": 276, "getrandom": 278, "statx": 291, "rseq": 293,
}  # fmt: skip
_NAMES = {number: name for name, number in NUMBERS.items()}

# Calls with nothing to do for one thread that has the machine to itself and runs as root, and what they return.
_CONSTANT = (
    dict.fromkeys(("fchownat", "utimensat", "mprotect", "mlock", "munlock", "mlockall", "munlockall", "msync"), 0)
    | dict.fromkeys(("set_robust_list", "sched_yield", "getuid", "geteuid", "getgid", "getegid", "getppid"), 0)
    | dict.fromkeys(("getpid", "gettid", "set_tid_address"), PROCESS)
    # As on a Linux 6.1 without rseq: glibc then asks getcpu, and picks its generic string functions.
    | dict.fromkeys(("rseq", "riscv_hwprobe"), -Errno.ENOSYS)
)
# A file and its shared mappings are brought into step round the calls on its content, and all of them round these.
_READS, _WRITES = {"read", "readv", "pread64"}, {"write", "writev", "pwrite64", "ftruncate"}
_REMAPS = {"mmap", "munmap", "mremap", "madvise", "msync", "exit", "exit_group"}

_LIMIT = struct.Struct("<QQ")  # soft, hard
_RESOURCES, _LIMITED_STACK, _LIMITED_DESCRIPTORS, _UNLIMITED = 16, 3, 7, (1 << 64) - 1
_SYSTEM = struct.Struct("<q24xQQ32xH22xI4x")  # uptime, total and free memory, processes, bytes in a unit of memory
# glibc's qsort gives up its merge sort for arrays over a quarter of the memory, and so never does for one in the heap.
_TOTAL_MEMORY = 4 * len(HEAP)


class SystemCalls:
    """A call's method has its name. Those on the process and the machine are here."""

    def __init__(self, files: FileSystem, memory: AddressSpace, instructions: Callable[[], int]) -> None:
        self.exit_status: int | None = None
        self.count = 0
        self._files = files
        self._memory = memory
        self._instructions = instructions
        signals = SignalCalls(memory)
        self._time = TimeCalls(files, memory, signals, instructions)
        self._mappings = MemoryCalls(files, memory)
        owners = (FileCalls(files, memory), self._mappings, self._time, signals)
        self._methods = {name: getattr(owner, name) for owner in owners for name in NUMBERS if hasattr(owner, name)}
        limits = {_LIMITED_STACK: len(STACK), _LIMITED_DESCRIPTORS: DESCRIPTOR_LIMIT}
        self._limits = [_LIMIT.pack(*[limits.get(resource, _UNLIMITED)] * 2) for resource in range(_RESOURCES)]

    def __call__(self, number: int, arguments: Sequence[int]) -> int:
        """The call's result, or minus its error number."""
        if number not in _NAMES:
            raise SimulationError(
                f"made system call {number}, which is not supported "
                "(programs have one thread, and no network or child processes)"
            )
        self._count_call()
        self.expire_timers()
        name = _NAMES[number]
        try:
            file = self._files.opened(arguments[0]).file if name in _READS or name in _WRITES else None
            if file or name in _REMAPS:
                self._mappings.save(file)
            if name in _CONSTANT:
                return _CONSTANT[name]
            method = self._methods.get(name) or getattr(self, name)
            result = method(*arguments[: method.__code__.co_argcount - 1]) or 0
            if file and name in _WRITES:
                self._mappings.load(file)
        except CallError as error:
            return -error.errno
        self.expire_timers()
        return result

    def expire_timers(self) -> None:
        self._time.expire_timers()

    def read_counter(self) -> int:
        """rdcycle, rdtime and rdinstret all count instructions."""
        self._count_call()
        return self._instructions()

    def _count_call(self) -> None:
        self.count += 1
        if self.count > CALL_LIMIT:
            raise SimulationError(f"made more than {CALL_LIMIT:,} system calls: is it in an endless loop?")

    def exit(self, status: int) -> None:
        self.exit_status = status & 0xFF

    exit_group = exit

    def uname(self, buffer: int) -> None:
        fields = (b"Linux", b"uarchsim", b"6.1.0", b"1", b"riscv64", b"")
        self._memory.write(buffer, struct.pack("65s" * len(fields), *fields))

    def sysinfo(self, buffer: int) -> None:
        self._memory.write(buffer, _SYSTEM.pack(self._time.now() // SECOND, _TOTAL_MEMORY, len(HEAP), 1, 1))

    def sched_getaffinity(self, _process: int, size: int, buffer: int) -> int:
        one_core = struct.pack("<Q", 1)
        if size < len(one_core):
            raise CallError(Errno.EINVAL)
        self._memory.write(buffer, one_core)
        return len(one_core)

    def sched_setaffinity(self, _process: int, size: int, cores: int) -> None:
        if size < 1 or not self._memory.read(cores, 1)[0] & 1:
            raise CallError(Errno.EINVAL)

    def getcpu(self, core: int, node: int) -> None:
        self._memory.answer(core, bytes(4))
        self._memory.answer(node, bytes(4))

    def getrlimit(self, resource: int, old: int) -> None:
        self.prlimit64(PROCESS, resource, 0, old)

    def setrlimit(self, resource: int, new: int) -> None:
        self.prlimit64(PROCESS, resource, new, 0)

    def prlimit64(self, _process: int, resource: int, new: int, old: int) -> None:
        """A new limit is remembered, but not enforced."""
        if not 0 <= resource < _RESOURCES:
            raise CallError(Errno.EINVAL)
        self._limits[resource] = self._memory.exchange(self._limits[resource], new, old)

    def getrandom(self, buffer: int, size: int) -> int:
        size = min(size % (1 << 64), 1 << 20)
        self._memory.write(buffer, hashlib.shake_128(str(self.count).encode()).digest(size))
        return size
