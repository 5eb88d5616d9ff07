"""What `mlflow.pyfunc.load_model` gives for a localizer. Stored models name this module, so it stays here."""

from dataclasses import asdict, dataclass
from pathlib import Path

import pandas as pd

from uarchlab.localize.answers.answer import answer_designs
from uarchlab.localize.model import Localizer
from uarchlab.tracking.request import read_request


@dataclass(frozen=True)
class ServedLocalizer:
    localizer: Localizer

    def get_raw_model(self) -> Localizer:
        return self.localizer

    def predict(self, windows: pd.DataFrame) -> pd.DataFrame:
        """From a counters table to a row for each design, with the fields of `uarchlab locate --json`."""
        with read_request(windows) as dataset:
            answers = answer_designs(self.localizer, dataset)
        # As objects, since pandas would turn a None into NaN, which JSON lacks.
        return pd.DataFrame(map(asdict, answers), dtype=object)


def _load_pyfunc(data_path: str) -> ServedLocalizer:
    return ServedLocalizer(Localizer.load(Path(data_path)))
