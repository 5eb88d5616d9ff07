"""The one rule that turns gem5's stat names into counter names, for raw files and tables alike.

Counters are named as in a single-core classic configuration (`system.cpu.*`, `system.l2.*`). Stats that
come to the same name, such as those of several cores, are added up.
"""

import re
from collections.abc import Iterable
from functools import cache

import numpy as np
import pandas as pd

from uarchlab.traces.dataset import counts

_ROOT = re.compile(r"(?:system|board|testsys)\.")
_RULES = [
    (r"(?:\w*[cC]luster\d*\.)?(?:switch_)?cpus?(?:_?\d+)?\.", "cpu."),
    (r"processor\.\w+\.core\.", "cpu."),
    (r"cache_hierarchy\.l1[-_]?([di])[-_]?caches?[-_]?\d*\.", r"cpu.\1cache."),
    (r"(?:cache_hierarchy\.|cpu\.)?l([23])[-_]?(?:caches?[-_]?\d*)?\.", r"l\1."),
    (r"cache_hierarchy\.ruby_system\.", "ruby."),
    (r"ruby\.(l\d|dir|dma)_(?:cntrl|controllers?)\d*\.", r"ruby.\1_cntrl."),
]
_COMPONENTS = [(re.compile(f"^{pattern}"), replacement) for pattern, replacement in _RULES]
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")

# Rates, means and levels can be neither summed over windows nor differenced between dumps.
_NOT_COUNTS = {
    *("rate", "ratio", "pct", "percent", "fraction", "ipc", "cpi", "bw", "bandwidth", "util", "utilization"),
    *("avg", "average", "min", "max", "accuracy", "coverage", "energy", "power", "voltage", "clock"),
    *("occ", "occupancies"),
}
_SUMMARIES = re.compile(r"g?mean|stdev|m(?:in|ax)_(?:value|bucket)|bucket_size|[-\d.e+]+-[-\d.e+]+")
_LEVELS = re.compile(
    r"\.tags\.(?!(?:tag|data)_?[aA]ccesses)|\.wb_?[fF]anout|[iI]dleFraction|\.num_?(?:[iI]dle|[bB]usy)_?[cC]ycles"
    r"|\.pwrStateClkGateDist|\.ticksClkGated"
)


def is_stat(name: str) -> bool:
    """Whether `name` is a stat of a simulated gem5 system."""
    return _ROOT.match(name) is not None


@cache
def counter_name(stat: str) -> str | None:
    """The counter that `stat` adds to, or None if it does not count events or cycles."""
    path, _, bucket = stat.partition("::")
    words = {word.lower() for word in _WORD.findall(path.rpartition(".")[2])}
    is_rate = bool(words & _NOT_COUNTS) and "dist" not in words
    if "." not in path or is_rate or _SUMMARIES.fullmatch(bucket) or _LEVELS.search(path):
        return None
    name = stat.partition(".")[2]
    for pattern, replacement in _COMPONENTS:
        name = pattern.sub(replacement, name)
    return f"system.{name}"


def rename_stats(table: pd.DataFrame, stats: Iterable[str]) -> pd.DataFrame:
    """Replace the columns `stats` of `table` by their counters."""
    targets = {stat: counter_name(stat) for stat in stats}
    if all(stat == target for stat, target in targets.items()):
        return table
    kept = table.drop(columns=list(targets))
    counted = sorted((target, stat) for stat, target in targets.items() if target)
    if not counted:
        return kept
    names, starts = np.unique([target for target, _ in counted], return_index=True)
    sums = np.add.reduceat(counts(table, [stat for _, stat in counted]), starts, axis=1)
    return pd.concat([kept, pd.DataFrame(sums, table.index, names.tolist(), copy=False)], axis=1)
