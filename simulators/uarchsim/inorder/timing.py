"""How long things take, in cycles of a clock that is the same for every design."""

import numpy as np

from uarchsim.inorder.cacti import CACHE_FIGURES
from uarchsim.inorder.space import CACHES
from uarchsim.tracing.trace import Kind

CLOCK_MHZ = 733  # the baseline's caches just fit in a cycle, and so does every BTB
_REFILL_CYCLES = 3  # after a misprediction, beside the I-cache's latency
_MEMORY_CYCLES = 30
_BUS_BYTES_PER_CYCLE = 2

# By position in CACHES.
HIT_CYCLES = np.ceil(CACHE_FIGURES["access_ns"] * CLOCK_MHZ / 1000).astype(np.int64)
MISPREDICT_CYCLES = _REFILL_CYCLES + HIT_CYCLES
WRITEBACK_CYCLES = np.array([cache.block_bytes // _BUS_BYTES_PER_CYCLE for cache in CACHES])
MISS_CYCLES = _MEMORY_CYCLES + WRITEBACK_CYCLES
SLOWEST_HIT = int(HIT_CYCLES.max())

READS_MEMORY = (Kind.LOAD, Kind.ATOMIC)
WRITES_MEMORY = (Kind.STORE, Kind.ATOMIC)
FETCH_BYTES = 4  # a BTB is indexed by the pc in these units

_LOAD_CYCLES = 2  # beside the D-cache's latency
_RESULT_CYCLES = {
    Kind.MULTIPLY: 3,
    Kind.DIVIDE: 20,
    Kind.FP_ADD: 4,
    Kind.FP_MULTIPLY: 4,
    Kind.FP_MULTIPLY_ADD: 5,
    Kind.FP_DIVIDE: 20,
    Kind.FP_SQUARE_ROOT: 20,
    Kind.FP_OTHER: 2,
}
_ITERATIVE = (Kind.DIVIDE, Kind.FP_DIVIDE, Kind.FP_SQUARE_ROOT)


def result_cycles(kind: Kind, hit_cycles: int) -> int:
    """From an instruction's issue to that of one which uses its result."""
    return _LOAD_CYCLES + hit_cycles if kind in READS_MEMORY else _RESULT_CYCLES.get(kind, 1)


def issue_cycles(kind: Kind) -> int:
    """From an instruction's issue to that of the next: a division holds up the pipeline."""
    return _RESULT_CYCLES[kind] if kind in _ITERATIVE else 1
