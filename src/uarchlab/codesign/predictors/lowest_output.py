"""A Gaussian process whose hyperparameters are averaged over, since twenty points cannot settle them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from uarchlab.codesign.gaussian_process import GaussianProcess, matern
from uarchlab.support.settings import Settings
from uarchlab.support.stored import Array

_CHAINS, _STEPS, _REDRAWN_PER_STEP = 16, 100, 4
_MOST_SAMPLING_POINTS = 40
_LEVEL_VARIANCE = 10.0


@dataclass(frozen=True)
class _Kernels:
    """Linear plus Matern plus noise, with weights for each feature. The first axis is the draw."""

    relevance: np.ndarray
    slope: np.ndarray
    amplitude: np.ndarray
    noise: np.ndarray

    @classmethod
    def of(cls, draws: np.ndarray) -> Self:
        """From standard normal `draws` to variances. The wide log-normal priors expect few features to matter."""
        count = draws.shape[1] // 2 - 1
        relevance, slope, amplitude, noise = np.split(draws, [count, 2 * count, 2 * count + 1], axis=1)
        return cls(
            np.exp(3 * relevance - 2) / count,
            np.exp(3 * slope - 1.5) / count,
            np.exp(2 * amplitude.ravel()),
            np.exp(2 * noise.ravel() - 5) + 1e-6,
        )

    def between(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Draws x first x second."""
        left, right = (points * np.sqrt(self.relevance)[:, None] for points in (first, second))
        squares = (left**2).sum(axis=2)[:, :, None] + (right**2).sum(axis=2)[:, None] - 2 * left @ right.mT
        curved = self.amplitude[:, None, None] * matern(np.sqrt(squares.clip(0)))
        return curved + (first * self.slope[:, None]) @ second.T + _LEVEL_VARIANCE


class LowestOutput(Settings):
    """Fits several outputs with one kernel, and predicts the lowest of them."""

    points: Array
    targets: Array
    draws: Array

    @classmethod
    def fit(cls, points: np.ndarray, targets: np.ndarray, seed: int) -> Self:
        """Short Metropolis chains, each step of which draws a few hyperparameters from the prior again."""
        random = np.random.default_rng(seed)
        rows = random.permutation(len(points))[:_MOST_SAMPLING_POINTS]
        draws = 0.5 * random.standard_normal((_CHAINS, 2 * points.shape[1] + 2))
        evidence = _posterior(draws, points[rows], targets[rows]).log_marginal_likelihood()
        for _ in range(_STEPS):
            redrawn = random.random(draws.shape) < _REDRAWN_PER_STEP / draws.shape[1]
            proposed = np.where(redrawn, random.standard_normal(draws.shape), draws)
            proposed_evidence = _posterior(proposed, points[rows], targets[rows]).log_marginal_likelihood()
            accepted = np.log(random.random(_CHAINS)) < proposed_evidence - evidence
            draws[accepted], evidence[accepted] = proposed[accepted], proposed_evidence[accepted]
        return cls(points=points, targets=targets, draws=draws)

    def predict(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mean and the variance."""
        means, variances = [], []
        for draw in self.draws[:, None]:  # one at a time, since the points may be many
            kernel, posterior = _Kernels.of(draw), _posterior(draw, self.points, self.targets)
            cross = kernel.between(points, self.points)
            prior = kernel.amplitude + points**2 @ kernel.slope[0] + kernel.noise + _LEVEL_VARIANCE
            outputs = posterior.mean(cross)[0] + self.targets.mean(axis=0)
            scales = posterior.misfit[0] / (len(self.points) - 1)
            means.append(outputs.min(axis=1))
            variances.append(posterior.variance(cross, prior)[0] * scales[outputs.argmin(axis=1)])
        return mixture(np.array(means), np.array(variances))

    def leave_one_out(self) -> tuple[np.ndarray, np.ndarray]:
        """The mean and the variance at each training point, from the others."""
        posterior = _posterior(self.draws, self.points, self.targets)
        residuals, variances = posterior.leave_one_out()
        outputs, scales = self.targets - residuals, posterior.misfit / (len(self.points) - 1)
        return mixture(outputs.min(axis=2), np.take_along_axis(scales, outputs.argmin(axis=2), axis=1) * variances)


def _posterior(draws: np.ndarray, points: np.ndarray, targets: np.ndarray) -> GaussianProcess:
    kernels = _Kernels.of(draws)
    noise = kernels.noise[:, None, None] * np.eye(len(points))
    return GaussianProcess(kernels.between(points, points) + noise, targets - targets.mean(axis=0))


def mixture(means: np.ndarray, variances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return means.mean(axis=0), variances.clip(0).mean(axis=0) + means.var(axis=0)
