"""What a check is: one number per trace or design, and the range it must lie in.

Checks work on such summaries because hundreds of expectations on the windows themselves take a hundred
times as long.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from uarchlab.support.errors import listing


@dataclass(frozen=True)
class Check:
    """`values` has an entry for each row of a summary. For a row that fails, `explain` gives the cause.

    `rule` is the check as a sentence, and `counted` says what a value is, unless it is just 1 for a failure.
    """

    name: str
    rule: str
    values: np.ndarray
    explain: Callable[[int], str]
    low: float = 0
    high: float = 0
    counters: Callable[[int], Sequence[str]] = lambda row: ()
    counted: str = ""

    @property
    def observed(self) -> str:
        """The range of the values."""
        ends = (
            np.fmin.reduce(self.values, dtype=float, initial=np.nan),
            np.fmax.reduce(self.values, dtype=float, initial=np.nan),
        )
        return " to ".join(dict.fromkeys(f"{end:,.0f}" if end.is_integer() else f"{end:.3g}" for end in ends))


@dataclass(frozen=True)
class Failure:
    check: str
    design: str
    workload: str | None
    counters: list[str]
    cause: str

    def __str__(self) -> str:
        place = [f"design {self.design}"]
        place += [f"workload {self.workload}"] if self.workload else []
        place += [f"counter {listing(self.counters, most=5)}"] if self.counters else []
        return f"{', '.join(place)}: {self.cause}"


@dataclass(frozen=True)
class Summary:
    """`keys` names the design, and for traces the workload, of each row, and `subjects` says what the rows are."""

    name: str
    subjects: str
    keys: pd.DataFrame
    checks: list[Check]

    def failures(self, check: Check) -> list[Failure]:
        rows = np.flatnonzero(~((check.values >= check.low) & (check.values <= check.high)))
        return [
            Failure(check.name, key["design"], key.get("workload"), list(check.counters(row)), check.explain(row))
            for row, key in zip(rows.tolist(), self.keys.iloc[rows].to_dict("records"), strict=True)
        ]

    def all_failures(self) -> list[Failure]:
        """Those of every check, found without the cost of starting Great Expectations."""
        return [failure for check in self.checks for failure in self.failures(check)]
