"""A baseline that ignores the counters, and ranks units by how many training bugs they had."""

import json
from pathlib import Path

import pandas as pd

from uarchlab.localize.method import Method, Scores
from uarchlab.localize.selection import Selection
from uarchlab.support.outputs import write_json
from uarchlab.traces.dataset import Dataset


class ClassPrior(Method):
    reads_selection = False
    reads_windows = False

    def fit(self, training: Dataset, selection: Selection) -> None:
        self._shares = training.designs["unit"].value_counts(normalize=True).sort_index().to_dict()

    def score(self, windows: pd.DataFrame) -> Scores:
        return Scores(pd.DataFrame(self._shares, index=windows["design"].unique()))

    def save(self, folder: Path) -> None:
        write_json(folder / "prior.json", self._shares)

    def load(self, folder: Path) -> None:
        self._shares = json.loads((folder / "prior.json").read_bytes())


METHOD = ClassPrior
