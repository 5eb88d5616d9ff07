"""One design, simulated an instruction at a time in plain Python: the definition that the evaluator must equal."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from uarchsim.inorder import timing
from uarchsim.inorder.events import Events
from uarchsim.inorder.space import BtbShape, CacheShape, shapes, structures
from uarchsim.tracing.trace import CONTROL_TRANSFERS, NO_REGISTER, Kind, Trace

_WEAKLY_TAKEN, _STRONGLY_TAKEN = 2, 3


class _Cache:
    """LRU, write-back and write-allocate. An access belongs to the block of its first byte."""

    def __init__(self, shape: CacheShape, position: np.ndarray) -> None:
        self._shape = shape
        self._miss_cycles = int(timing.MISS_CYCLES[position])
        self._writeback_cycles = int(timing.WRITEBACK_CYCLES[position])
        self._sets: dict[int, dict[int, bool]] = defaultdict(dict)  # whether each block is dirty, oldest first
        self.misses = self.writebacks = 0

    def access(self, address: int, writes: bool) -> int:
        """The cycles that the core waits."""
        block = address // self._shape.block_bytes
        blocks, wait = self._sets[block % self._shape.sets], 0
        if block not in blocks:
            self.misses += 1
            wait = self._miss_cycles
            if len(blocks) == self._shape.ways:
                wait += self._evict(blocks)
        blocks[block] = blocks.pop(block, False) or writes
        return wait

    def flush(self) -> int:
        return sum(self._evict(blocks) for blocks in self._sets.values() for _ in range(len(blocks)))

    def _evict(self, blocks: dict[int, bool]) -> int:
        dirty = blocks.pop(next(iter(blocks)))
        self.writebacks += dirty
        return dirty * self._writeback_cycles


@dataclass
class _Entry:
    target: int
    counter: int = _WEAKLY_TAKEN


class _Btb:
    """LRU. A branch enters when it is taken; one that is absent is predicted not taken."""

    def __init__(self, shape: BtbShape) -> None:
        self._shape = shape
        self._sets: dict[int, dict[int, _Entry]] = defaultdict(dict)

    def mispredicts(self, pc: int, fall_through: int, target: int) -> bool:
        entries, taken = self._sets[pc // timing.FETCH_BYTES % self._shape.sets], target != fall_through
        entry = entries.pop(pc, None)
        predicted = entry.target if entry and entry.counter >= _WEAKLY_TAKEN else fall_through
        if entry and taken:
            entries[pc] = _Entry(target, min(entry.counter + 1, _STRONGLY_TAKEN))
        elif entry:
            entries[pc] = _Entry(entry.target, max(entry.counter - 1, 0))
        elif taken:
            if len(entries) == self._shape.ways:
                del entries[next(iter(entries))]
            entries[pc] = _Entry(target)
        return predicted != target


def simulate(trace: Trace, design: int) -> Events:
    """Run `trace` from empty structures, and write the dirty blocks back at its end."""
    positions, (icache_shape, dcache_shape, btb_shape) = structures(design), shapes(design)
    icache, dcache = _Cache(icache_shape, positions.icache), _Cache(dcache_shape, positions.dcache)
    btb, hit_cycles = _Btb(btb_shape), int(timing.HIT_CYCLES[positions.dcache])
    kinds, ready = np.zeros(len(Kind), np.int64), defaultdict[int, int](int)
    running = frozen = register_reads = mispredicts = 0  # no result comes nearer while the pipeline is frozen
    code = trace.code.tolist()
    for instruction, address in trace.steps.tolist():
        pc, size, kind, _, destination, *sources = code[instruction]
        sources = [source for source in sources if source != NO_REGISTER]
        kinds[kind] += 1
        register_reads += len(sources)
        frozen += icache.access(pc, writes=False)
        issued = max([running, *(ready[source] for source in sources)])
        ready[destination] = issued + timing.result_cycles(kind, hit_cycles)
        running = issued + timing.issue_cycles(kind)
        if kind in timing.READS_MEMORY + timing.WRITES_MEMORY:
            frozen += dcache.access(address, kind in timing.WRITES_MEMORY)
        if kind in CONTROL_TRANSFERS and btb.mispredicts(pc, pc + size, address):
            mispredicts += 1
            frozen += int(timing.MISPREDICT_CYCLES[positions.icache])
    frozen += dcache.flush()
    counts = (running + frozen, icache.misses, dcache.misses, dcache.writebacks, mispredicts)
    return Events(positions, kinds, register_reads, *map(np.array, counts))
