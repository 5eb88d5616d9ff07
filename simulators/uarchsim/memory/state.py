"""The state of the memory system, and how an architecture sets it up."""

import math
from typing import Any

import numpy as np

from uarchsim.architectures.architecture import (
    LINE_BYTES,
    MAX_L1_KIB,
    MAX_L2_KIB,
    MAX_L3_KIB,
    MAX_MSHRS,
    Architecture,
)
from uarchsim.bugs.triggers import TRIGGERS, entries_left
from uarchsim.memory.counters import LEVEL_NAMES, MemoryCounters
from uarchsim.records import stored

L1I, L1D, L2, L3, DRAM = range(len(LEVEL_NAMES) + 1)
LINE_BITS = LINE_BYTES.bit_length() - 1
BUS_SLOTS = 1024
TRACKED_PAGES = 256
PATTERNS = 512
DELTAS = 4

_MAX_LINES = (2 * MAX_L1_KIB + MAX_L2_KIB + MAX_L3_KIB) * 1024 // LINE_BYTES


class Way:
    """A place for a line. A set's ways are kept in order, from the most to the least recently used."""

    tag: int = stored(np.int32)  # the line's number plus one, so that zero is empty
    fill_cycles: int = stored(np.uint16)  # how long its miss took
    dirty: bool = stored(np.bool_)
    prefetched: bool = stored(np.bool_)  # and not accessed since
    arrives: int


class Cache:
    first_way: int = stored(np.uint32)  # in Memory.ways
    set_mask: int = stored(np.uint32)
    ways: int = stored(np.uint8)
    latency: int
    below: int  # the next level
    bus_latency: int  # to that level and back
    mshr_count: int
    mshr_free_at: list[int] = stored(int, MAX_MSHRS)
    # The miss that is being worked out.
    mshr: int
    miss_seen: int
    miss_sent: int


class Dram:
    latency: int
    transfer_cycles: int
    booked: list[int] = stored(int, BUS_SLOTS)  # the number of each recent transfer slot in use


class Page:
    tag: int
    last_line: int
    signature: int


class Pattern:
    """The deltas that followed a signature, and how often."""

    total: int = stored(np.int16)
    deltas: list[int] = stored(np.int16, DELTAS)
    counts: list[int] = stored(np.int16, DELTAS)


class Prefetcher:
    enabled: int
    recently_issued: int
    recently_useful: int
    pages: list[Page] = stored(Page, TRACKED_PAGES)
    patterns: list[Pattern] = stored(Pattern, PATTERNS)


class Memory:
    counters: MemoryCounters
    bugs: Any = stored(TRIGGERS)
    caches: list[Cache] = stored(Cache, len(LEVEL_NAMES))
    dram: Dram
    prefetcher: Prefetcher
    ways: list[Way] = stored(Way, _MAX_LINES)  # last, here and in Core: checkpoints leave out the unused ones


def set_up_memory(memory: np.void, architecture: Architecture) -> None:
    """Size a Memory record whose bugs are armed."""
    bugs = memory["bugs"]["memory"]
    last_level = L3 if architecture.l3_kib else L2
    first_way = 0
    for level, name in enumerate(LEVEL_NAMES[: last_level + 1]):
        cache = memory["caches"][level]
        ways = getattr(architecture, f"{name}_ways")
        lines = getattr(architecture, f"{name}_kib") * 1024 // LINE_BYTES
        cache["first_way"] = first_way
        cache["set_mask"] = lines // ways - 1
        cache["ways"] = entries_left(ways, bugs["l1d_capacity_lost"]) if level == L1D else ways
        cache["latency"] = getattr(architecture, f"{name}_latency")
        cache["mshr_count"] = 1 if level == L1I else getattr(architecture, f"{name}_mshrs")
        cache["below"] = max(level + 1, L2)
        cache["bus_latency"] = architecture.cache_bus_latency
        first_way += lines
    memory["caches"][L2]["latency"] += bugs["l2_latency"]["cycles"]
    memory["caches"][last_level]["below"] = DRAM
    memory["caches"][last_level]["bus_latency"] = architecture.memory_bus_latency
    transfer_ns = LINE_BYTES / (architecture.memory_gib_per_s * 2**30) * 1e9
    memory["dram"]["latency"] = round(architecture.memory_latency_ns * architecture.clock_ghz)
    memory["dram"]["transfer_cycles"] = math.ceil(transfer_ns * architecture.clock_ghz)
    memory["prefetcher"]["enabled"] = architecture.prefetcher == "spp"
