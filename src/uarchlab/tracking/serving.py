"""What `mlflow.pyfunc.load_model` gives for a localizer. Stored models name this module, so it stays here."""

from dataclasses import asdict
from pathlib import Path

import pandas as pd

from uarchlab.tracking.request import Served, read_request
from uarchlab.workflows.load import Model


def _load_pyfunc(data_path: str) -> Served:
    model = Model.load(Path(data_path))

    def predict(windows: pd.DataFrame) -> pd.DataFrame:
        """From a counters table to a row for each design, with the fields of `uarchlab locate --json`."""
        with read_request(windows) as dataset:
            answers = model.locate(dataset)
        # As objects, since pandas would turn a None into NaN, which JSON lacks.
        return pd.DataFrame(map(asdict, answers), dtype=object)

    return Served(model, predict)
