"""A served model and its requests, which are saved as tables so that the readers of the commands read them too."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from uarchlab.support.errors import InputError, listing
from uarchlab.support.tables.reading import plain_name
from uarchlab.traces.dataset import LABELS, TRACE, Dataset
from uarchlab.traces.storage import read_dataset

_DECLARED = "architecture."


@dataclass(frozen=True)
class Served:
    """What `mlflow.pyfunc.load_model` wraps."""

    model: object
    predict: Callable[..., pd.DataFrame]

    def get_raw_model(self) -> object:
        return self.model


@contextmanager
def request_folder() -> Iterator[Path]:
    """Bad input is raised as MLflow's own error, the only kind whose message its server passes on."""
    from uarchlab.tracking.mlflow_api import BAD_REQUEST, MlflowException

    with tempfile.TemporaryDirectory() as scratch:
        try:
            yield Path(scratch)
        except InputError as error:
            message = str(error).replace(f"{scratch}/", "").replace(scratch, "the request").replace(".parquet", "")
            raise MlflowException(message, BAD_REQUEST) from error


def save_table(table: pd.DataFrame, stem: Path) -> None:
    """A column that mixes numbers and words is saved as text."""
    if len(repeated := table.columns[table.columns.duplicated()]):
        raise InputError(f"the table has more than one column named {repeated[0]}")
    table = table.infer_objects()
    mixed = table.columns[table.dtypes == "object"]
    table.astype(dict.fromkeys(mixed, "str")).to_parquet(stem.with_suffix(".parquet"), index=False)


@contextmanager
def read_request(windows: pd.DataFrame) -> Iterator[Dataset]:
    """The dataset in a request to a localizer."""
    with request_folder() as folder:
        for name, table in _tables(windows).items():
            save_table(table, folder / name)
        yield read_dataset(folder)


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
