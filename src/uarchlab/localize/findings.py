"""What a method can say about a design beside its scores."""

from dataclasses import dataclass
from typing import Literal

PER_INSTRUCTIONS = 1000


@dataclass(frozen=True)
class Verdict:
    """`chance` is the probability of a bug, where the verdict rests on one."""

    word: Literal["bug", "no-bug", "unfamiliar"]
    reason: str
    chance: float | None = None


@dataclass(frozen=True)
class Vote:
    """A workload that points to a unit, and how strongly."""

    workload: str
    score: float


@dataclass(frozen=True)
class Place:
    """A workload's count for each PER_INSTRUCTIONS instructions, and the windows where it is furthest off.

    `expected` is the model's prediction for a sound unit, and `reference` was measured on the reference, if any.
    """

    workload: str
    observed: float
    expected: float
    windows: list[int]
    reference: float | None = None


@dataclass(frozen=True)
class Evidence:
    """The sum of `counters` is not what was expected, by `sigmas` standard deviations over all workloads."""

    meaning: str
    counters: list[str]
    sigmas: float | None
    workloads: list[Place]


def rounded(number: float, digits: int) -> float:
    """To significant digits, which also hides the last bits that differ with the size of a batch."""
    return float(f"{number:.{digits}g}")
