"""A dataset without its windows, for the methods that read only each trace's totals."""

from dataclasses import replace

import numpy as np
import pandas as pd

from uarchlab.traces.dataset import KEYS, TOTALS, Dataset, trace_starts


def merge_windows(dataset: Dataset) -> Dataset:
    """Add up each trace's windows, a counter at a time so that the table is never copied.

    Neighbours stay apart where one lacks a counter that the other has, so no rate changes.
    """
    windows, names = dataset.counters, TOTALS + dataset.counter_names
    is_start = np.zeros(len(windows), dtype=bool)
    is_start[trace_starts(windows)] = True
    for name in names:
        is_start[1:] |= np.diff(windows[name].isna().to_numpy())
    starts = np.flatnonzero(is_start)
    sums = {name: np.add.reduceat(windows[name].to_numpy(np.float64, na_value=np.nan), starts) for name in names}
    keys = windows[KEYS].iloc[starts].reset_index(drop=True)
    return replace(dataset, counters=pd.concat([keys, pd.DataFrame(sums)], axis=1))
