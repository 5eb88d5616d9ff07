"""The memory system as the core sees it: each access returns the cycle at which it is done."""

from uarchsim.bugs.triggers import Trigger, delay
from uarchsim.kernels import kernel, rare_kernel, signed, spliced_kernel
from uarchsim.memory.cache import ABSENT, look_up, set_start
from uarchsim.memory.misses import fill
from uarchsim.memory.prefetcher import prefetch
from uarchsim.memory.state import L1D, L1I, LINE_BITS, Memory


@spliced_kernel
def read_instructions(memory: Memory, line: int, cycle: int) -> int:
    ready = look_up(memory, signed(L1I), line, cycle, False)
    return ready if ready != ABSENT else fill(memory, signed(L1I), line, cycle)


@spliced_kernel
def read_data(memory: Memory, address: int, cycle: int) -> int:
    after_misses, in_burst = memory.bugs.other.l1d_read_delay, memory.bugs.other.miss_burst_delay
    cycle += after_misses.owed + (in_burst.cycles if cycle < in_burst.active_until else 0)
    after_misses.owed = 0
    ready = look_up(memory, signed(L1D), address >> LINE_BITS, cycle, False)
    if ready != ABSENT:
        return ready
    after_misses.owed = delay(after_misses)
    return _miss_data(memory, address >> LINE_BITS, cycle)


@spliced_kernel
def write_data(memory: Memory, address: int, cycle: int) -> int:
    line = address >> LINE_BITS
    ready = look_up(memory, signed(L1D), line, cycle, True)
    if ready == ABSENT:
        ready = _miss_data(memory, line, cycle)
        memory.ways[set_start(memory.caches[L1D], line)].dirty = True
    return ready


@rare_kernel
def _miss_data(memory: Memory, line: int, cycle: int) -> int:
    _watch_for_burst(memory.bugs.other.miss_burst_delay, cycle)
    arrives = fill(memory, signed(L1D), line, cycle)
    if memory.prefetcher.enabled:
        cache = memory.caches[L1D]
        prefetch(memory, line, cache.miss_sent + cache.latency + cache.bus_latency)
    return arrives


@kernel
def _watch_for_burst(bug: Trigger, cycle: int) -> None:
    if cycle >= bug.span_ends:
        bug.span_ends, bug.chances = cycle + bug.span, 0
    bug.chances += 1
    if bug.chances > bug.misses:
        bug.active_until = cycle + bug.span
