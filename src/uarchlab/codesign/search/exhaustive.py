"""A program's tuned value on every design of the embedded core."""

from collections.abc import Iterable, Sequence

import numpy as np

from uarchlab.codesign.metrics import metric_value
from uarchsim.inorder import space
from uarchsim.inorder.profile import Profile


def tuned_everywhere(binaries: Iterable[Profile], metrics: Sequence[str]) -> np.ndarray:
    """Metrics x designs: the lowest value that any of the binaries has."""
    best = np.full((len(metrics), space.DESIGNS), np.inf)
    for profile in binaries:
        cycles, energy = profile.everywhere()
        for lowest, metric in zip(best, metrics, strict=True):
            np.minimum(lowest, metric_value(metric, cycles, energy), out=lowest)
    return best
