"""An MLflow client on the store that `MLFLOW_TRACKING_URI` names, or else on the project's `mlruns/`."""

import logging
import os
import sqlite3
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

import mlflow
from mlflow.exceptions import MlflowException
from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore
from sqlalchemy.exc import DBAPIError

from uarchlab.support.errors import InputError
from uarchlab.support.outputs import replacing_file
from uarchlab.tracking.local_store import LocalStore

_VARIABLE = "MLFLOW_TRACKING_URI"

# It logs a traceback for each error that it also raises.
logging.getLogger("mlflow.store.db.utils").setLevel(logging.CRITICAL)


@dataclass(frozen=True)
class Store:
    uri: str
    local: LocalStore | None
    client: mlflow.MlflowClient

    def artifact_location(self, experiment: str) -> str | None:
        return (self.local.artifacts / experiment).as_uri() if self.local else None


@contextmanager
def open_store(create: bool = False) -> Iterator[Store]:
    """The local store is locked while it is open, so that changes to the registry do not interleave."""
    local = LocalStore.find()
    uri = local.uri if local else os.environ[_VARIABLE]
    if local and not create:
        local.require()
    elif not create and uri.startswith("sqlite:///") and not Path(uri.removeprefix("sqlite:///")).exists():
        raise InputError(f"MLFLOW_TRACKING_URI: there is no database at {uri}")
    with local.lock() if local else nullcontext(), warnings.catch_warnings(), _addressed(uri):
        warnings.filterwarnings("ignore", category=FutureWarning)  # stages are deprecated, and still used
        try:
            if local:
                _create(local)
                local.settle()
            yield Store(uri, local, mlflow.MlflowClient(uri))
        except (MlflowException, DBAPIError) as error:
            cause: BaseException = error
            while cause.__cause__:
                cause = cause.__cause__
            if local and isinstance(cause, sqlite3.Error):
                raise InputError(f"{local.database}: cannot be used ({cause})") from error
            raise InputError(f"MLflow: {error}") from error


@contextmanager
def unless_it_exists() -> Iterator[None]:
    """Around the creation of something that another client of a server may have just created."""
    try:
        yield
    except MlflowException as error:
        if error.error_code != "RESOURCE_ALREADY_EXISTS":
            raise


@contextmanager
def _addressed(uri: str) -> Iterator[None]:
    """Point MLflow's own functions at `uri`, and then leave the caller's process as it was."""
    variable = os.environ.get(_VARIABLE)
    before = mlflow.get_tracking_uri() if mlflow.is_tracking_uri_set() else None
    mlflow.set_tracking_uri(uri)
    try:
        yield
    finally:
        # This sets the variable too. An address that came from it must not outlive it.
        mlflow.set_tracking_uri(None if before == variable else before)  # type: ignore[arg-type]
        if variable:
            os.environ[_VARIABLE] = variable


def _create(local: LocalStore) -> None:
    """The database appears whole: MLflow cannot open one whose creation was interrupted."""
    if not local.database.exists():
        with replacing_file(local.database) as draft:
            SqlAlchemyStore(f"sqlite:///{draft}", local.artifacts.as_uri()).engine.dispose()
