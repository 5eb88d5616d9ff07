"""Which architectures to tune the compiler on. A plan reads only the baseline runs."""

import warnings
from collections.abc import Callable

import numpy as np

from uarchlab.codesign.gaussian_process import GaussianProcess, matern_kernel
from uarchlab.codesign.predictors.features import Features
from uarchlab.codesign.predictors.projection import Projection
from uarchlab.codesign.tables.program_runs import ProgramRuns
from uarchlab.support.errors import InputError, listing

DEFAULT_PLAN = "variance"
MAX_BUDGET = 1000
_MOST_CANDIDATES = 2000
_NOISE = 0.01


def _most_informative(runs: ProgramRuns, count: int, seed: int) -> np.ndarray:
    """One by one, the row whose value would remove most of a Gaussian process's variance over all rows."""
    features = Features.fit(runs, "counters").of(runs)
    rows = np.sort(np.random.default_rng(seed).permutation(len(features))[:_MOST_CANDIDATES])
    covariance = 1 + matern_kernel(features[rows], features[rows])
    chosen: list[int] = []
    for _ in range(count):
        variance = covariance.diagonal() + _NOISE
        removed = np.einsum("ij,ij->j", covariance, covariance) / variance
        removed[chosen] = -1
        chosen.append(best := int(removed.round(9).argmax()))
        # The posterior covariance does not depend on the value that the run would give.
        observed = GaussianProcess(variance[best].reshape(1, 1), np.zeros((1, 1)))
        covariance = observed.covariance(covariance[:, [best]], covariance)
    return rows[chosen]


def _k_means(runs: ProgramRuns, count: int, seed: int) -> np.ndarray:
    """Section 5.3: the architecture nearest to the centre of each cluster."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # fewer distinct points than clusters
        distances = KMeans(count, n_init=3, random_state=seed).fit_transform(Projection.fit(runs).of(runs))
    chosen = []
    for to_centre in distances.T:
        chosen.append(to_centre.argmin())
        distances[chosen[-1]] = np.inf
    return np.array(chosen)


def _random(runs: ProgramRuns, count: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).choice(len(runs.architectures), count, replace=False)


PLANS: dict[str, Callable[[ProgramRuns, int, int], np.ndarray]] = {
    DEFAULT_PLAN: _most_informative,
    "kmeans": _k_means,
    "random": _random,
}


def plan_program(runs: ProgramRuns, budget: int, method: str = DEFAULT_PLAN, seed: int = 0) -> list[str]:
    if method not in PLANS:
        raise InputError(f"there is no planning method {method}; choose from {listing(PLANS)}")
    most = min(len(runs.architectures), MAX_BUDGET)
    if not 1 <= budget <= most:
        raise InputError(f"{runs}: the budget must be from 1 to {most} architectures, not {budget}")
    return list(runs.architectures[PLANS[method](runs, budget, seed)])
