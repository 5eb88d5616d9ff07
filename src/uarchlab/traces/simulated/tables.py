"""The simulator's counts and designs as the ordinary dataset."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from uarchlab.traces.dataset import BUG_FREE, TRACE, Dataset
from uarchsim.architectures import Architecture
from uarchsim.bugs import Bug
from uarchsim.simulation import COUNTER_NAMES


def label(design: str, architecture: Architecture, bugs: Sequence[Bug]) -> dict[str, object]:
    """A row of the designs table. A design with several bugs has no one unit."""
    row = {"design": design, "architecture": architecture.architecture}
    if len(bugs) == 1:
        return {**row, "unit": bugs[0].unit, "bug_type": bugs[0].bug_type, "variation": bugs[0].variation}
    return {**row, "unit": None if bugs else BUG_FREE}


def to_dataset(
    traces: Mapping[tuple[str, str], np.ndarray],
    labels: Sequence[Mapping[str, object]],
    architectures: Sequence[Architecture],
) -> Dataset:
    """`traces` holds the windows of each design and workload."""
    lengths = [len(windows) for windows in traces.values()]
    keys = pd.DataFrame(list(traces), columns=TRACE).take(np.repeat(range(len(traces)), lengths))
    keys["window"] = keys.groupby(level=0).cumcount()
    counts = pd.DataFrame(np.concatenate(list(traces.values())), columns=COUNTER_NAMES, copy=False)
    return Dataset.build(
        pd.concat([keys.reset_index(drop=True), counts], axis=1),
        pd.DataFrame(labels),
        pd.DataFrame([architecture.model_dump() for architecture in architectures]),
    )
