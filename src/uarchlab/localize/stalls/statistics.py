"""Statistics of arrays in which NaN was not measured. NumPy's own warn of empty slices, and loop over the others."""

import numpy as np


def mean(values: np.ndarray, axis: int | tuple[int, ...]) -> np.ndarray:
    """0 where nothing was measured."""
    return np.nansum(values, axis) / np.maximum((~np.isnan(values)).sum(axis), 1)


def quantile(values: np.ndarray, share: float) -> np.ndarray:
    """Along the first axis; NaN where nothing was measured."""
    if not len(values):
        return np.full(values.shape[1:], np.nan)
    ordered = np.sort(values, axis=0)
    position = share * np.maximum((~np.isnan(values)).sum(0, keepdims=True) - 1, 0)
    low, high = (np.take_along_axis(ordered, side(position).astype(int), 0) for side in (np.floor, np.ceil))
    return (low + (high - low) * (position % 1))[0]


def spread(values: np.ndarray) -> np.ndarray:
    """A standard deviation about zero along the first axis, which a few outliers do not change: four in five
    normal values lie within 1.28 of them."""
    return np.nan_to_num(quantile(abs(values), 0.8)) / 1.28
