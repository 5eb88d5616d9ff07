"""What ChampSim's mean miss latency is a mean over, which its versions disagree on."""

from collections.abc import Callable

import numpy as np

Counts = float | np.ndarray


def demand_fills(cache: str, count: Callable[[str], Counts]) -> Counts:
    """What the latency is divided by since November 2024, when the merges were first printed.

    `count` gives the cache's counters, by names such as `total.misses`. ChampSim prints no count of fills. A miss
    that merges has none of its own, unless it takes over a prefetch's. Below the first level that is the usual merge,
    since the caches above have merged the demands already. Where there is a mean, there was at least one fill.
    """
    prefetch_fills = count("prefetch.misses") - count("prefetch.merges")
    fills = count("total.misses") - count("total.merges") - prefetch_fills
    if cache.startswith(("l2", "l3", "llc")):
        fills = fills + np.minimum(count("total.merges") - count("prefetch.merges"), prefetch_fills)
    return np.maximum(fills, 1)
