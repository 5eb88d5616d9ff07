"""A co-design predictor in MLflow's model format, and what `mlflow.pyfunc.load_model` gives for one.

Stored models name this module, so it stays here.
"""

from pathlib import Path
from typing import Any

import pandas as pd

from uarchlab.codesign.predictors.model import MODEL_FILE, Predictor
from uarchlab.codesign.tables.reading import KEYS, TOTALS
from uarchlab.support.manifests import require_model
from uarchlab.tracking.packaging import Schema, columns, write_pyfunc
from uarchlab.tracking.request import Served, request_folder, save_table

DATA = Path("data/predictor")


def read_predictor(folder: Path) -> Predictor:
    """Nothing in the folder is unpickled or run."""
    require_model(folder, DATA / MODEL_FILE, "a co-design predictor")
    return Predictor.load(folder / DATA)


def write_predictor(predictor: Predictor, folder: Path) -> None:
    optional = dict.fromkeys([*TOTALS, *predictor.counters, *predictor.parameters], "any")
    signature: dict[str, Schema] = {
        "inputs": columns(dict.fromkeys(KEYS, "string")) + columns(optional, required=False),
        "outputs": columns({"program": "string", "architecture": "string"})
        + columns(dict.fromkeys(["predicted", "low", "high"], "double")),
        "params": [
            {"name": "metric", "type": "string", "default": "cycles", "shape": None},
            {"name": "include_tuned", "type": "boolean", "default": False, "shape": None},
        ],
    }
    write_pyfunc(folder, DATA, predictor.save, __name__, signature)


def _load_pyfunc(data_path: str) -> Served:
    model = Predictor.load(Path(data_path))

    def predict(runs: pd.DataFrame, params: dict[str, Any]) -> pd.DataFrame:
        """From runs, joined with their architectures' parameters, to a row for each untuned one."""
        with request_folder() as folder:
            save_table(runs.drop(columns=model.parameters, errors="ignore"), folder / "runs")
            if parameters := [name for name in model.parameters if name in runs]:
                save_table(runs[["architecture", *parameters]].drop_duplicates(), folder / "architectures")
            return pd.DataFrame(model.predict(folder, params["metric"], params["include_tuned"]))

    return Served(model, predict)
