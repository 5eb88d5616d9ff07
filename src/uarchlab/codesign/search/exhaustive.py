"""The tuned value on every design of the embedded core."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from uarchlab.codesign.metrics import metric_value
from uarchlab.support.progress import progress
from uarchsim.inorder import space
from uarchsim.inorder.profile import Profile


def tuned_everywhere(
    binaries: Mapping[str, Iterable[Profile]], shares: Mapping[str, float], metrics: Sequence[str]
) -> np.ndarray:
    """Metrics x designs: the weighted geometric mean, over the programs, of the lowest value of any of its binaries."""
    logarithms = np.zeros((len(metrics), space.DESIGNS))
    for program, profiles in progress(binaries.items(), "All designs", len(binaries)):
        best = np.full(logarithms.shape, np.inf)
        for profile in profiles:
            cycles, energy = profile.everywhere()
            for lowest, metric in zip(best, metrics, strict=True):
                np.minimum(lowest, metric_value(metric, cycles, energy), out=lowest)
        logarithms += shares[program] * np.log(best)
    return np.exp(logarithms)
