"""The system calls on signals. What a program sets it can read back, but a signal that would act ends the run."""

import struct

from uarchsim.errors import SimulationError
from uarchsim.tracing.address_space import AddressSpace
from uarchsim.tracing.linux import PROCESS, CallError, Errno

_SIGNALS = range(1, 65)
_ABORT = 6
_UNSTOPPABLE = (9, 19)  # SIGKILL and SIGSTOP
_IGNORED_BY_DEFAULT = (17, 18, 23, 28)  # SIGCHLD, SIGCONT, SIGURG and SIGWINCH
_DEFAULT, _IGNORE = 0, 1
_BLOCK, _UNBLOCK, _SET_MASK = range(3)
_ACTION = struct.Struct("<Q16x")  # the handler; then flags and a mask
_NO_STACK = struct.pack("<8xi12x", 2)  # SS_DISABLE


class SignalCalls:
    """Methods are named after the calls."""

    def __init__(self, memory: AddressSpace) -> None:
        self._memory = memory
        self._actions = dict.fromkeys(_SIGNALS, _ACTION.pack(_DEFAULT))
        self._stack = _NO_STACK
        self._blocked = 0
        self._pending: dict[int, str] = {}

    def send(self, signal: int, event: str) -> None:
        (handler,) = _ACTION.unpack(self._actions[signal])
        if self._blocked >> (signal - 1) & 1 and signal not in _UNSTOPPABLE:
            self._pending[signal] = event
        elif signal == _ABORT and handler != _IGNORE:
            raise SimulationError("aborted")
        elif handler not in (_DEFAULT, _IGNORE):
            raise SimulationError(f"{event} {signal}, but signal handlers are not supported")
        elif handler == _DEFAULT and signal not in _IGNORED_BY_DEFAULT:
            raise SimulationError(f"{event} {signal}")

    def kill(self, process: int, signal: int) -> None:
        if process not in (0, PROCESS):
            raise CallError(Errno.ESRCH)
        if signal in _SIGNALS:
            self.send(signal, "sent itself signal")
        elif signal:
            raise CallError(Errno.EINVAL)

    tkill = kill

    def tgkill(self, _group: int, thread: int, signal: int) -> None:
        self.kill(thread, signal)

    def rt_sigaction(self, signal: int, new: int, old: int) -> None:
        if signal not in _SIGNALS or (new and signal in _UNSTOPPABLE):
            raise CallError(Errno.EINVAL)
        self._actions[signal] = self._memory.exchange(self._actions[signal], new, old)

    def sigaltstack(self, new: int, old: int) -> None:
        self._stack = self._memory.exchange(self._stack, new, old)

    def rt_sigprocmask(self, how: int, new: int, old: int) -> None:
        if new and how not in (_BLOCK, _UNBLOCK, _SET_MASK):
            raise CallError(Errno.EINVAL)
        given = int.from_bytes(self._memory.exchange(self._blocked.to_bytes(8, "little"), new, old), "little")
        if new:
            self._blocked = {_BLOCK: self._blocked | given, _UNBLOCK: self._blocked & ~given, _SET_MASK: given}[how]
            for signal in list(self._pending):
                self.send(signal, self._pending.pop(signal))

    def rt_sigpending(self, buffer: int) -> None:
        self._memory.write(buffer, struct.pack("<Q", sum(1 << (signal - 1) for signal in self._pending)))
