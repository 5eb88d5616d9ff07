"""Native hooks that log the blocks and data addresses of a run, and the kernel that makes steps of the log.

Numba's cache sees edits to this file only, so these kernels use nothing from another.
"""

import ctypes
from typing import Any

import llvmlite.binding
import numpy as np
from numba import carray, cfunc, from_dtype, njit, types
from unicorn import UC_HOOK_BLOCK, UC_HOOK_MEM_READ, UC_HOOK_MEM_WRITE
from unicorn.unicorn_py3.unicorn import Uc, UcError, uclib

from uarchsim.kernels import choose_cache_folder

choose_cache_folder()

CHUNK_CODE_BYTES = 1 << 20  # the most machine code that runs between two pauses
SHORTEST_INSTRUCTION = 2
# Two bytes of code make at most one block, one access and one step. The last block may add a page of code.
CAPACITY = (CHUNK_CODE_BYTES + 8192) // SHORTEST_INSTRUCTION

_BLOCK = np.dtype([("pc", np.uint32), ("size", np.uint32), ("first_access", np.uint32)])
LOG = np.dtype(
    [
        ("code_bytes_left", np.int64),
        ("paused_at", np.int64),
        ("block_count", np.int64),
        ("access_count", np.int64),
        ("blocks_expanded", np.int64),
        ("step_count", np.int64),
        ("writes", np.int64),
        ("blocks", _BLOCK, (CAPACITY + 1,)),
        ("accesses", np.uint32, (CAPACITY,)),
    ],
    align=True,
)
NOT_PAUSED = -1

# One site for each two bytes of the program's code; `size` is 0 until an instruction is decoded there.
SITE = np.dtype(
    [
        ("instruction", np.uint32),
        ("size", np.uint8),
        ("accesses", np.uint8),
        ("accesses_if_successful", np.uint8),  # only a store-conditional may fail, and then touches nothing
        ("transfers_control", np.bool_),
        ("writes", np.bool_),
    ]
)
EXPANDED, UNDECODED, INCONSISTENT = range(3)

# By name, because an address would be wrong in the next process that loads the cached hook.
llvmlite.binding.add_symbol("uc_emu_stop", ctypes.cast(uclib.uc_emu_stop, ctypes.c_void_p).value)
_stop = types.ExternalFunction("uc_emu_stop", types.intc(types.voidptr))
_LOG_POINTER = types.CPointer(from_dtype(LOG))


@cfunc(types.void(types.voidptr, types.uint64, types.uint32, _LOG_POINTER), cache=True)
def _on_block(engine: Any, pc: int, size: int, pointer: Any) -> None:
    log = carray(pointer, 1)[0]
    if log.code_bytes_left <= 0:
        log.paused_at = pc
        _stop(engine)  # takes effect before this block's first instruction
        return
    log.code_bytes_left -= max(size, SHORTEST_INSTRUCTION)
    block = log.blocks[log.block_count]
    block.pc = pc
    block.size = size
    block.first_access = log.access_count
    log.block_count += 1


@cfunc(types.void(types.voidptr, types.intc, types.uint64, types.intc, types.int64, _LOG_POINTER), cache=True)
def _on_access(_engine: Any, _type: int, address: int, _size: int, _value: int, pointer: Any) -> None:
    log = carray(pointer, 1)[0]
    if log.access_count < CAPACITY:
        log.accesses[log.access_count] = address
        log.access_count += 1


def attach(cpu: Uc, logs: np.ndarray) -> None:
    """Have `cpu` write to `logs[0]`. Unicorn's `hook_add` would put Python around each call."""
    for events, hook in ((UC_HOOK_BLOCK, _on_block), (UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE, _on_access)):
        addresses = (0, np.iinfo(np.uint32).max)
        handle = ctypes.c_size_t()
        status = uclib.uc_hook_add(cpu._uch, ctypes.byref(handle), events, hook.address, logs.ctypes.data, *addresses)
        if status:
            raise UcError(status)


@njit(cache=True)
def expand(logs: np.ndarray, sites: np.ndarray, text_start: int, steps: np.ndarray) -> int:
    """Append the logged blocks' steps. After UNDECODED, decode block `blocks_expanded` and call again."""
    log = logs[0]
    log.blocks[log.block_count].pc = log.paused_at
    log.blocks[log.block_count].first_access = log.access_count
    for number in range(log.blocks_expanded, log.block_count):
        log.blocks_expanded = number
        block, following = log.blocks[number], log.blocks[number + 1]
        first = (np.int64(block.pc) - text_start) // SHORTEST_INSTRUCTION
        last = first + np.int64(block.size) // SHORTEST_INSTRUCTION
        if first < 0 or last > len(sites):
            return INCONSISTENT

        unexplained = np.int64(following.first_access) - np.int64(block.first_access)
        position = first
        while position < last:
            site = sites[position]
            if site.size == 0:
                return UNDECODED
            unexplained -= site.accesses
            position += site.size // SHORTEST_INSTRUCTION

        access, count, position = np.int64(block.first_access), log.step_count, first
        while position < last:
            site, step = sites[position], steps[count]
            accesses = np.int64(site.accesses)
            if unexplained > 0:
                accesses += site.accesses_if_successful
                unexplained -= site.accesses_if_successful
            step.instruction = site.instruction
            step.address = log.accesses[access] if accesses else following.pc if site.transfers_control else 0
            access += accesses
            log.writes += site.writes
            count += 1
            position += site.size // SHORTEST_INSTRUCTION
        if unexplained:
            return INCONSISTENT
        log.step_count = count
    log.block_count = log.access_count = log.blocks_expanded = 0
    return EXPANDED
