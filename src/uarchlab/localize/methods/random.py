"""A baseline that guesses."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from uarchlab.localize.method import Method, Scores
from uarchlab.localize.selection import Selection
from uarchlab.support.outputs import write_json
from uarchlab.traces.dataset import Dataset


class RandomGuess(Method):
    """The guess is seeded by the design's own cycles, so it repeats whatever the design is called."""

    reads_selection = False
    reads_windows = False

    def fit(self, training: Dataset, selection: Selection) -> None:
        self._classes = sorted(training.designs["unit"].unique())

    def score(self, windows: pd.DataFrame) -> Scores:
        guesses = {
            design: np.random.default_rng([self.seed, int(cycles)]).random(len(self._classes))
            for design, cycles in windows.groupby("design")["cycles"].sum().items()
        }
        return Scores(pd.DataFrame.from_dict(guesses, orient="index", columns=self._classes))

    def save(self, folder: Path) -> None:
        write_json(folder / "classes.json", self._classes)

    def load(self, folder: Path) -> None:
        self._classes = json.loads((folder / "classes.json").read_bytes())


METHOD = RandomGuess
