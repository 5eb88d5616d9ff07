"""Turn an architecture and its bugs into the core's initial state."""

from collections.abc import Sequence

import numpy as np

from uarchsim.architectures import Architecture
from uarchsim.architectures.architecture import LINE_BYTES
from uarchsim.bugs import Bug
from uarchsim.bugs.triggers import arm, entries_left
from uarchsim.errors import SimulationError
from uarchsim.memory.counters import LEVEL_NAMES
from uarchsim.memory.state import set_up_memory
from uarchsim.outoforder.fetch import NO_LINE
from uarchsim.outoforder.instruction import ALU_POOL, FP_POOL, MEMORY_POOL, MULTIPLIER_POOL
from uarchsim.outoforder.ports import blank_page
from uarchsim.outoforder.state import Core
from uarchsim.records import allocate
from uarchsim.tracing.trace import FIRST_FP_REGISTER, Kind

_ARCHITECTURAL_REGISTERS = FIRST_FP_REGISTER  # in each file
_DECODE_QUEUE_GROUPS = 3  # gem5's skid buffer of two groups, and the group in flight


def new_core(architecture: Architecture, bugs: Sequence[Bug]) -> np.ndarray:
    """An array of one Core record, cold and at cycle zero."""
    cores = allocate(Core)
    cores[0]["fetch"]["line"] = NO_LINE
    configure(cores[0], architecture, bugs)
    return cores


def configure(core: np.void, architecture: Architecture, bugs: Sequence[Bug]) -> None:
    """Set the sizes, latencies and bugs of a bug-free core that has at most been warmed."""
    if architecture.prefetcher == "none" and (idle := [bug.name for bug in bugs if bug.unit == "prefetcher"]):
        raise SimulationError(f"bug {idle[0]}: {architecture.architecture} has no prefetcher")
    arm(core["bugs"], bugs)
    core["memory"]["bugs"] = core["bugs"]
    set_up_memory(core["memory"], architecture)
    _set_up_front_end(core, architecture)
    _set_up_window(core, architecture)
    _set_up_units(core, architecture)


def bytes_in_use(cores: np.ndarray, architecture: Architecture) -> np.ndarray:
    """A view of the record without its end, the ways that these caches lack, which are most of it."""
    lines = sum(getattr(architecture, f"{name}_kib") for name in LEVEL_NAMES) * 1024 // LINE_BYTES
    return cores.view(np.uint8)[: cores.itemsize - cores[0]["memory"]["ways"][lines:].nbytes]


def _set_up_front_end(core: np.void, architecture: Architecture) -> None:
    width = architecture.width
    for stage in ("fetch", "decode", "rename", "commit"):
        core[stage]["width"] = width
        core[stage]["slots"] = width
    core["fetch"]["depth"] = architecture.frontend_depth
    core["fetch"]["queue"]["entries"] = architecture.fetch_queue + (architecture.frontend_depth + 1) * width
    core["decode"]["queue"]["entries"] = _DECODE_QUEUE_GROUPS * width
    entries = entries_left(architecture.predictor_entries, core["bugs"]["branch"]["predictor_entries_lost"])
    core["directions"]["mask"] = (1 << (entries.bit_length() - 1)) - 1
    core["directions"]["is_bimode"] = architecture.predictor == "bimode"
    core["targets"]["buffer_mask"] = architecture.btb_entries - 1
    core["targets"]["return_entries"] = architecture.return_stack


def _set_up_window(core: np.void, architecture: Architecture) -> None:
    bugs = core["bugs"]
    core["rob"]["entries"] = entries_left(architecture.rob, bugs["rob"]["entries_lost"])
    core["commit"]["squash_width"] = architecture.squash_width
    core["issue_queue"]["entries"] = architecture.iq
    for file, registers in (("int_registers", architecture.int_regs), ("fp_registers", architecture.fp_regs)):
        renaming = registers - _ARCHITECTURAL_REGISTERS
        core[file]["entries"] = entries_left(renaming, bugs["registers"]["registers_lost"])
    lost = bugs["lsq"]["entries_lost"]
    for queue, kind, entries in (
        ("loads", Kind.LOAD, architecture.lq),
        ("stores", Kind.STORE, architecture.sq),
    ):
        core["lsq"][queue]["entries"] = entries_left(entries, lost) if lost["kinds"] >> kind & 1 else entries


def _set_up_units(core: np.void, architecture: Architecture) -> None:
    core["ports"]["width"] = architecture.width + architecture.extra_issue_width
    units = core["ports"]["pools"]["units"]
    units[ALU_POOL] = architecture.alus
    units[MULTIPLIER_POOL] = architecture.multipliers
    units[FP_POOL] = architecture.fp_units
    units[MEMORY_POOL] = architecture.mem_ports
    core["ports"]["calendar"][:] = core["ports"]["blank_page"] = blank_page(units, core["ports"]["width"])
    latency = core["latency"]
    latency[:] = 1
    latency[Kind.MULTIPLY] = architecture.mul_latency
    latency[Kind.DIVIDE] = architecture.div_latency
    latency[[Kind.FP_ADD, Kind.FP_OTHER]] = architecture.fp_latency
    latency[Kind.FP_MULTIPLY] = architecture.fp_latency + 1
    latency[Kind.FP_MULTIPLY_ADD] = architecture.fp_latency + 2
    latency[Kind.FP_DIVIDE] = architecture.fp_div_latency
    latency[Kind.FP_SQUARE_ROOT] = architecture.fp_sqrt_latency
