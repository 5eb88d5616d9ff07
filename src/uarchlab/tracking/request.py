"""A request to a served model is saved as tables, so that the readers of the commands read it too."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from uarchlab.support.errors import InputError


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
