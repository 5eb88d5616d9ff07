"""A program on Unicorn's CPU, in user mode: runs it a chunk at a time, and answers its traps."""

import re
from collections import deque
from collections.abc import Sequence
from ctypes import c_int64
from typing import Self

import unicorn
from unicorn import riscv_const as riscv
from unicorn.unicorn_py3.unicorn import Uc, UcError

from uarchsim.errors import SimulationError
from uarchsim.tracing.address_space import PAGE, STACK, AddressSpace
from uarchsim.tracing.decoder import decode
from uarchsim.tracing.executable import Executable
from uarchsim.tracing.file_system import FileSystem
from uarchsim.tracing.recorder import Recorder
from uarchsim.tracing.system_calls import SystemCalls
from uarchsim.tracing.trace import Trace

_FLOATING_POINT_ON = 0x6000
_USER_MODE = 0
_NEVER_REACHED = (1 << 64) - 1
_TRANSLATION_BUFFER_BYTES = 64 << 20
_SYSTEM_CALL = 8
# Unicorn works out the pc before each call of a memory hook, which is half its time, unless a trap's hook has set the
# pc since `emu_start`. So each chunk starts at an ecall of ours, beyond the program's addresses and the hooks'.
_TRAMPOLINE, _ECALL = 0xDEAD << 32, b"\x73\0\0\0"
_EXCEPTIONS = {
    2: "illegal instruction (RV64IMAFDC in user mode is supported)",
    4: "misaligned atomic access",
    6: "misaligned atomic access",
}
_TRAP_ADVANCE = 4  # Unicorn adds this to the pc before it reports a trap
# The bytes of rdcycle, rdtime and rdinstret, to any register. A match that is no instruction never runs.
_COUNTER_READ = re.compile(rb"(?=[\x73\xf3][\x20-\x3f\x60-\x7f][\x00\x10\x20]\xc0)")
_ARGUMENT_REGISTERS = range(riscv.UC_RISCV_REG_A0, riscv.UC_RISCV_REG_A5 + 1)
_ALL_REGISTERS = (
    *range(riscv.UC_RISCV_REG_X1, riscv.UC_RISCV_REG_X31 + 1),
    *range(riscv.UC_RISCV_REG_F0, riscv.UC_RISCV_REG_F31 + 1),
    riscv.UC_RISCV_REG_FCSR,
)
_REMEMBERED_STATES = 64
_STACK_OVERFLOW = range(STACK.start - (16 << 20), STACK.start)
_FAULTS = {
    unicorn.UC_MEM_READ_UNMAPPED: "read from unmapped",
    unicorn.UC_MEM_WRITE_UNMAPPED: "wrote to unmapped",
    unicorn.UC_MEM_FETCH_UNMAPPED: "jumped to unmapped",
    unicorn.UC_MEM_READ_PROT: "read from unreadable",
    unicorn.UC_MEM_WRITE_PROT: "wrote to read-only",
    unicorn.UC_MEM_FETCH_PROT: "jumped to non-executable",
}


