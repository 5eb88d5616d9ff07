"""What the runs so far say of one program's contending settings on every design."""

import numpy as np

from uarchlab.codesign.gaussian_process import GaussianProcess
from uarchlab.codesign.search.structures import AdditivePrior

# The variance of a setting's own effects, as a share of that of the effects which all settings have.
_OWN_AT_FIRST, _LEAST_OWN = 0.1, 0.01
_LEVEL = 4.0
_LEAST_VARIANCE, _FITTING_STEPS = 1e-6, 3
# Effects add up only roughly, and the less so the slower a design is; the fast ones are those that matter.
_NOISE, _NOISE_PER_EXCESS = 0.002, 0.12
# Draws are pulled towards the mean: with hundreds of effects, full ones would keep the search far from the best.
_TEMPERATURE = 0.7


def _noise(excess: np.ndarray) -> np.ndarray:
    return _NOISE + _NOISE_PER_EXCESS * excess.clip(0)


class Surrogate:
    """The posterior of the log metric: effects that all settings share, plus smaller ones of each setting.

    Run i was of the setting numbered `settings[i]`, on `designs[i]`, and gave `values[i]`.
    """

    def __init__(
        self, structures: AdditivePrior, settings: np.ndarray, designs: np.ndarray, values: np.ndarray
    ) -> None:
        self._structures, self._designs = structures, designs
        self._ran = np.arange(settings.max() + 1)[:, None] == settings
        self._cross = structures.total(structures.covariance, designs)
        self._origin = values.min()
        self._values = values - self._origin
        self._noise = _noise(self._values)
        same = settings[:, None] == settings
        shared = structures.total(self._cross.T, designs)
        parts, rest = np.array([shared, shared * same]), _LEVEL * same + np.diag(self._noise**2)
        variances = max(np.median(self._values) ** 2, _LEAST_VARIANCE) * np.array([1, _OWN_AT_FIRST])
        for _ in range(_FITTING_STEPS):
            self._shared, self._own = variances
            self._process = GaussianProcess(np.tensordot(variances, parts, 1) + rest, self._values[:, None])
            # Towards the fixed point of the likelihood's equations for the two variances.
            weights = self._process.precision @ self._values
            change = (parts @ weights @ weights) / (parts * self._process.precision).sum(axis=(1, 2))
            variances = (variances * change).clip(_LEAST_VARIANCE)
            variances = variances.clip(_LEAST_OWN * variances.max())

    def mean(self) -> np.ndarray:
        """A row of effects for each setting, with its level spread over them."""
        return self._effects(self._values) + self._origin / len(self._structures.shapes)

    def sample(self, random: np.random.Generator) -> np.ndarray:
        """Effects that the runs leave possible: a draw from the prior, moved to agree with the runs."""
        structures, count = self._structures, len(self._ran)
        draws = random.standard_normal((count + 1, len(structures.root))) @ structures.root.T
        levels = random.standard_normal((count, 1)) * np.sqrt(_LEVEL) / len(structures.shapes)
        prior = np.sqrt(self._shared) * draws[0] + np.sqrt(self._own) * draws[1:] + levels
        seen = (structures.total(prior, self._designs) * self._ran).sum(axis=0) + random.normal(0, self._noise)
        return (
            _TEMPERATURE * prior
            + self._effects(self._values - _TEMPERATURE * seen)
            + self._origin / len(structures.shapes)
        )

    def tuned(self) -> tuple[np.ndarray, np.ndarray]:
        """The mean and the variance of the best setting's log metric on every design."""
        structures = self._structures
        means = structures.total(self.mean())
        ran = self._ran[self._ran.sum(axis=1).argmax()]
        level = _LEVEL / len(structures.shapes)
        cross = self._cross * (self._shared + self._own * ran) + level * ran
        prior = structures.covariance * (self._shared + self._own) + level / len(structures.shapes)
        variance = structures.variance(self._process.covariance(cross, prior))
        best = means.min(axis=0)
        return best, variance.clip(0) + _noise(best - self._origin) ** 2

    def leave_one_out(self, designs: list[int]) -> tuple[np.ndarray, np.ndarray]:
        """The error and the variance with which the other runs predict the first run on each of `designs`."""
        runs = (self._designs == np.array(designs)[:, None]).argmax(axis=1)
        errors, variances = (part[runs].ravel() for part in self._process.leave_one_out())
        return errors, variances - self._noise[runs] ** 2 + _noise(self._values[runs] - errors) ** 2

    def _effects(self, values: np.ndarray) -> np.ndarray:
        weights = self._process.precision @ values
        own = self._ran * weights
        levels = _LEVEL * own.sum(axis=1, keepdims=True) / len(self._structures.shapes)
        return self._shared * (self._cross @ weights) + self._own * own @ self._cross.T + levels
