"""An MLflow client on the stores that `MLFLOW_TRACKING_URI` and `MLFLOW_REGISTRY_URI` name, or else on `mlruns/`.

Only the client is used, never MLflow's active run or global addresses, so the caller's own runs are left alone.
"""

import os
import sqlite3
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from uarchlab.support.errors import InputError
from uarchlab.tracking.local_store import LocalStore, named_store
from uarchlab.tracking.mlflow_api import MlflowClient, MlflowException


@dataclass(frozen=True)
class OpenStore:
    uri: str
    registry_uri: str
    local: LocalStore | None
    client: MlflowClient


@contextmanager
def open_store(create: bool = False) -> Iterator[OpenStore]:
    """The local store is locked while it is open, so that changes to the registry do not interleave."""
    local = LocalStore.find()
    uri = local.uri if local else str(named_store())
    registry = os.environ.get("MLFLOW_REGISTRY_URI") or uri
    if not create and _is_missing(registry):
        raise InputError(
            f"{registry.removeprefix('sqlite:///')}: holds no registry yet; `dvc repro` or "
            "`uarchlab train --register` makes one, and MLFLOW_TRACKING_URI names another"
        )
    if not create and _is_missing(uri):
        local, uri = None, registry
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", category=FutureWarning)  # stages are deprecated, and still used
        try:
            with local.opened() if local else nullcontext():
                yield OpenStore(uri, registry, local, MlflowClient(uri, registry))
        except (MlflowException, DBAPIError) as error:
            cause: BaseException = error
            while cause.__cause__:
                cause = cause.__cause__
            if local and isinstance(cause, sqlite3.Error):
                raise InputError(f"{local.database}: cannot be used ({cause})") from error
            raise InputError(f"MLflow: {error}") from error


@contextmanager
def ignoring(error_code: str) -> Iterator[None]:
    """Like `contextlib.suppress`, for one of MLflow's error codes."""
    try:
        yield
    except MlflowException as error:
        if error.error_code != error_code:
            raise


def _is_missing(uri: str) -> bool:
    return uri.startswith("sqlite:///") and not Path(uri.removeprefix("sqlite:///").partition("?")[0]).exists()
