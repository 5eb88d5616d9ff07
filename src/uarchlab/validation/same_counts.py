"""Designs that have different units and the same counts.

That is a run copied to the wrong place, or a bug that was never switched on. But a real bug can also be masked, as a
broken prefetcher is on a core without one. Neither stops training, which only gets one case that it cannot learn.
"""

import numpy as np
import pandas as pd

from uarchlab.support.errors import listing
from uarchlab.traces.dataset import BUG_FREE, Dataset
from uarchlab.validation.checks import Check, Failure

SAME_COUNTS = "same_counts"


def same_counts(dataset: Dataset, labels: pd.DataFrame) -> tuple[Check, list[Failure]]:
    """A check on the designs of `labels`, and a warning for each masked bug.

    A bug is taken as masked if it leaves its own architecture's counts as they are, and its type shows elsewhere.
    """
    table = labels.assign(counts=pd.Series(dataset.design_hashes())).dropna(subset=["unit", "counts"])
    is_bug, has_twins = table["unit"] != BUG_FREE, table.groupby("counts")["unit"].transform("nunique") > 1
    effective = set(table["bug_type"][is_bug & ~has_twins].dropna())
    causes, masked = {}, []
    for _, group in table[has_twins].groupby("counts"):
        healthy = group["architecture"][group["unit"] == BUG_FREE].fillna("")
        for design, row in group[group["unit"] != BUG_FREE].fillna("").iterrows():
            twins = group["unit"][group["unit"] != row["unit"]].sort_values(key=lambda units: units != BUG_FREE)
            named = listing((f"{twin} (labelled {unit})" for twin, unit in twins.items()), most=3)
            cause = f"is labelled {row['unit']}, and has the same counts as {named}"
            if row["bug_type"] in effective and (healthy == row["architecture"]).any():
                masked.append(Failure(SAME_COUNTS, str(design), None, [], f"{cause}; its bug shows only on others"))
            else:
                causes[design] = f"{cause}; was its bug switched on, and are these its own runs?"
    check = Check(
        SAME_COUNTS,
        "No design has the same counts as a design of another unit, unless its type of bug shows on other designs",
        np.asarray(labels.index.isin(list(causes)), dtype=int),
        lambda row: causes[labels.index[row]],
    )
    return check, masked
