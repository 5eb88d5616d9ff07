"""How much slower than its reference a run can be by chance. The evidence is repeated runs, and nothing else."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from uarchlab.localize.pairs import Pair
from uarchlab.localize.stalls.description import Description

# One-sided, over all workloads together (Bonferroni): a nightly check fails by chance a few times a year.
_SIGNIFICANCE = 0.01
# The standard deviation of a difference, assumed where a noisy source gives no evidence. It is that of an unpinned
# program on a busy machine, so that only a gross change is believed.
_ASSUMED_ERROR = 0.03
# `perf stat -x` states errors, and not how many runs they are of.
_ASSUMED_REPEATS = 5
# The degrees of freedom that the other workloads' variance counts for, as in the moderated t-test (Smyth, 2004).
_PRIOR_FREEDOM = 4


@dataclass(frozen=True)
class Noise:
    """The largest slowdown that chance explains: in each workload, and in their mean."""

    limits: np.ndarray
    suite_limit: float
    has_evidence: bool


def estimate_noise(pairs: Sequence[Pair], description: Description, stated_percent: float | None) -> Noise:
    """On a machine the workloads may all be disturbed at once, so their mean is taken to be as noisy as each. A
    simulator's seeds move each workload on its own."""
    variances, freedom = np.array([_variance(pair) for pair in pairs]).T
    known = ~np.isnan(variances)
    if not known.any():
        if stated_percent is not None:
            error = math.sqrt(2) * stated_percent / 100
        else:
            error = 0 if _is_deterministic(pairs, description) else _ASSUMED_ERROR
        each, suite = (error * NormalDist().inv_cdf(1 - _SIGNIFICANCE / tests) for tests in (len(pairs), 1))
        return Noise(np.full(len(pairs), each), suite, has_evidence=stated_percent is not None)

    from scipy.special import stdtrit

    typical = np.median(variances[known])
    prior = np.minimum(freedom.sum() - freedom, _PRIOR_FREEDOM)
    # A deterministic run that repeats exactly has no noise, whatever the other workloads do.
    moderated = np.where(variances == 0, 0, (freedom * variances + prior * typical) / (freedom + prior))
    # A workload that was run once varies like a single run of the others.
    moderated[~known] = typical * (1 + np.median(freedom[known]) / 2)
    limits = np.sqrt(moderated) * stdtrit(freedom + prior, 1 - _SIGNIFICANCE / len(pairs))
    suite_error = math.sqrt(moderated.mean() / (len(pairs) if description.exact else 1))
    return Noise(limits, suite_error * stdtrit(freedom.sum(), 1 - _SIGNIFICANCE), has_evidence=True)


def _variance(pair: Pair) -> tuple[float, float]:
    """Of the slowdown, with its degrees of freedom. A side that was run once varies like one run of the other."""
    sides = []
    for trace in (pair.before, pair.after):
        error = trace.time_error if pair.clocks_differ and trace.time_error >= 0 else trace.cpi_error
        if error >= 0:
            sides.append((error**2, trace.repeats if trace.repeats > 1 else _ASSUMED_REPEATS))
    if not sides:
        return math.nan, 0
    variance = sum(own for own, _ in sides) if len(sides) == 2 else sides[0][0] * (1 + sides[0][1])
    return variance, sum(repeats - 1 for _, repeats in sides)


def _is_deterministic(pairs: Sequence[Pair], description: Description) -> bool:
    """Silicon never repeats a count of cycles, and only a simulator repeats every count of instructions."""
    if description.exact or all(pair.before.cycles[-1] == pair.after.cycles[-1] for pair in pairs):
        return True
    return description.name != "perf" and all(pair.before.length == pair.after.length for pair in pairs)
