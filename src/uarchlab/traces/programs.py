"""Whether runs ran the same program, told from what no microarchitecture changes: the committed instructions."""

import re
from collections.abc import Hashable, Sequence
from functools import cache

import numpy as np
import pandas as pd

from uarchlab.traces.reading import Reading
from uarchlab.traces.repeats import totals

_MIX = re.compile(
    r"committedInstType(_0)?::(?!total)|\.op_class(_0)?::(?!total)|commitStats0\.num(Load|Store|Fp)Insts$"
    r"|^((cpu_\w+/)?(branches|branch-instructions|L1-dcache-(loads|stores))/?(:\w+)?|loads|stores|l1d\.(write|rfo)\.accesses)$"
)


@cache
def _is_mix(counter: str) -> bool:
    return _MIX.search(counter) is not None


def instruction_mix(runs: Sequence[Reading]) -> pd.DataFrame:
    """A row for each run: the share of its instructions that are of each kind. No columns, if none were counted."""
    rows = []
    for run in runs:
        names = run.windows.columns.tolist()
        columns = [index for index, name in enumerate(names) if _is_mix(name)]
        shares = np.nansum(run.windows.to_numpy(dtype=float)[:, columns], axis=0) / max(totals(run)[0], 1)
        rows.append({names[index]: share for index, share in zip(columns, shares, strict=True)})
    return pd.DataFrame(rows, index=range(len(runs))).fillna(0)


def log_lengths(runs: Sequence[Reading]) -> pd.DataFrame:
    """A row for each run: the logarithm of its instruction count, so that a small difference is a share."""
    return pd.DataFrame(np.log([max(totals(run)[0], 1) for run in runs]))


def spread(values: pd.DataFrame, groups: Sequence[Hashable]) -> float:
    """How far the rows of a group typically lie apart, in the column where they do most. NaN if all are alone."""
    grouped = values.groupby(pd.factorize(pd.Series(groups))[0])
    ranges = (grouped.max() - grouped.min()).max(axis=1)[grouped.size() > 1]
    return float(ranges.median()) if ranges.notna().any() else np.nan
