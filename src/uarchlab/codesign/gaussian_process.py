"""The covariance that the Gaussian processes share."""

import numpy as np
from scipy.spatial.distance import cdist


def matern(distance: np.ndarray) -> np.ndarray:
    """Matern 3/2: smooth enough to interpolate, and rough enough for the knee of a miss curve."""
    scaled = np.sqrt(3) * distance
    return (1 + scaled) * np.exp(-scaled)


def similarity(first: np.ndarray, second: np.ndarray, reach: float = 1.5) -> np.ndarray:
    """Between rows of standardised features, before anything is known of which ones matter."""
    return matern(cdist(first, second) / (reach * np.sqrt(first.shape[1])))
