"""Energy and area. The caches' and BTB's are CACTI's; the rest are assumptions, given in docs/embedded-core.md."""

import numpy as np

from uarchsim.inorder.cacti import BTB_FIGURES, CACHE_FIGURES
from uarchsim.inorder.events import Events
from uarchsim.inorder.space import CACHES, Numbers, Structures, structures
from uarchsim.inorder.timing import CLOCK_MHZ, READS_MEMORY, WRITES_MEMORY
from uarchsim.tracing.trace import CONTROL_TRANSFERS, Kind

_CORE_MM2 = 1.0
_CYCLE_PJ = 30  # the clock tree, and the core's leakage
_DECODE_PJ = 10
_REGISTER_READ_PJ = 2
_EXECUTE_PJ = dict.fromkeys(Kind, 4) | {
    Kind.MULTIPLY: 20,
    Kind.DIVIDE: 80,
    Kind.FP_ADD: 10,
    Kind.FP_MULTIPLY: 25,
    Kind.FP_MULTIPLY_ADD: 35,
    Kind.FP_DIVIDE: 200,
    Kind.FP_SQUARE_ROOT: 200,
}
_MEMORY_ACCESS_PJ = 1000
_MEMORY_BYTE_PJ = 40
_PORT_BYTES = 4  # what CACTI's read and write move
_PJ_PER_MW_CYCLE = 1000 / CLOCK_MHZ

_BLOCK_BYTES = np.array([cache.block_bytes for cache in CACHES])
_TRANSFER_PJ = _MEMORY_ACCESS_PJ + _MEMORY_BYTE_PJ * _BLOCK_BYTES
_MISS_PJ = _TRANSFER_PJ + CACHE_FIGURES["write_pj"] * (_BLOCK_BYTES // _PORT_BYTES)
_WRITEBACK_PJ = _TRANSFER_PJ + CACHE_FIGURES["read_pj"] * (_BLOCK_BYTES // _PORT_BYTES)


def _total(figure: str, designs: Structures) -> np.ndarray:
    caches = CACHE_FIGURES[figure]
    return caches[designs.icache] + caches[designs.dcache] + BTB_FIGURES[figure][designs.btb]


def area(numbers: Numbers = None) -> np.ndarray:
    """In mm², rounded so that a design fits a limit equal to its printed area."""
    return np.round(_CORE_MM2 + _total("area_mm2", structures(numbers)), 4)


def is_estimated(numbers: Numbers = None) -> np.ndarray:
    """Whether a design has a structure that CACTI found no layout for."""
    return _total("estimated", structures(numbers))


def energy(events: Events) -> np.ndarray:
    """In joules, with main memory's accesses but not its standby power."""
    icache, dcache, btb = events.designs
    core = (
        sum(events.count((kind,)) * picojoules for kind, picojoules in _EXECUTE_PJ.items())
        + events.register_reads * _REGISTER_READ_PJ
        + events.decoded * _DECODE_PJ
    )
    standing = events.cycles * (_CYCLE_PJ + _total("leakage_mw", events.designs) * _PJ_PER_MW_CYCLE)
    fetch = events.fetches * CACHE_FIGURES["read_pj"][icache] + events.icache_misses * _MISS_PJ[icache]
    data = (
        events.count(READS_MEMORY) * CACHE_FIGURES["read_pj"][dcache]
        + events.count(WRITES_MEMORY) * CACHE_FIGURES["write_pj"][dcache]
        + events.dcache_misses * _MISS_PJ[dcache]
        + events.writebacks * _WRITEBACK_PJ[dcache]
    )
    branches = (
        events.count(CONTROL_TRANSFERS) * BTB_FIGURES["read_pj"][btb]
        + events.mispredicts * BTB_FIGURES["write_pj"][btb]
    )
    return (core + standing + fetch + data + branches) * 1e-12
