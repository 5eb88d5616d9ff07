"""The counters of a ChampSim run, named alike whichever version or format they come from."""

import math
import re
from collections import Counter

_ACCESS_FIELDS = {"access": "accesses", "hit": "hits", "miss": "misses", "mshr_merge": "merges", "miss_merge": "merges"}
PREFETCH_FIELDS = ("requested", "issued", "useful", "useless")


class Window:
    """Adds up the cores, their caches and the memory channels."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()

    def add(self, name: str, count: float) -> None:
        self.counts[name] += round(count)

    def add_total_of(self, name: str, mean: float | None, events: float) -> None:
        """A mean can be neither added over cores nor compared per cycle; the total behind it can."""
        self.add(name, mean * events if mean and math.isfinite(mean) else 0)

    def add_accesses(self, cache: str, kind: str, counts: dict[str, float]) -> None:
        kind = kind.lower().replace("writeback", "write")
        for field, count in counts.items():
            if name := _ACCESS_FIELDS.get(field.lower()):
                self.add(f"{cache_name(cache)}.{kind}.{name}", count)

    def add_prefetches(self, cache: str, field: str, count: float) -> None:
        self.add(f"{cache_name(cache)}.prefetch.{field}", count)

    def add_miss_latency(self, cache: str, mean: float | None, misses: float) -> None:
        self.add_total_of(f"{cache_name(cache)}.miss_cycles", mean, misses)

    def add_mispredictions(self, count: float, mean_rob_occupancy: float | None) -> None:
        self.add("branch.mispredictions", count)
        self.add_total_of("branch.rob_entries_at_mispredictions", mean_rob_occupancy, count)

    def add_branches(self, kind: str, field: str, count: float) -> None:
        self.add(f"branch.{kind.lower().removeprefix('branch_')}.{field}", count)

    def add_memory(self, queue: str, field: str, count: float) -> None:
        """`queue` is RQ or WQ."""
        name = {"ROW_BUFFER_HIT": "row_hits", "ROW_BUFFER_MISS": "row_misses", "FULL": "queue_full"}[field]
        self.add(f"dram.{'read' if queue == 'RQ' else 'write'}.{name}", count)


def cache_name(cache: str) -> str:
    return re.sub(r"^cpu\d+_", "", cache.lower())
