"""Counter-based classification with per-trace 1D-CNNs (sections III-C and V-A of the paper)."""

from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import Field

from uarchlab.localize.paper.networks import Networks, NetworkSettings
from uarchlab.localize.paper.one_vs_all import Block, PerWorkload
from uarchlab.traces.dataset import Dataset, counts, trace_starts


class CbcCnnSettings(NetworkSettings):
    steps: int = Field(8, ge=1, description="the stretches that each trace is cut into")


class CbcCnn(PerWorkload[Networks]):
    settings_type = CbcCnnSettings
    suffix = ".json"

    def alarm_folds(self, training: Dataset) -> int:
        return 0

    def fit_block(self, block: Block, windows: pd.DataFrame, positive: pd.DataFrame) -> Networks:
        from uarchlab.localize.paper.network_training import train_networks

        traces = stretches(windows, block.counters, self.settings.steps)
        names = [f"{block.workload}/{name}" for name in block.classes]
        targets = positive.loc[windows["design"].unique()].to_numpy()
        return train_networks(traces, targets, names, self.settings, self.seed)

    def score_block(self, block: Block, classifiers: Networks, windows: pd.DataFrame) -> np.ndarray:
        return classifiers.predict(stretches(windows, block.counters, self.settings.steps))

    def save_block(self, classifiers: Networks, path: Path) -> None:
        classifiers.save(path)

    def load_block(self, path: Path) -> Networks:
        return Networks.load(path)


def stretches(windows: pd.DataFrame, counters: list[str], steps: int) -> np.ndarray:
    """Events per instruction in equal stretches of each trace's instructions, as (traces, steps, counters).

    A network needs traces of one length, and cutting by instructions makes a step the same code on every design.
    """
    events = counts(windows, counters)
    instructions = np.maximum(counts(windows, ["instructions"])[:, 0], 1)
    measured = ~np.isnan(events) * instructions[:, None]
    events = np.nan_to_num(events)
    starts = trace_starts(windows)
    result = np.full((len(starts), steps, len(counters)), np.nan)
    for rates, rows in zip(result, np.split(np.arange(len(windows)), starts[1:]), strict=True):
        sizes = instructions[rows]
        borders = np.linspace(0, sizes.sum(), steps + 1)[:, None]
        shares = np.diff(((borders - sizes.cumsum() + sizes) / sizes).clip(0, 1), axis=0)
        totals = shares @ measured[rows]
        np.divide(shares @ events[rows], totals, out=rates, where=totals > 0)
    return result
