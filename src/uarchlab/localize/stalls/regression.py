"""A linear model for each workload, by Cauchy-weighted IRLS with partial pooling of the slopes over workloads."""

from dataclasses import dataclass

import numpy as np

from uarchlab.localize.stalls.statistics import mean, spread

# Of reweighting, and the ridge penalty that keeps a parameter with few values from a steep slope. Both set by hand.
_ROUNDS = 5
_PARAMETER_PENALTY = 0.01
# One event in 100,000 instructions; it keeps an exact fit from dividing by zero.
_TINY = 1e-5
# In standard deviations; a little under the 2.385 that is 95% efficient on normal errors.
_CAUCHY_SCALE = 2


@dataclass(frozen=True)
class Problem:
    """`causes` is designs x workloads x columns: a constant, then `shared` counts, then parameters.

    `pooling` says how little a workload's slopes on the counts may stray from the shared ones.
    """

    target: np.ndarray
    causes: np.ndarray
    shared: int
    pooling: float


@dataclass(frozen=True)
class Fit:
    """By workload: the coefficients, and their jackknife covariance. `errors` are each design's, with its fold
    left out."""

    coefficients: np.ndarray
    covariance: np.ndarray
    errors: np.ndarray


def fit_regressions(problem: Problem, used: np.ndarray, folds: np.ndarray) -> Fit:
    """Fit on the `used` designs."""
    known = ~np.isnan(problem.target + problem.causes.sum(2))
    centre = mean(np.where(known[..., None], problem.causes, np.nan), 0)
    centre[:, 0] = 0
    causes, target = np.nan_to_num(problem.causes - centre), np.nan_to_num(problem.target)
    fitted = weights = used[:, None] & known
    errors = target - mean(np.where(fitted, target, np.nan), 0)
    scale = np.sqrt(mean(np.where(fitted, errors**2, np.nan), 0)) + _TINY
    for _ in range(_ROUNDS):
        coefficients = _solve(problem, causes, target, weights, scale)
        errors = target - (causes * coefficients).sum(2)
        scale = spread(np.where(fitted, errors, np.nan)) + _TINY
        weights = fitted / (1 + (errors / scale) ** 2 / _CAUCHY_SCALE**2)
    shifts = np.zeros((folds.max() + 1, *coefficients.shape))
    for fold in np.unique(folds):
        aside = folds == fold
        if not fitted[~aside].any():
            continue
        others = _solve(problem, causes, target, weights * ~aside[:, None], scale)
        errors[aside] = target[aside] - (causes[aside] * others).sum(2)
        shifts[fold] = others - coefficients
    for table in (coefficients, shifts):
        table[..., 0] -= (table * centre).sum(-1)
    coefficients[~fitted.any(0)] = np.nan
    return Fit(coefficients, np.einsum("fwi,fwj->wij", shifts, shifts), np.where(known, errors, np.nan))


def _solve(
    problem: Problem, causes: np.ndarray, target: np.ndarray, weights: np.ndarray, scale: np.ndarray
) -> np.ndarray:
    weighted = (causes * weights[..., None]).transpose(1, 2, 0)
    gram, moments = weighted @ causes.transpose(1, 0, 2), weighted @ target.T[..., None]
    columns = np.arange(causes.shape[2])
    is_shared, eye = (columns > 0) & (columns <= problem.shared), np.eye(len(columns))
    size, variance = gram[:, :1, :1] + _TINY, scale[:, None, None] ** 2
    penalty = eye * (size * np.where(is_shared, problem.pooling * variance, _PARAMETER_PENALTY * (columns > 0)))
    inverse = np.linalg.inv(gram + penalty + eye * (1e-12 * gram + 1e-18))
    # The shared slopes that make the workloads' penalised fits best, with each workload weighed by its precision.
    curvature = ((penalty - penalty @ inverse @ penalty) / size / variance).sum(0) * np.outer(is_shared, is_shared)
    gradient = (penalty @ inverse @ moments / size / variance).sum(0) * is_shared[:, None]
    common = np.linalg.solve(curvature + eye * 1e-4, gradient)
    return (inverse @ (moments + penalty @ common))[..., 0]
