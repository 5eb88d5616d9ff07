"""A co-design predictor in MLflow's model format, and what `mlflow.pyfunc.load_model` gives for one.

Stored models name this module, so it stays here. Reading one does not need MLflow.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from uarchlab.codesign.answers import predictions
from uarchlab.codesign.checks import checked_programs
from uarchlab.codesign.model import MODEL_FILE, Predictor
from uarchlab.codesign.table import TOTALS, RunTable
from uarchlab.files import require_model

DATA = Path("data/predictor")


def read_predictor(folder: Path) -> Predictor:
    """Nothing in the folder is unpickled or run."""
    require_model(folder, DATA / MODEL_FILE, "a co-design predictor")
    return Predictor.load(folder / DATA)


@dataclass(frozen=True)
class ServedPredictor:
    predictor: Predictor

    def get_raw_model(self) -> Predictor:
        return self.predictor

    def predict(self, runs: pd.DataFrame, params: dict[str, Any]) -> pd.DataFrame:
        """From runs, joined with their architectures' parameters, to a row for each untuned one."""
        names = list(self.predictor.parameters)
        parameters = runs.drop_duplicates("architecture").set_index("architecture")[names]
        runs = runs.drop(columns=names)
        table = RunTable("the input", runs.reindex(columns=runs.columns.union(TOTALS, sort=False)), parameters)
        model = self.predictor
        return pd.DataFrame(
            predictions(checked_programs(table), params["metric"], model.estimate, False, model.settings)
        )


def _load_pyfunc(data_path: str) -> ServedPredictor:
    return ServedPredictor(Predictor.load(Path(data_path)))
