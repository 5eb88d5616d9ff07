"""Format 1 took ChampSim's mean miss latency times all misses, also where it is a mean over the demand fills."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from uarchlab.traces.champsim.latency import demand_fills

_NEEDED = ("total.misses", "total.merges", "prefetch.misses", "prefetch.merges")


def from_format_1(counters: pd.DataFrame) -> pd.DataFrame:
    """With `miss_cycles` as it is read now. A table of another tool, or of an older ChampSim, stays as it is."""
    return counters.assign(**{name: (counters[name] / excess).round() for name, excess in _excesses(counters)})


def to_format_1(counters: pd.DataFrame) -> pd.DataFrame:
    """The inverse, for a model that was trained on format 1."""
    return counters.assign(**{name: (counters[name] * excess).round() for name, excess in _excesses(counters)})


def _excesses(counters: pd.DataFrame) -> Iterator[tuple[str, np.ndarray]]:
    """For each cache's `miss_cycles`, how many times too high format 1 has it in each row."""
    for name in counters.filter(regex=r"\.miss_cycles$").columns:
        cache = name.removesuffix(".miss_cycles")
        if all(f"{cache}.{field}" in counters for field in _NEEDED):
            counts = {field: counters[f"{cache}.{field}"].to_numpy(float, na_value=np.nan) for field in _NEEDED}
            excess = counts["total.misses"] / demand_fills(cache, counts.__getitem__)
            yield name, np.where(excess > 0, excess, 1)
