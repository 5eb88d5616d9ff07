"""The general model in MLflow's model format, and what `mlflow.pyfunc.load_model` gives for it.

Stored models name this module, so it stays here.
"""

from dataclasses import asdict
from pathlib import Path

import pandas as pd

from uarchlab.localize.stalls.general.model import GeneralModel
from uarchlab.support.errors import InputError
from uarchlab.support.manifests import read_manifest, require_model
from uarchlab.tracking.packaging import ANSWER_SIGNATURE, write_pyfunc
from uarchlab.tracking.request import Served, read_request

FORMAT = 1
MODEL_FILE = Path("data/general/general.json")


def read_general_model(folder: Path) -> GeneralModel:
    require_model(folder, MODEL_FILE, "a general model, as `uarchlab train-general` writes")
    return read_general_file(folder / MODEL_FILE)


def read_general_file(path: Path) -> GeneralModel:
    read_manifest(path, FORMAT)
    try:
        return GeneralModel.load(path)
    except ValueError as error:
        raise InputError(f"{path}: the model is damaged") from error


def write_general_model(model: GeneralModel, folder: Path) -> None:
    def save(data: Path) -> None:
        data.mkdir(parents=True)
        model.save(data / MODEL_FILE.name)

    write_pyfunc(folder, MODEL_FILE.parent, save, __name__, ANSWER_SIGNATURE)


def _load_pyfunc(data_path: str) -> Served:
    from uarchlab.workflows.compare import compare_designs  # which imports this module

    model = read_general_file(Path(data_path, MODEL_FILE.name))

    def predict(windows: pd.DataFrame) -> pd.DataFrame:
        """From a counters table with a column `reference` to a row for each design that has one."""
        with read_request(windows) as dataset:
            answers = compare_designs(dataset, model)
        return pd.DataFrame([{"design": name, **asdict(answer)} for name, answer in answers.items()], dtype=object)

    return Served(model, predict)
