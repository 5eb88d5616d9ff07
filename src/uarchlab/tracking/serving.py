"""What `mlflow.pyfunc.load_model` gives for a localizer. Stored models name this module, so it stays here."""

from dataclasses import asdict, dataclass
from pathlib import Path

import pandas as pd

from uarchlab.localize.answers.answer import answer_designs
from uarchlab.localize.model import Localizer
from uarchlab.support.errors import InputError, listing
from uarchlab.support.tables.reading import plain_name
from uarchlab.traces.dataset import LABELS, TRACE
from uarchlab.traces.storage import read_dataset
from uarchlab.tracking.request import request_folder, save_table

_DECLARED = "architecture."


@dataclass(frozen=True)
class ServedLocalizer:
    localizer: Localizer

    def get_raw_model(self) -> Localizer:
        return self.localizer

    def predict(self, windows: pd.DataFrame) -> pd.DataFrame:
        """From a counters table to a row for each design, with the fields of `uarchlab locate --json`."""
        with request_folder() as folder:
            for name, table in _tables(windows).items():
                save_table(table, folder / name)
            answers = answer_designs(self.localizer, read_dataset(folder))
        # As objects, since pandas would turn a None into NaN, which JSON lacks.
        return pd.DataFrame(map(asdict, answers), dtype=object)


def _tables(windows: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """A request is a dataset's three tables, joined."""
    if not isinstance(windows, pd.DataFrame):
        raise InputError("expected a table: CSV, Parquet, or JSON with `dataframe_split` or `dataframe_records`")
    windows = windows.rename(
        columns=lambda name: key if (key := plain_name(str(name))) in (*TRACE, *LABELS) else str(name)
    )
    if absent := [name for name in TRACE if name not in windows]:
        raise InputError(f"the table has no column named {listing(absent)}")
    if name := listing(windows[TRACE].select_dtypes("number")):
        raise InputError(f"column {name} holds numbers, where 007 would be 7; send it as text, in JSON or Parquet")
    declared = {name: name[len(_DECLARED) :] for name in windows if name.lower().startswith(_DECLARED)}
    described = [*windows.columns.intersection(LABELS), *declared]
    designs = windows[["design", *described]].drop_duplicates()
    if len(repeated := designs["design"][designs["design"].duplicated()]):
        raise InputError(f"the rows of design {listing(repeated.unique())} disagree in {listing(described)}")
    tables = {"counters": windows.drop(columns=described)}
    if declared:
        given = designs[list(declared)].notna().any(axis="columns")
        names = designs.reindex(columns=["architecture"])["architecture"].astype("str")
        designs["architecture"] = names.fillna(designs["design"].where(given))
        tables["architectures"] = designs.loc[given, ["architecture", *declared]].rename(columns=declared)
    return tables | {"designs": designs.drop(columns=list(declared))}


def _load_pyfunc(data_path: str) -> ServedLocalizer:
    return ServedLocalizer(Localizer.load(Path(data_path)))
