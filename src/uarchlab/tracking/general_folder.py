"""The general model in MLflow's model format, and what `mlflow.pyfunc.load_model` gives for it.

Stored models name this module, so it stays here.
"""

from dataclasses import asdict, dataclass
from pathlib import Path

import pandas as pd

from uarchlab.localize.stalls.general.model import GeneralModel
from uarchlab.support.errors import InputError
from uarchlab.support.manifests import read_manifest, require_model
from uarchlab.tracking.packaging import columns, write_pyfunc
from uarchlab.tracking.request import read_request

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

    signature = {"outputs": columns({"design": "string", "verdict": "string", "ranking": "any"})}
    write_pyfunc(folder, MODEL_FILE.parent, save, __name__, signature)


@dataclass(frozen=True)
class ServedGeneralModel:
    model: GeneralModel

    def get_raw_model(self) -> GeneralModel:
        return self.model

    def predict(self, windows: pd.DataFrame) -> pd.DataFrame:
        """From a counters table with a column `reference` to a row for each design that has one."""
        from uarchlab.workflows.compare import compare_designs

        with read_request(windows) as dataset:
            answers = [
                {"design": name, **asdict(answer)} for name, answer in compare_designs(dataset, self.model).items()
            ]
        return pd.DataFrame(answers, dtype=object)


def _load_pyfunc(data_path: str) -> ServedGeneralModel:
    return ServedGeneralModel(read_general_file(Path(data_path, MODEL_FILE.name)))
