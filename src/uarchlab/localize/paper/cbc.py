"""Counter-based classification with per-window boosted trees (sections III-C and V-D of the paper)."""

from pathlib import Path

import numpy as np
import pandas as pd
from xgboost import Booster

from uarchlab.localize.paper.boosting import TreeSettings, fit_trees, load_trees
from uarchlab.localize.paper.one_vs_all import Block, PerWorkload
from uarchlab.traces.dataset import Dataset, counts, per_cycle, trace_starts

# So many windows are fitted in a second or two.
_QUICK_WINDOWS = 3000


class Cbc(PerWorkload[Booster]):
    """A block's classifiers are the outputs of one booster: each has its own trees, and they share the binning."""

    settings_type = TreeSettings
    suffix = ".ubj"

    def alarm_folds(self, training: Dataset) -> int:
        return super().alarm_folds(training) if len(training.counters) <= _QUICK_WINDOWS else 0

    def fit_block(self, block: Block, windows: pd.DataFrame, positive: pd.DataFrame) -> Booster:
        rates, targets = per_cycle(windows, block.counters), positive.loc[windows["design"]].to_numpy()
        return fit_trees(rates, targets, windows["cycles"].to_numpy(), "binary:logistic", self.settings, self.seed)

    def score_block(self, block: Block, classifiers: Booster, windows: pd.DataFrame) -> np.ndarray:
        """The mean over each trace's cycles."""
        confidence = classifiers.inplace_predict(per_cycle(windows, block.counters)).reshape(len(windows), -1)
        cycles, starts = counts(windows, ["cycles"]), trace_starts(windows)
        return np.add.reduceat(confidence * cycles, starts) / np.add.reduceat(cycles, starts)

    def save_block(self, classifiers: Booster, path: Path) -> None:
        classifiers.save_model(path)

    def load_block(self, path: Path) -> Booster:
        return load_trees(path)
