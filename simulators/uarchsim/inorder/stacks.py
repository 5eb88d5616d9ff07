"""Misses and write-backs of all 120 caches at once, from LRU stack distances (Mattson et al.).

Caches with the same block and number of sets share a stack for each set: an access misses in those
whose ways do not reach its depth. Two exact filters keep most accesses away from most stacks.
"""

import numpy as np

from uarchsim.inorder.lanes import find, push_down
from uarchsim.inorder.space import BLOCK_BYTES, CACHE_KIB, CACHE_WAYS, CACHES
from uarchsim.kernels import entry_point, signed, spliced_kernel, unsigned
from uarchsim.records import allocate

# An access is a number whose lowest bit says that it writes. The others are an address, or a block's number.
WRITE = 1
WORD_BYTES = min(BLOCK_BYTES)  # accesses arrive as numbers of blocks of this size

# A depth's rank is how many of CACHE_WAYS miss at it. A stack entry holds a tag, and below it the highest
# rank since the block was last written: that many associativities hold the block clean.
_RANKS = np.searchsorted(CACHE_WAYS, np.arange(max(CACHE_WAYS) + 1), side="right")
_RANK_BITS = len(CACHE_WAYS).bit_length()
_RANK_MASK = (1 << _RANK_BITS) - 1
_TALLY = np.dtype([("accesses", np.int64), ("writes", np.int64)])
_SLOT = np.dtype([("block", np.int32), ("first", np.int32), ("last", np.int32)], align=True)
_DROPPED = -1
_NARROWEST = 8


@entry_point
def _thin(accesses: np.ndarray, shift: int, slots: np.ndarray, kept: np.ndarray) -> int:
    """Turn words into blocks, and keep only each block's first and last access in an epoch; return their count.

    An epoch's blocks fit a direct-mapped cache of the smallest size, so no cache evicts one of them within it.
    The first accesses then give the misses and carry the writes, and the last give the LRU order.
    """
    slots["first"][:] = _DROPPED
    epoch = count = 0
    for access in accesses:
        block, write = signed(access) >> 1 >> shift, access & WRITE
        slot = slots[unsigned(block & (len(slots) - 1))]
        if slot.first >= epoch and slot.block == block:
            kept[unsigned(slot.first)] |= write
            if slot.last == count - 1:
                continue
            if slot.last != slot.first:
                kept[unsigned(slot.last)] = _DROPPED
            write = 0
        else:
            if slot.first >= epoch:
                epoch = count
            slot.block, slot.first = block, count
        slot.last = count
        kept[unsigned(count)] = block << 1 | write
        count += 1
    remaining = 0
    for position in range(count):
        kept[unsigned(remaining)] = access = kept[position]
        remaining += access != _DROPPED
    return remaining


@spliced_kernel
def _push_within(accesses: np.ndarray, stacks: np.ndarray, width: int, set_bits: int, tallies: np.ndarray) -> int:
    remaining = 0
    for access in accesses:
        block, write = signed(access) >> 1, access & WRITE
        tag = ((block >> set_bits) + 1) << _RANK_BITS  # an empty entry is zero
        top = (block & ((1 << set_bits) - 1)) * width
        depth = find(stacks, top, width, tag, ~_RANK_MASK)
        rank = _RANKS[depth]
        clean = max(rank, stacks[top + depth % width] & _RANK_MASK)
        push_down(stacks, top, width, depth, tag | clean * (WRITE - write))
        tallies[rank].accesses += 1
        tallies[clean].writes += write
        accesses[remaining] = access
        remaining += (depth | clean * write) != 0
    return remaining


@entry_point
def _push(accesses: np.ndarray, stacks: np.ndarray, set_bits: int, tallies: np.ndarray) -> int:
    """Tally the accesses by rank, move those that matter with more sets to the front, and return their count.

    A block on top of its stack is on top with twice the sets too (Puzak's trace stripping).
    """
    width = len(stacks) >> set_bits  # each call below has it as a constant
    if width == 8:
        return _push_within(accesses, stacks, 8, set_bits, tallies)
    if width == 16:
        return _push_within(accesses, stacks, 16, set_bits, tallies)
    if width == 32:
        return _push_within(accesses, stacks, 32, set_bits, tallies)
    return _push_within(accesses, stacks, 64, set_bits, tallies)


class AllCaches:
    """Write-back, write-allocate LRU caches of every shape, fed the same accesses."""

    def __init__(self) -> None:
        # Sorted, so that within a block size the sets double from one to the next, and the most ways come last.
        depths = {(block, sets): ways for block, sets, ways in sorted((c.block_bytes, c.sets, c.ways) for c in CACHES)}
        # Aligned, since a vector that straddles two of the host's cache lines is slow to store and load again.
        self._stacks = {
            (block, sets): allocate(np.uint32, sets * max(ways, _NARROWEST)) for (block, sets), ways in depths.items()
        }
        self._tallies = {group: np.zeros(len(CACHE_WAYS) + 1, _TALLY) for group in depths}

    def feed(self, accesses: np.ndarray) -> None:
        """`accesses` are int32: a word's number, shifted left, and WRITE."""
        kept = np.empty_like(accesses)
        for block_bytes in BLOCK_BYTES:
            slots = np.empty(min(CACHE_KIB) * 1024 // block_bytes, _SLOT)
            count = _thin(accesses, (block_bytes // WORD_BYTES).bit_length() - 1, slots, kept)
            for (block, sets), stacks in self._stacks.items():
                if block == block_bytes:
                    count = _push(kept[:count], stacks, sets.bit_length() - 1, self._tallies[block, sets])

    def misses(self) -> np.ndarray:
        """By position in CACHES."""
        return self._beyond_ways("accesses")

    def writebacks(self) -> np.ndarray:
        """Writes to a clean or absent block: each leads to one write-back, at the latest when the run ends."""
        return self._beyond_ways("writes")

    def _beyond_ways(self, field: str) -> np.ndarray:
        return np.array(
            [
                self._tallies[cache.block_bytes, cache.sets][field][CACHE_WAYS.index(cache.ways) + 1 :].sum()
                for cache in CACHES
            ]
        )
