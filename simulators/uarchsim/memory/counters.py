"""What the memory system counts."""

from collections.abc import Iterator

from uarchsim.counters import Counter, cycles, describe, entry_cycles, events
from uarchsim.records import stored

LEVEL_NAMES = ("l1i", "l1d", "l2", "l3")
# Nothing writes to the L1I, and fetch waits for each of its misses, so these stay zero and are not reported.
NEVER_COUNTED = ("l1i.pending_hits", "l1i.writebacks", "l1i.mshr_full_events", "l1i.mshr_wait_cycles")


class CacheCounters:
    accesses: int = events("Reads and writes that reached the {group}, prefetches into it apart")
    misses: int = events("Accesses whose line was neither in the {group} nor on its way")
    pending_hits: int = events("Accesses that waited for a line already on its way to the {group}")
    evictions: int = events("Lines replaced in the {group}")
    writebacks: int = events("Dirty lines among those replaced in the {group}")
    mshr_occupancy: int = entry_cycles("Time that the {group}'s MSHRs were held")
    mshr_full_events: int = events("Misses that found no free MSHR in the {group}")
    mshr_wait_cycles: int = entry_cycles("Time that misses waited for an MSHR of the {group}")


class PrefetchCounters:
    lookahead_steps: int = events("Signatures followed along predicted paths")
    issued: int = events("Prefetches sent below the L2")
    redundant: int = events("Predicted lines that the L2 already had")
    dropped: int = events("Predicted lines given up because the MSHRs were busy")
    useful: int = events("Prefetched lines that were then accessed")
    late: int = events("Useful prefetches that were accessed before they arrived")
    unused: int = events("Prefetched lines replaced without an access")


class DramCounters:
    reads: int = events("Lines read from memory")
    writes: int = events("Lines written to memory")
    queue_cycles: int = entry_cycles("Time that reads waited for the memory bus")
    busy_cycles: int = cycles("Cycles in which the memory bus carried a line")


class MemoryCounters:
    caches: list[CacheCounters] = stored(CacheCounters, len(LEVEL_NAMES))
    prefetch: PrefetchCounters
    dram: DramCounters


def describe_memory_counters() -> Iterator[Counter]:
    """The counters in the order of MemoryCounters."""
    for level in LEVEL_NAMES:
        yield from describe(CacheCounters, level, "memory")
    yield from describe(PrefetchCounters, "prefetch", "memory")
    yield from describe(DramCounters, "dram", "memory")
