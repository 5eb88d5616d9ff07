"""The system calls on clocks, timers and waiting. The clock gains 1 ns an instruction, and sleeping only moves it."""

import struct
from collections.abc import Callable
from contextlib import suppress

from uarchsim.errors import SimulationError
from uarchsim.tracing.address_space import AddressSpace
from uarchsim.tracing.file_system import DESCRIPTOR_LIMIT, FileSystem
from uarchsim.tracing.linux import START_OF_2024, CallError, Errno
from uarchsim.tracing.signal_calls import SignalCalls

SECOND = 10**9
_MICROSECOND = 1000
_CLOCK_TICK = SECOND // 100
_CALENDAR_CLOCKS = (0, 5, 8, 11)  # CLOCK_REALTIME, its coarse and alarm forms, and CLOCK_TAI; the others start at 0
_CPU_CLOCKS = (2, 3)  # and the negative ones, from clock_getcpuclockid
_MONOTONIC = 1
_TIMERS = ((_MONOTONIC, 14), (2, 26), (2, 27))  # the clock and signal of ITIMER_REAL, ITIMER_VIRTUAL and ITIMER_PROF
_ABSOLUTE_TIME = 1
_TIME = struct.Struct("<qq")  # seconds, then nanoseconds or microseconds
_POLL = struct.Struct("<ihh")  # descriptor, events wanted, events found
_POLL_READ, _POLL_WRITE, _POLL_INVALID = 0x41, 0x104, 0x20
_FUTEX_OPERATION, _FUTEX_WAIT, _FUTEX_WAIT_UNTIL, _FUTEX_CALENDAR = 0x7F, 0, 9, 0x100
_FUTEX_WAKES = (1, 10)


