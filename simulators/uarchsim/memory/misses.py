"""A miss's way down the levels to its data, and a dirty line's way down to memory."""

from uarchsim.bugs.triggers import delay
from uarchsim.kernels import kernel, rare_kernel, spliced_kernel
from uarchsim.memory.cache import ABSENT, find, first_free_mshr, install, look_up, set_start, touch
from uarchsim.memory.state import BUS_SLOTS, DRAM, L2, Memory


@kernel
def _book_bus(memory: Memory, cycle: int) -> int:
    """Take the first free transfer slot from `cycle` on; returns when the transfer starts."""
    dram = memory.dram
    slot = cycle // dram.transfer_cycles
    while dram.booked[slot % BUS_SLOTS] == slot + 1:
        slot += 1
    dram.booked[slot % BUS_SLOTS] = slot + 1
    memory.counters.dram.busy_cycles += dram.transfer_cycles
    return max(cycle, slot * dram.transfer_cycles)


@kernel
def _read_dram(memory: Memory, cycle: int) -> int:
    starts = _book_bus(memory, cycle)
    memory.counters.dram.reads += 1
    memory.counters.dram.queue_cycles += starts - cycle
    return starts + memory.dram.latency


@kernel
def _read_cache(memory: Memory, level: int, line: int, cycle: int) -> tuple[int, int]:
    """Read the L2 or L3. Returns the cycle at which the read starts, and its data's cycle or ABSENT."""
    bug = memory.bugs.other.l2_read_delay
    if level == L2:
        cycle, bug.owed = cycle + bug.owed, 0
    ready = look_up(memory, level, line, cycle, False)
    if level == L2 and ready == ABSENT:
        bug.owed = delay(bug)
    return cycle, ready


@kernel
def _send_miss(memory: Memory, level: int, cycle: int) -> int:
    """Wait for an MSHR; returns when the request reaches the level below."""
    cache, counters = memory.caches[level], memory.counters.caches[level]
    cache.mshr = first_free_mshr(cache)
    waits = max(0, cache.mshr_free_at[cache.mshr] - cycle)
    counters.mshr_full_events += waits > 0
    counters.mshr_wait_cycles += waits
    cache.miss_seen, cache.miss_sent = cycle, cycle + waits
    return cache.miss_sent + cache.latency + cache.bus_latency


@spliced_kernel
def _write_back(memory: Memory, level: int, line: int, cycle: int) -> None:
    """Put a dirty line into `level`, and so on for each dirty line that it pushes out."""
    while line != ABSENT and level != DRAM:
        index, replaced = find(memory, level, line), ABSENT
        if index == ABSENT:
            replaced = install(memory, level, line, cycle, cycle)
            index = set_start(memory.caches[level], line)
        memory.ways[index].dirty = True
        touch(memory, level, line, index)
        level, line = memory.caches[level].below, replaced
    if line != ABSENT:
        _book_bus(memory, cycle)
        memory.counters.dram.writes += 1


@rare_kernel
def fill(memory: Memory, first_level: int, line: int, cycle: int) -> int:
    """Fill a line that `first_level` lacks into each level that lacks it; returns when it arrives."""
    source, arrives = first_level, ABSENT
    while arrives == ABSENT:
        cycle = _send_miss(memory, source, cycle)
        source = memory.caches[source].below
        if source == DRAM:
            arrives = _read_dram(memory, cycle)
        else:
            cycle, arrives = _read_cache(memory, source, line, cycle)
    level = first_level
    while level != source:
        cache = memory.caches[level]
        cache.mshr_free_at[cache.mshr] = arrives
        memory.counters.caches[level].mshr_occupancy += arrives - cache.miss_sent
        replaced = install(memory, level, line, cache.miss_seen, arrives)
        _write_back(memory, cache.below, replaced, arrives)
        level = cache.below
    return arrives
