"""Two-step Pearson counter selection (section III-B of the localization paper)."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import Field

from uarchlab.support.outputs import write_json
from uarchlab.support.settings import Settings
from uarchlab.traces.dataset import BUG_FREE, Dataset, per_cycle

_FEWEST_WINDOWS = 3


class SelectionSettings(Settings):
    alpha: float = Field(0.7, ge=0, le=1, description="the least correlation with IPC that keeps a counter")
    beta: float = Field(0.95, ge=0, le=1, description="two counters that correlate more are redundant")


@dataclass(frozen=True)
class Selection:
    """Each workload's counters, the one most correlated with IPC first."""

    by_workload: dict[str, list[str]]

    @property
    def union(self) -> list[str]:
        return sorted({name for names in self.by_workload.values() for name in names})

    def save(self, path: Path) -> None:
        write_json(path, self.by_workload)

    @classmethod
    def load(cls, path: Path) -> "Selection":
        return cls(json.loads(path.read_bytes()))


def select_counters(training: Dataset, settings: SelectionSettings) -> Selection:
    """Choose from the bug-free designs of `training`, or from all its designs if none is bug-free."""
    bug_free = training.only(training.designs["design"][training.designs["unit"] == BUG_FREE])
    names = training.counter_names
    by_workload = {}
    for workload in training.workloads:
        for source in (bug_free, training):
            if traces := _traces(source.windows_of(workload)):
                break
        by_workload[workload] = [names[index] for index in _select(traces, names, settings)] if traces else []
    return Selection(by_workload)


def _traces(windows: pd.DataFrame) -> list[pd.DataFrame]:
    """Each design's trace; where all are too short to correlate, the designs together."""
    traces = [trace for _, trace in windows.groupby("design") if len(trace) >= _FEWEST_WINDOWS]
    return traces or ([windows] if len(windows) >= _FEWEST_WINDOWS else [])


def _select(traces: list[pd.DataFrame], names: list[str], settings: SelectionSettings) -> list[int]:
    # With each trace standardised and scaled like this, a dot product is the mean correlation over the traces.
    standard = np.vstack([_standardise(trace, ["instructions", *names]) for trace in traces])
    standard /= np.sqrt(len(traces))
    ipc, counters = standard[:, 0], standard[:, 1:]
    # Rounded, so that counters that are copies of each other tie on every machine, and go by name.
    relevance = np.abs(ipc @ counters).round(9)
    kept: list[int] = []
    for index in np.argsort(-relevance, kind="stable"):
        if relevance[index] < settings.alpha or relevance[index] == 0:
            break
        if not (_overlap(counters[:, index], counters[:, kept]) > settings.beta).any():
            kept.append(int(index))
    return kept


def _overlap(column: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Absolute correlations, over the traces in which the counters vary."""
    return np.abs(column @ others) / (np.linalg.norm(column) * np.linalg.norm(others, axis=0))


def _standardise(trace: pd.DataFrame, names: list[str]) -> np.ndarray:
    """Rates, centred and of length one. A window weighs as its cycles, so a tiny last one cannot dominate."""
    rates = per_cycle(trace, names)
    weights = np.where(np.isnan(rates), 0.0, trace["cycles"].to_numpy(dtype=float)[:, None])
    rates = np.nan_to_num(rates)
    weights /= np.maximum(weights.sum(axis=0), 1)
    mean = (rates * weights).sum(axis=0)
    centred = (rates - mean) * np.sqrt(weights)
    length = np.linalg.norm(centred, axis=0)
    return np.divide(centred, length, out=np.zeros_like(centred), where=length > 1e-9 * mean)