class TimeCalls:
    """Methods are named after the calls."""

    def __init__(
        self, files: FileSystem, memory: AddressSpace, signals: SignalCalls, instructions: Callable[[], int]
    ) -> None:
        self._files = files
        self._memory = memory
        self._signals = signals
        self._instructions = instructions
        self._slept = 0
        self._timers: dict[int, tuple[int, int]] = {}  # when each expires, and its period

    def now(self, clock: int = _MONOTONIC) -> int:
        if clock < 0 or clock in _CPU_CLOCKS:
            return self._instructions()
        return (clock in _CALENDAR_CLOCKS) * START_OF_2024 * SECOND + self._instructions() + self._slept

    def expire_timers(self) -> None:
        for timer, (expires, period) in list(self._timers.items()):
            clock, signal = _TIMERS[timer]
            if (late := self.now(clock) - expires) >= 0:
                del self._timers[timer]
                if period:
                    self._timers[timer] = expires + (late // period + 1) * period, period
                self._signals.send(signal, "was sent its timer's signal")

    def clock_gettime(self, clock: int, buffer: int) -> None:
        self._memory.answer(buffer, _TIME.pack(*divmod(self.now(clock), SECOND)))

    def clock_getres(self, _clock: int, buffer: int) -> None:
        self._memory.answer(buffer, _TIME.pack(0, 1))

    def gettimeofday(self, buffer: int, zone: int) -> None:
        self._memory.answer(buffer, _time_value(self.now(_CALENDAR_CLOCKS[0])))
        self._memory.answer(zone, bytes(8))

    def times(self, buffer: int) -> int:
        self._memory.answer(buffer, struct.pack("<q24x", self._instructions() // _CLOCK_TICK))
        return self.now() // _CLOCK_TICK

    def getrusage(self, who: int, buffer: int) -> None:
        used = self._instructions() if who >= 0 else 0  # RUSAGE_CHILDREN is -1
        self._memory.answer(buffer, struct.pack("16s128x", _time_value(used)))

    def getitimer(self, timer: int, buffer: int) -> None:
        if not 0 <= timer < len(_TIMERS):
            raise CallError(Errno.EINVAL)
        expires, period = self._timers.get(timer, (0, 0))
        left = max(expires - self.now(_TIMERS[timer][0]), _MICROSECOND) if expires else 0
        self._memory.answer(buffer, _time_value(period) + _time_value(left))

    def setitimer(self, timer: int, new: int, old: int) -> None:
        period, delay = (self._duration(new + at, _MICROSECOND) if new else 0 for at in (0, _TIME.size))
        self.getitimer(timer, old)
        self._timers.pop(timer, None)
        if delay:
            self._timers[timer] = self.now(_TIMERS[timer][0]) + delay, period

    def nanosleep(self, time: int) -> None:
        self.clock_nanosleep(_MONOTONIC, 0, time)

    def clock_nanosleep(self, clock: int, flags: int, time: int) -> None:
        elapsed = self.now(clock) if flags & _ABSOLUTE_TIME else 0
        self._slept += max(self._duration(time) - elapsed, 0)

    def futex(self, address: int, operation: int, value: int, timeout: int) -> None:
        if (kind := operation & _FUTEX_OPERATION) in _FUTEX_WAKES:
            return
        if kind in (_FUTEX_WAIT, _FUTEX_WAIT_UNTIL):
            if int.from_bytes(self._memory.read(address, 4), "little") != value % (1 << 32):
                raise CallError(Errno.EAGAIN)
            if timeout:
                clock = _CALENDAR_CLOCKS[0] if operation & _FUTEX_CALENDAR else _MONOTONIC
                self.clock_nanosleep(clock, _ABSOLUTE_TIME * (kind == _FUTEX_WAIT_UNTIL), timeout)
                raise CallError(Errno.ETIMEDOUT)
        raise SimulationError("waits for another thread, but has only one")

    def ppoll(self, address: int, count: int, timeout: int) -> int:
        if not 0 <= count <= DESCRIPTOR_LIMIT:
            raise CallError(Errno.EINVAL)
        asked = _POLL.iter_unpack(self._memory.read(address, count * _POLL.size))
        found = [(descriptor, events, self._ready(descriptor, events)) for descriptor, events, _ in asked]
        self._memory.write(address, b"".join(_POLL.pack(*entry) for entry in found))
        return sum(bool(events) for *_, events in found) or self._wait(timeout)

    def pselect6(self, count: int, reading: int, writing: int, exceptional: int, timeout: int) -> int:
        if count < 0:
            raise CallError(Errno.EINVAL)
        count, total = min(count, DESCRIPTOR_LIMIT), 0
        size = -(-count // 64) * 8
        for address, events in ((reading, _POLL_READ), (writing, _POLL_WRITE), (exceptional, 0)):
            asked = int.from_bytes(self._memory.read(address, size), "little") if address else 0
            found = {number: self._ready(number, events) for number in range(count) if asked >> number & 1}
            if _POLL_INVALID in found.values():
                raise CallError(Errno.EBADF)
            ready = sum(1 << number for number in found if found[number])
            self._memory.answer(address, ready.to_bytes(size, "little"))
            total += ready.bit_count()
        return total or self._wait(timeout)

    def _ready(self, descriptor: int, events: int) -> int:
        """A file is always ready, and an output pipe is ready for writing."""
        with suppress(CallError):
            return events & (_POLL_WRITE if self._files.opened(descriptor).file.is_pipe else _POLL_READ | _POLL_WRITE)
        return _POLL_INVALID if descriptor >= 0 else 0

    def _wait(self, timeout: int) -> int:
        if not timeout:
            raise SimulationError("waits for a signal, but signal handlers are not supported")
        self.nanosleep(timeout)
        self._memory.write(timeout, bytes(_TIME.size))  # the time left, which glibc's select passes on
        return 0

    def _duration(self, address: int, unit: int = 1) -> int:
        seconds, fraction = _TIME.unpack(self._memory.read(address, _TIME.size))
        if not (0 <= seconds < 1 << 32 and 0 <= fraction * unit < SECOND):
            raise CallError(Errno.EINVAL)
        return seconds * SECOND + fraction * unit


def _time_value(nanoseconds: int) -> bytes:
    return _TIME.pack(*divmod(nanoseconds // _MICROSECOND, 10**6))
