"""One set-associative, write-back cache with least-recently-used replacement."""

from uarchsim.bugs.triggers import Trigger, strikes
from uarchsim.kernels import kernel, rare_kernel, rarely, signed
from uarchsim.memory.state import L1I, Cache, Memory

ABSENT = -1

_LONGEST_FILL = 65535


@kernel
def set_start(cache: Cache, line: int) -> int:
    return signed(cache.first_way) + (line & signed(cache.set_mask)) * signed(cache.ways)


@kernel
def find(memory: Memory, level: int, line: int) -> int:
    """The index of the way that holds `line`, or ABSENT."""
    cache = memory.caches[level]
    start = set_start(cache, line)
    for index in range(start, start + signed(cache.ways)):
        if memory.ways[index].tag == line + 1:
            return index
    return ABSENT


@kernel
def _make_most_recent(memory: Memory, start: int, index: int) -> None:
    way = memory.ways[index]
    held = way.tag, way.fill_cycles, way.dirty, way.prefetched, way.arrives
    for place in range(index, start, -1):
        memory.ways[place] = memory.ways[place - 1]
    way = memory.ways[start]
    way.tag, way.fill_cycles, way.dirty, way.prefetched, way.arrives = held


@kernel
def _strikes_data(bug: Trigger, level: int) -> bool:
    """Replacement bugs spare the L1I, where they would speed up any loop that is too large for it."""
    return level != L1I and strikes(bug)


@kernel
def touch(memory: Memory, level: int, line: int, index: int) -> None:
    """Note a use of the line in way `index`."""
    start = set_start(memory.caches[level], line)
    if index != start and not _strikes_data(memory.bugs.replacement.age_not_updated, level):
        _make_most_recent(memory, start, index)


@kernel
def look_up(memory: Memory, level: int, line: int, cycle: int, writes: bool) -> int:
    """The cycle at which a hit has its data, or ABSENT for a miss."""
    cache = memory.caches[level]
    memory.counters.caches[level].accesses += 1
    way, ready = memory.ways[set_start(cache, line)], cycle + cache.latency
    if rarely((way.tag != line + 1) | (way.arrives > ready) | way.prefetched):
        return _look_further(memory, level, line, cycle, writes)
    if writes:
        way.dirty = True
    return ready


@rare_kernel
def _look_further(memory: Memory, level: int, line: int, cycle: int, writes: bool) -> int:
    """Anything but a plain hit on the most recent line of the set."""
    counters = memory.counters.caches[level]
    index = find(memory, level, line)
    if index == ABSENT:
        counters.misses += 1
        return ABSENT
    way = memory.ways[index]
    way.dirty |= writes
    ready = cycle + memory.caches[level].latency
    pending = way.arrives > ready
    if pending:
        counters.pending_hits += 1
        # Accesses come in program order, not time order: one that is ahead of the miss would have made it.
        way.arrives = min(way.arrives, cycle + signed(way.fill_cycles))
        ready = max(ready, way.arrives)
    if way.prefetched:
        way.prefetched = False
        memory.prefetcher.recently_useful += 1
        memory.counters.prefetch.useful += 1
        memory.counters.prefetch.late += pending
    touch(memory, level, line, index)
    return ready


@rare_kernel
def install(memory: Memory, level: int, line: int, asked: int, arrives: int) -> int:
    """Make a clean `line` the first of its set. Returns the dirty line that it replaces, or ABSENT."""
    cache, counters = memory.caches[level], memory.counters.caches[level]
    start = set_start(cache, line)
    index = start + signed(cache.ways) - 1
    if memory.ways[index].tag != 0 and _strikes_data(memory.bugs.replacement.evicts_most_recent, level):
        index = start
    _make_most_recent(memory, start, index)
    way = memory.ways[start]
    replaced = way.tag - 1 if way.dirty else ABSENT
    counters.evictions += way.tag != 0
    counters.writebacks += way.dirty
    memory.counters.prefetch.unused += way.prefetched
    way.tag = line + 1
    way.fill_cycles = min(arrives - asked, _LONGEST_FILL)
    way.dirty = False
    way.prefetched = False
    way.arrives = arrives
    return replaced


@kernel
def first_free_mshr(cache: Cache) -> int:
    """The MSHR that is free soonest."""
    first, soonest = 0, cache.mshr_free_at[0]
    for mshr in range(1, cache.mshr_count):
        free = cache.mshr_free_at[mshr]
        first = mshr if free < soonest else first
        soonest = min(soonest, free)
    return first
