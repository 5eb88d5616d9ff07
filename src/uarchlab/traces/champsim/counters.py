"""The counters of a ChampSim run, named alike whichever version or format they come from."""

import math
import re
from collections import Counter, defaultdict

from uarchlab.traces.champsim.latency import demand_fills

_ACCESS_FIELDS = {"access": "accesses", "hit": "hits", "miss": "misses", "mshr_merge": "merges", "miss_merge": "merges"}
PREFETCH_FIELDS = ("requested", "issued", "useful", "useless", "late", "dropped", "filled")
QUEUES = ("RQ", "WQ", "PQ")
# A miss takes several cycles, and a mean below this one would need some hundred merges for each fill.
_LEAST_MEAN_LATENCY = 0.1


class Window:
    """Adds up the cores, their caches and the memory channels."""

    def __init__(self) -> None:
        self.counts: dict[str, int] = defaultdict(int)
        self._seen: set[tuple[str, str, str]] = set()
        self._since_latency: dict[str, Counter[str]] = defaultdict(Counter)
        self._latencies: list[tuple[str, float, Counter[str]]] = []
        self._reads_since_congestion = 0.0

    def add(self, name: str, count: float) -> None:
        self.counts[name] += round(count)

    def add_total_of(self, name: str, mean: float | None, events: float) -> None:
        """A mean can be neither added over cores nor compared per cycle; the total behind it can."""
        self.add(name, mean * events if mean and math.isfinite(mean) else 0)

    def add_accesses(self, cache: str, kind: str, counts: dict[str, float]) -> None:
        kind = re.sub("^writeback$", "write", "_".join(kind.lower().split()))
        for field, count in counts.items():
            if name := _ACCESS_FIELDS.get(field.lower()):
                self.add(f"{cache_name(cache)}.{kind}.{name}", count)
                self._since_latency[cache][f"{kind}.{name}"] += round(count)

    def add_once(self, core: str, cache: str, name: str, count: float) -> None:
        """A count of a cache's prefetches or queues, which ChampSim does not keep by core."""
        if self._is_first(core, cache, name):
            self.add(f"{cache_name(cache)}.{name.lower()}", count)

    def add_miss_latency(self, core: str, cache: str, mean: float | None) -> None:
        """`mean` is of the accesses that were added since the cache's last one."""
        name, counts = cache_name(cache), self._since_latency.pop(cache, Counter())
        self.add(f"{name}.miss_cycles", 0)
        if mean is not None and math.isfinite(mean) and self._is_first(core, cache, "latency"):
            fills = demand_fills(name, counts.__getitem__) if "total.merges" in counts else counts["total.misses"]
            self.add(f"{name}.miss_cycles", mean * float(fills))
            self._latencies.append((name, mean, counts))

    def add_idle_cache(self, cache: str) -> None:
        """Zeros for every counter that the other caches have."""
        others = {name.removesuffix(".miss_cycles") for name in self.counts if name.endswith(".miss_cycles")}
        for other, _, counter in [name.partition(".") for name in self.counts]:
            if other in others:
                self.add(f"{cache}.{counter}", 0)

    def add_mispredictions(self, count: float, mean_rob_occupancy: float | None) -> None:
        self.add("branch.mispredictions", count)
        self.add_total_of("branch.rob_entries_at_mispredictions", mean_rob_occupancy, count)

    def add_branches(self, kind: str, field: str, count: float) -> None:
        self.add(f"branch.{kind.lower().removeprefix('branch_')}.{field}", count)

    def add_memory(self, queue: str, field: str, count: float) -> None:
        """`queue` is RQ or WQ."""
        name = {"ROW_BUFFER_HIT": "row_hits", "ROW_BUFFER_MISS": "row_misses", "FULL": "queue_full"}[field]
        self.add(f"dram.{'read' if queue == 'RQ' else 'write'}.{name}", count)
        self._reads_since_congestion += count if queue == "RQ" else 0

    def add_bus_congestion(self, mean: float | None) -> None:
        """Most versions do not print what this is a mean over. The reads weight it, so that channels can be added."""
        self.add_total_of("dram.bus.congestion_times_reads", mean, self._reads_since_congestion)
        self._reads_since_congestion = 0

    def undo_division_by_hits(self) -> None:
        """From May to August 2023, and so in release 2023-08, the mean miss latency was divided by the hits.

        Nothing in the layout tells, but a cache that nearly always hits then has an impossibly low mean.
        """
        if any(
            cache.endswith(("tlb", "l1i")) and mean < _LEAST_MEAN_LATENCY and "total.merges" not in counts
            for cache, mean, counts in self._latencies
        ):
            for cache, mean, counts in self._latencies:
                self.add_total_of(f"{cache}.miss_cycles", mean, counts["total.hits"] - counts["total.misses"])

    def _is_first(self, core: str, cache: str, topic: str) -> bool:
        """Apart from its accesses, a shared cache's figures are those of all cores, and are printed again for each."""
        key = ("" if cache == "LLC" or cache.startswith("cpu") else core, cache, topic)
        is_first = key not in self._seen
        self._seen.add(key)
        return is_first


def cache_name(cache: str) -> str:
    return re.sub(r"^cpu\d+_", "", cache.lower())
