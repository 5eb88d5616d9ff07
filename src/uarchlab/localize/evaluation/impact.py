"""A bug's impact: its loss of IPC against the bug-free design, averaged over the workloads."""

import pandas as pd

from uarchlab.localize.declarations import usual_references
from uarchlab.traces.dataset import TOTALS, TRACE, Dataset


def impacts(dataset: Dataset) -> pd.Series:
    """By design; NaN for one with neither a `reference` nor a bug-free design of its architecture."""
    totals = dataset.counters.groupby(TRACE)[TOTALS].sum()
    ipc = (totals["instructions"] / totals["cycles"]).unstack()
    return (1 - ipc.reindex(dataset.labels.index) / ipc.reindex(usual_references(dataset)).to_numpy()).mean(axis=1)
