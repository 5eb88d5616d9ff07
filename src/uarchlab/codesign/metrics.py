"""What a design is judged by. Lower is better for all four."""

from typing import Any

import numpy as np

from uarchlab.support.errors import InputError, listing

BASELINE = "O1"
_DELAY_POWERS = {"energy": 0, "ed": 1, "edd": 2}
METRIC_TITLES = {"cycles": "cycles", "energy": "energy", "ed": "ED", "edd": "EDD"}
METRICS = tuple(METRIC_TITLES)


def check_metric(metric: str) -> None:
    if metric not in METRICS:
        raise InputError(f"there is no metric {metric}; choose from {listing(METRICS)}")


def metric_value(metric: str, cycles: Any, energy: Any = None) -> Any:
    """Cycles, energy, energy x cycles or energy x cycles^2, of numbers, arrays or tables."""
    check_metric(metric)
    if metric == "cycles":
        return 1.0 * cycles
    if energy is None:
        raise InputError(f"the metric {metric} needs the energy of each run")
    return energy * (1.0 * cycles) ** _DELAY_POWERS[metric]


def rmae(predicted: np.ndarray, truth: np.ndarray) -> float:
    """The relative mean absolute error, equation 1 of the paper."""
    return float(np.abs(predicted / truth - 1).mean())
