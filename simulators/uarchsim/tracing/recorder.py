"""Collects what a running CPU logs into traces, decoding each instruction when it first runs."""

import numpy as np
from unicorn.unicorn_py3.unicorn import Uc

from uarchsim.errors import SimulationError
from uarchsim.tracing import hooks
from uarchsim.tracing.decoder import Operation, bits, decode, instruction_size
from uarchsim.tracing.trace import CONTROL_TRANSFERS, INSTRUCTION, STEP, Kind, Trace

_LOAD_RESERVED, _STORE_CONDITIONAL = 0b00010, 0b00011


class Recorder:
    """Pauses the CPU after every `chunk_code_bytes` of code, so that its memory is bounded."""

    def __init__(self, cpu: Uc, text: range, chunk_code_bytes: int) -> None:
        self._cpu = cpu
        self._text_start = text.start
        self._chunk_code_bytes = min(chunk_code_bytes, hooks.CHUNK_CODE_BYTES)
        self._sites = np.zeros(len(text) // hooks.SHORTEST_INSTRUCTION + 1, hooks.SITE)
        self._code = np.zeros(len(self._sites), INSTRUCTION)
        self._decoded = 0
        self._steps = np.empty(hooks.CAPACITY, STEP)
        self._taken = 0
        self._logs = np.zeros(1, hooks.LOG)
        self._log = self._logs[0]
        self._start_chunk()
        hooks.attach(cpu, self._logs)

    def _start_chunk(self) -> None:
        self._log["code_bytes_left"] = self._chunk_code_bytes
        self._log["paused_at"] = hooks.NOT_PAUSED
        self._log["step_count"] = 0

    @property
    def paused_at(self) -> int | None:
        """Where to resume, if the CPU stopped because the chunk is full."""
        pc = int(self._log["paused_at"])
        return None if pc == hooks.NOT_PAUSED else pc

    @property
    def writes(self) -> int:
        """How many of the instructions counted so far wrote to memory."""
        return int(self._log["writes"])

    def instructions(self) -> int:
        """How many have run. Ask only at a pause or a trap, when no block is half done."""
        while (status := hooks.expand(self._logs, self._sites, self._text_start, self._steps)) != hooks.EXPANDED:
            block = self._log["blocks"][self._log["blocks_expanded"]]
            if status == hooks.INCONSISTENT:
                raise SimulationError(f"changes its own code near {block['pc']:#x}, which cannot be traced")
            self._decode_block(int(block["pc"]), int(block["size"]))
        return self._taken + int(self._log["step_count"])

    def take(self, leave_out_last: bool) -> Trace:
        """The steps since the last call."""
        count = self.instructions() - self._taken - leave_out_last
        self._taken += count
        self._start_chunk()
        steps = self._steps[:count].view(np.uint8).copy().view(STEP)  # NumPy copies records a field at a time
        return Trace(self._code[: self._decoded], steps)

    def _decode_block(self, start: int, length: int) -> None:
        content, offset = self._cpu.mem_read(start, length), 0
        while offset < length:
            size = instruction_size(content[offset])
            site = (start + offset - self._text_start) // hooks.SHORTEST_INSTRUCTION
            if not self._sites["size"][site]:
                self._add(site, start + offset, size, int.from_bytes(content[offset : offset + size], "little"))
            offset += size

    def _add(self, site: int, pc: int, size: int, word: int) -> None:
        operation = decode(word)
        kind, destination, *sources, access_bytes = operation
        self._code[self._decoded] = (pc, size, kind, access_bytes, destination, *sources)
        writes = kind in (Kind.STORE, Kind.ATOMIC)
        self._sites[site] = (
            self._decoded,
            size,
            *_accesses(operation, word),
            kind in CONTROL_TRANSFERS,
            writes,
        )
        self._decoded += 1


def _accesses(operation: Operation, word: int) -> tuple[int, int]:
    """How many accesses Unicorn reports: always, and further if the instruction succeeds."""
    if operation.kind != Kind.ATOMIC:
        return int(operation.access_bytes > 0), 0
    read_and_write = 2
    special = {_LOAD_RESERVED: (1, 0), _STORE_CONDITIONAL: (0, read_and_write)}
    return special.get(bits(word, 31, 27), (read_and_write, 0))