class Process:
    """Use it in a `with` block, which frees its memory. Errors give the cause alone."""

    def __init__(self, program: Executable, arguments: Sequence[str], files: FileSystem, chunk_code_bytes: int) -> None:
        self._cpu = cpu = Uc(unicorn.UC_ARCH_RISCV, unicorn.UC_MODE_RISCV64)
        cpu.ctl_set_tcg_buffer_size(_TRANSLATION_BUFFER_BYTES)
        cpu.ctl_set_tlb_mode(unicorn.UC_TLB_VIRTUAL)
        memory = AddressSpace(cpu, program)
        cpu.reg_write(riscv.UC_RISCV_REG_SP, memory.push_arguments(arguments))
        cpu.reg_write(riscv.UC_RISCV_REG_MSTATUS, _FLOATING_POINT_ON)
        cpu.reg_write(riscv.UC_RISCV_REG_PRIV, _USER_MODE)
        cpu.mem_map(_TRAMPOLINE, PAGE, unicorn.UC_PROT_EXEC)
        cpu.mem_write(_TRAMPOLINE, _ECALL)
        self._recorder = Recorder(cpu, program.text, chunk_code_bytes)
        self._calls = SystemCalls(files, memory, self._recorder.instructions)
        self._pc = program.entry
        self._resuming = False
        self._fault = ""
        self._side_effects = 0
        self._states: deque[tuple[int, ...]] = deque(maxlen=_REMEMBERED_STATES)
        cpu.hook_add(unicorn.UC_HOOK_INTR, self._on_trap)
        cpu.hook_add(unicorn.UC_HOOK_MEM_INVALID, self._on_fault)
        for segment in (segment for segment in program.segments if segment.executable):
            for match in _COUNTER_READ.finditer(segment.content):
                pc = segment.address + match.start()
                cpu.hook_add(unicorn.UC_HOOK_CODE, self._on_counter_read, begin=pc, end=pc)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # Unicorn has no `close`, and its hooks form cycles that only a rare full collection would free.
        self._cpu._Uc__finalizer()  # type: ignore[attr-defined]
        del self._cpu, self._recorder, self._calls

    @property
    def exit_status(self) -> int | None:
        """None until the program exits."""
        return self._calls.exit_status

    def advance(self) -> Trace:
        """Run until the chunk is full or the program exits."""
        self._resuming = True
        try:
            self._cpu.emu_start(_TRAMPOLINE, _NEVER_REACHED)
        except UcError as error:
            trapped = error.errno == unicorn.UC_ERR_INSN_INVALID
            raise self._crash("trap instruction" if trapped else self._fault or str(error)) from error
        if self.exit_status is not None:
            return self._recorder.take(leave_out_last=True)
        if self._recorder.paused_at is None:
            raise self._crash("halted without exiting")
        self._pc = self._recorder.paused_at
        chunk = self._recorder.take(leave_out_last=False)
        self._calls.expire_timers()
        self._refuse_repeated_state()
        return chunk

    def _refuse_repeated_state(self) -> None:
        """The same registers twice, with no store or system call between, prove that the run never ends."""
        side_effects = self._recorder.writes + self._calls.count
        if side_effects != self._side_effects:
            self._side_effects = side_effects
            self._states.clear()
            return
        state = (self._pc, *self._cpu.reg_read_batch(_ALL_REGISTERS))
        if state in self._states:
            raise SimulationError(f"is in an endless loop at pc {self._pc:#x}")
        self._states.append(state)

    def _crash(self, cause: str, pc_offset: int = 0) -> SimulationError:
        return SimulationError(f"crashed at pc {self._cpu.reg_read(riscv.UC_RISCV_REG_PC) + pc_offset:#x}: {cause}")

    def _on_fault(self, _cpu: Uc, access: int, address: int, *_: object) -> bool:
        hint = f" (the {len(STACK) >> 20} MiB stack overflowed)" if address in _STACK_OVERFLOW else ""
        self._fault = self._fault or f"{_FAULTS[access]} address {address:#x}{hint}"
        return False

    def _on_trap(self, cpu: Uc, cause: int, _: object) -> None:
        if self._resuming:
            self._resuming = False
            cpu.reg_write(riscv.UC_RISCV_REG_PC, self._pc)
        elif cause == _SYSTEM_CALL:
            arguments = [c_int64(cpu.reg_read(register)).value for register in _ARGUMENT_REGISTERS]
            cpu.reg_write(riscv.UC_RISCV_REG_A0, self._calls(cpu.reg_read(riscv.UC_RISCV_REG_A7), arguments))
            if self.exit_status is not None:
                cpu.emu_stop()
        else:
            raise self._crash(_EXCEPTIONS.get(cause, f"exception {cause}"), -_TRAP_ADVANCE)

    def _on_counter_read(self, cpu: Uc, pc: int, size: int, _: object) -> None:
        """Answer in the CPU's place, since it would read the host's clock."""
        count = self._calls.read_counter()
        if destination := decode(int.from_bytes(cpu.mem_read(pc, size), "little")).destination:
            cpu.reg_write(riscv.UC_RISCV_REG_X0 + destination, count)
        cpu.reg_write(riscv.UC_RISCV_REG_PC, pc + size)
