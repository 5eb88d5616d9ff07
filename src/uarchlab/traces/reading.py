"""What a reader makes of one run in a raw file."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Reading:
    """`windows` has a row per window, with the totals and the counters.

    `clock_ghz` is the cycles per nanosecond of the CPU that was measured. Where the tool averaged `repeats` runs
    itself, the errors are the relative standard errors that it states: of the cycles per instruction, and of the
    time per instruction. None is "not stated".
    """

    windows: pd.DataFrame
    clock_ghz: float | None = None
    repeats: int | None = None
    cpi_error: float | None = None
    time_error: float | None = None
