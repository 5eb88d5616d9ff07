"""Gaussian process regression, as in Rasmussen and Williams, chapters 2 and 5. Each user brings its own prior."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist


def matern(distance: np.ndarray) -> np.ndarray:
    """Matern 3/2: smooth enough to interpolate, and rough enough for the knee of a miss curve."""
    scaled = np.sqrt(3) * distance
    return (1 + scaled) * np.exp(-scaled)


def matern_kernel(first: np.ndarray, second: np.ndarray, length_scale: float = 1.5) -> np.ndarray:
    """Between rows of standardised features, before anything is known of which ones matter."""
    return matern(cdist(first, second) / (length_scale * np.sqrt(first.shape[1])))


@dataclass(frozen=True)
class GaussianProcess:
    """The posterior of a zero-mean process, given n observations.

    `kernel` (..., n, n) is their prior covariance, noise included; leading axes hold other hyperparameters.
    `targets` is (n, outputs). In the methods, `cross` (..., m, n) is the prior covariance of m new points with them.
    """

    kernel: np.ndarray
    targets: np.ndarray

    @cached_property
    def precision(self) -> np.ndarray:
        return np.linalg.inv(self.kernel)

    @cached_property
    def weights(self) -> np.ndarray:
        return np.linalg.solve(self.kernel, self.targets)

    @property
    def misfit(self) -> np.ndarray:
        """Each output's squared Mahalanobis norm. Per degree of freedom, it estimates the scale of the kernel."""
        return (self.targets * self.weights).sum(axis=-2)

    def mean(self, cross: np.ndarray) -> np.ndarray:
        return cross @ self.weights

    def variance(self, cross: np.ndarray, prior: np.ndarray | float) -> np.ndarray:
        return prior - ((cross @ self.precision) * cross).sum(axis=-1)

    def covariance(self, cross: np.ndarray, prior: np.ndarray) -> np.ndarray:
        return prior - cross @ self.precision @ cross.mT

    def leave_one_out(self) -> tuple[np.ndarray, np.ndarray]:
        """The residuals (..., n, outputs) and variances (..., n) with which the other observations predict each."""
        variances = 1 / self.precision.diagonal(axis1=-2, axis2=-1)
        return self.weights * variances[..., None], variances

    def log_marginal_likelihood(self) -> np.ndarray:
        """Up to a constant, with each centred output's scale integrated out. All outputs together count as one."""
        half_log_determinant = np.log(np.linalg.cholesky(self.kernel).diagonal(axis1=-2, axis2=-1)).sum(axis=-1)
        return -half_log_determinant - (len(self.targets) - 1) / 2 * np.log(self.misfit + 1e-18).mean(axis=-1)
