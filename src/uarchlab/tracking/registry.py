"""The commands on the model registry: list, promote, roll back and fetch."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from uarchlab.support.errors import CheckError, InputError, listing
from uarchlab.tracking.local_store import ADDRESS
from uarchlab.tracking.mlflow_api import download_artifacts
from uarchlab.tracking.promotions import RegisteredModel
from uarchlab.tracking.record import PREFIXES, Version
from uarchlab.tracking.store import OpenStore, ignoring, open_store

Loaded = TypeVar("Loaded")
_QUIET_SECONDS = 0.3  # several times what a server takes for one request


def list_models() -> list[Version]:
    """Every version of every registered model."""
    with open_store() as store:
        return [version for name in _names(store) for version in _current(store, name).versions()]


def promote(name: str | None = None, version: int | None = None, force: bool = False) -> Version:
    """Move a version (the newest in Staging) to Production, if it is no worse than the one there."""
    with open_store() as store:
        model = _choose(store, name)
        if (number := model.staging if version is None else int(version)) is None:
            raise InputError(f"{model.name}: has no version in Staging")
        candidate = model.get(number)
        if model.production not in (None, number) and not force:
            _require_no_worse(candidate, model.get(model.production))
        model.promote(number)
        model.save()
        return model.get(number)


def rollback(name: str | None = None) -> Version:
    """Undo the last promotion: the version it replaced is in Production again, and it in Staging."""
    with open_store() as store:
        model = _choose(store, name)
        restored = model.roll_back()
        model.save()
        return model.get(restored)


def fetch_model(address: str, read: Callable[[Path], Loaded]) -> Loaded:
    """The model at an MLflow address, such as `models:/NAME/Production`."""
    with open_store() as store, tempfile.TemporaryDirectory() as scratch:
        location = _location(store, address)
        return read(Path(download_artifacts(location, dst_path=scratch, tracking_uri=store.uri)))


def _location(store: OpenStore, address: str) -> str:
    """MLflow's own look-up would ask its global registry, whichever one it is given."""
    if not (parts := ADDRESS.fullmatch(address)):
        if not address.startswith("models:/m-"):
            raise InputError(f"{address}: expected models:/NAME/STAGE, models:/NAME/VERSION or models:/NAME@ALIAS")
        return store.client.get_logged_model(address.removeprefix("models:/")).artifact_location
    name = parts["name"]
    if name not in (names := _names(store)) and (meant := _of_dataset(names, name)):
        raise InputError(f"{address}: the model's name is {' or '.join(meant)}")
    model = _current(store, name)
    known = {"latest": max(model.stages, default=None), "production": model.production, "staging": model.staging}
    if parts["alias"]:
        number = (model.aliases | known).get(parts["alias"])
    else:
        named = {key.lower(): n for n, stage in sorted(model.stages.items()) for key in (stage, str(n))}
        number = (named | known).get(parts["version"].lower())
    if not number:
        raise InputError(f"{address}: no version has this address; `uarchlab models list` shows them")
    return store.client.get_model_version_download_uri(name, str(number))


def _current(store: OpenStore, name: str) -> RegisteredModel:
    """Writes back what follows from changes made in MLflow, unless the model is another program's or is read-only.

    A state that does not hold still is left to the client that is halfway through changing it.
    """
    model = RegisteredModel(store.client, name)
    if model.is_ours and any(changes := model.changes()):
        time.sleep(_QUIET_SECONDS)
        if (model := RegisteredModel(store.client, name)).changes() == changes:
            with ignoring("PERMISSION_DENIED"):
                model.save()
    return model


def _require_no_worse(candidate: Version, current: Version) -> None:
    subject = f"{candidate.name}: version {candidate.version} ({candidate.method})"
    rival = f"version {current.version} ({current.method}), in Production"
    ours, theirs = candidate.validation_score, current.validation_score
    if ours is None or theirs is None or candidate.validation_set != current.validation_set:
        raise CheckError(f"{subject} was not validated on the same designs as {rival}; --force promotes it anyway")
    if ours < theirs:
        raise CheckError(
            f"{subject} is worse than {rival}: validation score {ours:.4f} against {theirs:.4f}; "
            "--force promotes it anyway"
        )


def _names(store: OpenStore) -> list[str]:
    found = (store.client.search_registered_models(f"name LIKE '{prefix}%'", max_results=1000) for prefix in PREFIXES)
    return sorted(model.name for models in found for model in models if "'" not in model.name)


def _of_dataset(names: list[str], dataset: str) -> list[str]:
    return [prefix + dataset for prefix in PREFIXES if prefix + dataset in names]


def _choose(store: OpenStore, name: str | None) -> RegisteredModel:
    """The model named in full or by its dataset; or the only one."""
    names = _names(store)
    matches = names if name is None else [name] if name in names else _of_dataset(names, name)
    if len(matches) != 1:
        cause = f"there is no registered model {name}" if name and not matches else "name a model"
        raise InputError(f"{cause}; the registry has: {listing(names) or 'none'}")
    return RegisteredModel(store.client, matches[0])
