"""What one signal's count should be in a design whose unit is healthy, and how far a design is from that."""

from dataclasses import dataclass

import numpy as np

from uarchlab.localize.stalls.formula import Formula
from uarchlab.localize.stalls.rates import CYCLES, Rates
from uarchlab.localize.stalls.regression import Fit, fit_regressions
from uarchlab.localize.stalls.statistics import mean, spread
from uarchlab.support.stored import Array, Stored

# The least error that is assumed. For a sum it is the share of the cycles that is the least impact reported, and for a
# ratio the share of the count that is assumed as hardware's noise.
_LEAST_ERROR = {"sum": 1e-3, "bound": 1e-3, "ratio": 0.03}
# A structure that is 1% smaller than any in training may be full 5% more often: a queue fills steeply. Set by hand.
_EXTRAPOLATION_ERROR = 5
# Standard deviations; well past the three that make a signal clear. Set by hand.
_DAMPED_FROM = 10


@dataclass(frozen=True)
class Excess:
    """By design and workload: how far the count is on the wrong side of the expected one, and how far it would move
    if each counter were off by 100%."""

    amount: np.ndarray
    sensitivity: np.ndarray


class ErrorModel(Stored):
    """How large an excess is when the unit is healthy: in each workload, and how alike the workloads' are."""

    sigma: Array
    correlation: float

    @classmethod
    def fit(cls, unaffected: np.ndarray, least: np.ndarray) -> "ErrorModel":
        sigma = np.hypot(spread(unaffected), least)
        overall = mean(_damped(unaffected / sigma), 1)
        variance = float(spread(overall)) ** 2
        return cls(sigma=sigma, correlation=max(0, (variance - 1 / len(sigma)) / max(1 - 1 / len(sigma), 0.5)))

    def sigmas(self, amount: np.ndarray, noise: np.ndarray | float = 0) -> tuple[np.ndarray, np.ndarray]:
        """The excess in standard deviations: by design, and by design and workload. Half of the `noise` may be common
        to all workloads."""
        variance = self.sigma**2 + np.square(noise)
        each = amount / np.sqrt(variance)
        common = (self.correlation * self.sigma**2 + np.square(noise) / 2) / variance
        correlation = mean(np.where(np.isnan(each), np.nan, common), 1)
        workloads = np.maximum((~np.isnan(each)).sum(1), 1)
        overall = mean(_damped(each), 1) / np.sqrt(correlation + np.maximum(1 - correlation, 0) / workloads)
        return np.where(np.isnan(each).all(1), np.nan, overall), each


class CountModel(Stored):
    formula: Formula
    coefficients: Array
    covariance: Array
    least: Array
    error_model: ErrorModel
    smallest: Array

    @classmethod
    def fit(
        cls, formula: Formula, rates: Rates, unaffected: np.ndarray, folds: np.ndarray
    ) -> tuple["CountModel", np.ndarray]:
        """From the designs whose bug, if any, is in another unit. Also gives each design's excess when unseen."""
        problem = formula.problem(rates)
        if formula.signal.scale == "bound":
            coefficients = np.tile(formula.bound, (problem.target.shape[1], 1))
            errors = problem.target - (problem.causes * coefficients).sum(2)
            fit = Fit(coefficients, np.zeros((*coefficients.shape, coefficients.shape[1])), errors)
        else:
            fit = fit_regressions(problem, unaffected, folds)
        cycles = mean(rates.values[..., CYCLES], 0)
        least = _LEAST_ERROR[formula.signal.scale] * (np.ones_like(cycles) if formula.is_ratio else cycles + 1e-6)
        errors = formula.wrong_side(fit.errors)
        smallest = np.fmin.reduce(formula.proportions(rates), 0)
        error_model = ErrorModel.fit(errors[unaffected], least)
        fitted = {"coefficients": fit.coefficients, "covariance": fit.covariance, "least": least, "smallest": smallest}
        return cls(formula=formula, error_model=error_model, **fitted), errors

    @property
    def balances(self) -> bool:
        """Whether the causes account for the count exactly."""
        return self.formula.signal.scale == "sum" and bool(np.median(self.error_model.sigma / self.least) < 1.01)

    def prediction_error(self, rates: Rates) -> np.ndarray:
        """By design and workload, the further error to allow where the fit has little to go on. That includes a
        structure that is declared smaller than any in training, which may well fill up where those never did."""
        shortfall = np.nan_to_num(self.smallest - self.formula.proportions(rates)).max(1, initial=0)
        causes = self.formula.problem(rates).causes
        variance = np.einsum("dwi,wij,dwj->dw", causes, self.covariance, causes).clip(0)
        return np.hypot(_EXTRAPOLATION_ERROR * shortfall[:, None] * self.formula.is_ratio, np.sqrt(variance))

    def excess(self, rates: Rates, workloads: np.ndarray | slice = slice(None)) -> Excess:
        problem, coefficients = self.formula.problem(rates), self.coefficients[workloads]
        parts, counts = problem.causes * coefficients, slice(1, 1 + problem.shared)
        amount = self.formula.wrong_side(problem.target - parts.sum(2))
        if not self.formula.is_ratio:
            return Excess(amount, np.sqrt(problem.target**2 + (parts[..., counts] ** 2).sum(2)))
        return Excess(amount, np.sqrt(1 + (coefficients[:, counts] ** 2).sum(1)) * np.ones_like(amount))


def _damped(sigmas: np.ndarray) -> np.ndarray:
    """One workload far out counts for less than several that agree."""
    return _DAMPED_FROM * np.arcsinh(sigmas / _DAMPED_FROM)
