"""XGBoost, as the methods use it."""

from pathlib import Path

import numpy as np
import xgboost
from pydantic import Field

from uarchlab.support.settings import Settings


class TreeSettings(Settings):
    trees: int = Field(100, ge=1)
    depth: int = Field(6, ge=1)
    learning_rate: float = Field(0.3, gt=0, le=1)
    bins: int = Field(64, ge=2, description="the thresholds that a tree may try on each counter")
    counter_share: float = Field(1.0, gt=0, le=1, description="the share of the counters that each tree sees")


def fit_trees(
    rates: np.ndarray, targets: np.ndarray, cycles: np.ndarray, objective: str, settings: TreeSettings, seed: int
) -> xgboost.Booster:
    """Each column of `targets` gets its own trees. A window weighs as its cycles."""
    parameters = {
        "objective": objective,
        "max_depth": settings.depth,
        "eta": settings.learning_rate,
        "max_bin": settings.bins,
        "colsample_bytree": settings.counter_share,
        "seed": seed,
        "nthread": 1,  # one thread a booster gives the same trees on any number of cores
    }
    matrix = xgboost.DMatrix(rates, targets, weight=cycles / cycles.mean(), nthread=1)
    return xgboost.train(parameters, matrix, settings.trees)


def load_trees(path: Path) -> xgboost.Booster:
    return xgboost.Booster({"nthread": 1}, model_file=path)
