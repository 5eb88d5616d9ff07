"""Designs that have different units and the same counts.

That is a run copied to the wrong place, a bug that was never switched on, or one that the workloads never meet.
It stops no training, which only gets a case that it cannot learn.
"""

import numpy as np
import pandas as pd

from uarchlab.support.errors import listing
from uarchlab.traces.dataset import BUG_FREE, Dataset
from uarchlab.validation.checks import Check

SAME_COUNTS = "same_counts"


def same_counts(dataset: Dataset, units: pd.Series) -> Check:
    """A check on the designs of `units`. Of a bug-free design and one with a bug, it is the second that fails."""
    hashes = pd.Series(dataset.design_hashes()).reindex(units.index)
    has_twins = (units.groupby(hashes).transform("nunique") > 1) & units.notna() & (units != BUG_FREE)

    def explain(row: int) -> str:
        twins = units[(hashes == hashes.iloc[row]) & (units != units.iloc[row])].dropna()
        twins = twins.sort_values(key=lambda names: names != BUG_FREE, kind="stable")
        named = listing((f"{design} (labelled {unit})" for design, unit in twins.items()), most=3)
        return f"is labelled {units.iloc[row]}, and has the same counts as {named}; did its bug take effect?"

    rule = "No design has the same counts as a design of another unit"
    return Check(SAME_COUNTS, rule, np.asarray(has_twins, dtype=int), explain)
