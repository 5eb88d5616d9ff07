"""Means over a suite: within a program the SimPoints' weighted mean, and over programs the geometric mean."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from uarchlab.localize.pairs import Pair


class Weight(NamedTuple):
    """A SimPoint's share of its program's instructions, in any unit."""

    program: str
    share: float


@dataclass(frozen=True)
class Suite:
    """By pair: `members` is the place of its program in `programs`, and `shares` add up to 1 in each program."""

    pairs: Sequence[Pair]
    programs: list[str]
    members: np.ndarray
    shares: np.ndarray

    @classmethod
    def of(cls, pairs: Sequence[Pair], weights: Mapping[str, Weight] | None = None) -> Self:
        """With no weights, each workload is a program."""
        given = [weights[pair.workload] if weights else Weight(pair.workload, 1) for pair in pairs]
        programs, members = np.unique([weight.program for weight in given], return_inverse=True)
        shares = np.array([weight.share for weight in given], dtype=float)
        shares[np.bincount(members, shares)[members] == 0] = 1
        return cls(pairs, programs.tolist(), members, shares / np.bincount(members, shares)[members])

    def by_program(self, values: Sequence[float] | np.ndarray) -> np.ndarray:
        return np.bincount(self.members, self.shares * values)

    def mean(self, values: Sequence[float] | np.ndarray) -> float:
        return float(np.exp(np.log(self.by_program(values)).mean()))

    @property
    def time_shares(self) -> np.ndarray:
        """Each pair's share of its program's time in the reference."""
        periods = np.array([1 / pair.before.clock_ghz for pair in self.pairs])
        times = np.array([pair.cpi[0] for pair in self.pairs]) * (1 if np.isnan(periods).any() else periods)
        return self.shares * times / self.by_program(times)[self.members]

    @property
    def program_slowdowns(self) -> np.ndarray:
        return np.bincount(self.members, self.time_shares * self._slowdowns)

    @property
    def slowdown(self) -> float:
        return float(np.expm1(np.log1p(self.program_slowdowns).mean()))

    @property
    def contributions(self) -> np.ndarray:
        """By pair: the factor that turns its slowdown, or a part of it, into its part of the suite's slowdown."""
        to_logarithms = _logarithm_per_growth(self.program_slowdowns)[self.members] / len(self.programs)
        return self.time_shares * to_logarithms / _logarithm_per_growth(np.array(self.slowdown))

    @property
    def _slowdowns(self) -> np.ndarray:
        return np.array([0 if pair.may_be_identical else pair.slowdown for pair in self.pairs])


def _logarithm_per_growth(growth: np.ndarray) -> np.ndarray:
    """log(1 + x) / x. With it, factors of a product get parts that add up: the log-mean Divisia index (Ang, 2005)."""
    return np.divide(np.log1p(growth), growth, out=np.ones_like(growth, dtype=float), where=growth != 0)
