"""What the absence of a counter means: gem5 leaves zeros out, and any other source did not measure it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from uarchlab.traces.dataset import TRACE
from uarchlab.traces.gem5.names import is_stat, under_former_names


def with_counters(windows: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """Add the absent ones of `names`: a counter's values for its former name, 0 for any other gem5 stat, else null."""
    former = under_former_names(windows, names)
    absent = sorted(set(names).difference(windows.columns.tolist(), former.columns.tolist()))
    values = np.tile([0.0 if is_stat(name) else np.nan for name in absent], (len(windows), 1))
    filled = pd.DataFrame(values, windows.index, pd.Index(absent, dtype="str"), copy=False)
    return pd.concat([windows, former, filled], axis=1)


def shown_counters(windows: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """For each trace, which counters it is known to have. A gem5 stat at zero may be one that it never had."""
    shown = {name: windows[name] > 0 if is_stat(name) else windows[name].notna() for name in names}
    return pd.DataFrame(shown, index=windows.index).groupby([windows[key] for key in TRACE]).any()
