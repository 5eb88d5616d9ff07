"""Stage one of P2BC: a workload's bug-free IPC, predicted from its counters (section III-D.1 of the paper)."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pydantic import Field

from uarchlab.localize.paper.boosting import TreeSettings
from uarchlab.localize.paper.regression import Regressor
from uarchlab.traces.dataset import per_cycle


class IpcSettings(TreeSettings):
    trees: int = Field(250, ge=1)
    # A workload has about a hundred bug-free windows, which deeper trees only memorise.
    depth: int = Field(2, ge=1)
    learning_rate: float = Field(0.1, gt=0, le=1)
    counter_share: float = Field(0.5, gt=0, le=1)
    folds: int = Field(5, ge=2, description="groups of architectures, each left out of one model")
    restating: float = Field(0.99, gt=0, le=1, description="a counter that correlates more with IPC restates it")


@dataclass(frozen=True)
class IpcModel:
    """Regressor `n` was fitted without the architectures of fold `n`. `rrmse` is their error on those."""

    counters: list[str]
    regressors: list[Regressor]
    rrmse: float

    @classmethod
    def fit(
        cls, bug_free: pd.DataFrame, folds: np.ndarray, selected: list[str], settings: IpcSettings, seed: int
    ) -> "IpcModel":
        """`bug_free` holds one workload's windows, and `folds` the fold of each."""
        ipc, cycles = _ipc(bug_free), bug_free["cycles"].to_numpy()
        correlations = pd.DataFrame(per_cycle(bug_free, selected), columns=selected).corrwith(pd.Series(ipc))
        counters = [name for name in selected if not abs(correlations[name]) > settings.restating]
        rates = _features(bug_free, counters)
        regressors = [
            Regressor.fit(rates[rows], ipc[rows], cycles[rows], settings, seed)
            for rows in (folds != fold for fold in range(folds.max() + 1))
        ]
        errors = cls(counters, regressors, np.nan).errors(bug_free, folds)
        rrmse = np.sqrt(np.average(errors**2, weights=cycles)) / np.average(ipc, weights=cycles)
        return cls(counters, regressors, float(rrmse))

    def errors(self, windows: pd.DataFrame, folds: np.ndarray | None = None) -> np.ndarray:
        """Predicted less measured IPC, from regressors that never saw the window's architecture: its fold's, or
        the mean of all for a window of no fold (-1)."""
        rates = _features(windows, self.counters)
        predictions = np.array([regressor.predict(rates) for regressor in self.regressors])
        predicted = sum(predictions) / len(predictions)
        if folds is not None:
            predicted = np.where(folds < 0, predicted, predictions[folds, np.arange(len(folds))])
        return predicted - _ipc(windows)


def folds_of_families(families: Mapping[str, str], count: int) -> dict[str, int]:
    """Each architecture's fold, given its family. A family shares a fold."""
    names = sorted(set(families.values()))
    return {architecture: names.index(family) % count for architecture, family in sorted(families.items())}


def _ipc(windows: pd.DataFrame) -> np.ndarray:
    return per_cycle(windows, ["instructions"])[:, 0]


def _features(windows: pd.DataFrame, counters: list[str]) -> np.ndarray:
    """With no counter left, the model predicts the workload's mean IPC."""
    return per_cycle(windows, counters) if counters else np.zeros((len(windows), 1))
