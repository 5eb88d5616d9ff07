"""The verdict without a reference: a method's log odds of a bug, against those of validation designs."""

import math
from typing import Literal, Self

import numpy as np
import pandas as pd

from uarchlab.support.settings import Settings

# At most 5 in 100 bug-free designs should be called `bug`. Log odds have a longer tail than the normal distribution
# that the limit assumes, so it aims at 1 in 100, with the 90% confidence that is usual for a tolerance limit.
_COVERAGE, _CONFIDENCE = 0.99, 0.9
# The spread of two values can be near zero by chance, which no tolerance factor makes up for.
FEWEST_ARCHITECTURES = 3
# An alarm that finds less than twice the 5% that it may raise falsely does not separate.
_LEAST_DETECTED = 0.1
# The share of the validation bugs that `no-bug` may let through, where even odds would let fewer through.
_MOST_MISSED = 0.1


class Alarm(Settings):
    """Log odds up to `no_bug_limit` are `no-bug`, those over `bug_limit` are `bug`, and between the two the method
    cannot tell. With a `failure`, which says why, it never can."""

    no_bug_limit: float = 0
    bug_limit: float = 0
    failure: str | None = None

    @classmethod
    def fit(cls, log_odds: pd.Series, is_bug: pd.Series, architectures: int) -> Self:
        """From designs that the method was not fitted on, whose bug-free ones are of so many unrelated architectures.

        `bug_limit` is the one-sided normal tolerance limit of the bug-free ones, and never under even odds.
        """
        if architectures < FEWEST_ARCHITECTURES:
            return cls.without_data(architectures)
        from scipy.special import nctdtrit, ndtri

        healthy, buggy = log_odds[~is_bug], log_odds[is_bug]
        root = math.sqrt(architectures)
        factor = nctdtrit(architectures - 1, ndtri(_COVERAGE) * root, _CONFIDENCE) / root
        bug_limit = _rounded_up(max(0, healthy.max(), healthy.mean() + factor * healthy.std()))
        if buggy.empty:
            return cls(bug_limit=bug_limit)
        if (buggy > bug_limit).mean() < _LEAST_DETECTED:
            return cls(failure="its scores did not separate the buggy validation designs from the bug-free ones")
        no_bug_limit = _rounded_up(np.clip(buggy.quantile(_MOST_MISSED), 0, bug_limit))
        return cls(no_bug_limit=min(no_bug_limit, bug_limit), bug_limit=bug_limit)

    @classmethod
    def without_data(cls, architectures: int) -> Self:
        return cls(
            failure=f"its alarm needs bug-free validation designs of {FEWEST_ARCHITECTURES} or more architectures, "
            f"and had {architectures} (`train --folds N` cross-validates over all training architectures)"
        )

    def word(self, log_odds: float) -> Literal["bug", "no-bug", "unfamiliar"]:
        if self.failure is None and log_odds > self.bug_limit:
            return "bug"
        return "no-bug" if self.failure is None and log_odds <= self.no_bug_limit else "unfamiliar"


def _rounded_up(limit: float) -> float:
    """So that the last bits of a score, which differ between machines, change no stored model."""
    return math.ceil(100 * limit) / 100
