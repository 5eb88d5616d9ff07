"""The instruction trace: what a timing model needs to know of a program's run."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np


class Kind(IntEnum):
    """What an instruction asks of the core."""

    ALU = 0
    MULTIPLY = 1
    DIVIDE = 2
    FP_ADD = 3
    FP_MULTIPLY = 4
    FP_MULTIPLY_ADD = 5
    FP_DIVIDE = 6
    FP_SQUARE_ROOT = 7
    FP_OTHER = 8  # comparisons, conversions and moves
    LOAD = 9
    STORE = 10
    ATOMIC = 11
    BRANCH = 12
    JUMP = 13
    INDIRECT_JUMP = 14
    CALL = 15
    INDIRECT_CALL = 16
    RETURN = 17
    SYSTEM = 18  # system calls, fences and control registers


CONTROL_TRANSFERS = (Kind.BRANCH, Kind.JUMP, Kind.INDIRECT_JUMP, Kind.CALL, Kind.INDIRECT_CALL, Kind.RETURN)

# Registers 1-31 are x1-x31 and 32-63 are f0-f31. x0 carries no dependence, so it stands for "none".
NO_REGISTER = 0
FIRST_FP_REGISTER = 32
REGISTERS = 64

INSTRUCTION = np.dtype(
    [
        ("pc", np.uint32),
        ("size", np.uint8),
        ("kind", np.uint8),
        ("access_bytes", np.uint8),
        ("destination", np.uint8),
        ("source1", np.uint8),  # the base register of a memory access
        ("source2", np.uint8),  # the data of a store
        ("source3", np.uint8),
    ],
    align=True,
)

# `address` is the data address of a memory access, and the next pc of a branch, jump, call or return.
STEP = np.dtype([("instruction", np.uint32), ("address", np.uint32)])


@dataclass(frozen=True)
class Trace:
    """A stretch of a run: `steps` (STEP) in program order, each an index into `code` (INSTRUCTION)."""

    code: np.ndarray
    steps: np.ndarray


@dataclass(frozen=True)
class Workload:
    """A SimPoint: `warm_up` steps of `trace` that only warm the core, then the steps to measure."""

    name: str
    trace: Trace
    warm_up: int
    weight: float
