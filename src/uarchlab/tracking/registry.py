"""The model registry: Staging, Production, promotion and rollback."""

import json
import re
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import mlflow.artifacts
from mlflow.entities.model_registry import ModelVersion

from uarchlab.support.errors import CheckError, InputError, listing
from uarchlab.tracking.store import Store, open_store, unless_it_exists

Loaded = TypeVar("Loaded")

PREFIX, PREDICTOR_PREFIX = _PREFIXES = "localizer-", "predictor-"
STAGING, PRODUCTION, ARCHIVED = "Staging", "Production", "Archived"
_UNDO_DEPTH = 500


@dataclass(frozen=True)
class Version:
    """`validation_score` is measured on the cases whose hash is `validation_set`; higher is better."""

    name: str
    version: int
    stage: str
    method: str | None
    validation_score: float | None
    validation_set: str | None
    fingerprint: str | None
    run_id: str | None

    def __str__(self) -> str:
        return f"{self.name} version {self.version} ({self.method}): {self.stage}"

    @classmethod
    def of(cls, entry: ModelVersion) -> "Version":
        tags = entry.tags
        return cls(
            entry.name,
            int(entry.version),
            entry.current_stage or "None",
            tags.get("method"),
            float(tags["validation_score"]) if "validation_score" in tags else None,
            tags.get("validation_set"),
            tags.get("fingerprint"),
            entry.run_id,
        )


class RegisteredModel:
    """One dataset's versions."""

    def __init__(self, store: Store, name: str) -> None:
        self.client, self.local, self.name = store.client, store.local, name

    def versions(self) -> list[Version]:
        found = self.client.search_model_versions(f"name = '{self.name}'")
        return sorted(map(Version.of, found), key=lambda version: version.version)

    def newest(self, stage: str) -> Version | None:
        return next((version for version in reversed(self.versions()) if version.stage == stage), None)

    def get(self, number: int) -> Version:
        return Version.of(self.client.get_model_version(self.name, str(number)))

    def add(self, model_id: str, run_id: str, tags: dict[str, str]) -> Version:
        if self.name not in _names(self.client):
            with unless_it_exists():
                self.client.create_registered_model(self.name)
        entry = self.client.create_model_version(self.name, f"models:/{model_id}", run_id, tags, model_id=model_id)
        return Version.of(entry)

    def move(self, stages: Mapping[int, str], replaced: list[int] | None = None) -> None:
        """The one place that sets stages, and with them the aliases. A new Production archives the old one.

        In the local store this is one step. On a server, each next call mends the aliases of one that was cut short.
        """
        before = {version.version: version.stage for version in self.versions()}
        displaced = [number for number, stage in before.items() if stage == PRODUCTION in stages.values()]
        after = before | dict.fromkeys(displaced, ARCHIVED) | dict(stages)
        held = {alias: int(number) for alias, number in self.client.get_registered_model(self.name).aliases.items()}
        holders = {
            stage.lower(): max((number for number in after if after[number] == stage), default=None)
            for stage in (PRODUCTION, STAGING)
        }
        aliases = {alias: number for alias, number in holders.items() if number != held.get(alias)}
        if not stages and not aliases:
            return
        history = json.dumps((self.replaced if replaced is None else replaced)[-_UNDO_DEPTH:])
        if self.local:
            self.local.arrange(self.name, {number: after[number] for number in [*displaced, *stages]}, aliases, history)
            return
        for number, stage in sorted(stages.items(), key=lambda move: move[1] != PRODUCTION):  # never without one
            self.client.transition_model_version_stage(self.name, str(number), stage, stage == PRODUCTION)
        if replaced is not None:
            self.client.set_registered_model_tag(self.name, "replaced", history)
        for alias, holder in aliases.items():
            if holder:
                self.client.set_registered_model_alias(self.name, alias, str(holder))
            else:
                self.client.delete_registered_model_alias(self.name, alias)

    @property
    def replaced(self) -> list[int]:
        """The versions that promotions took out of Production, the latest last."""
        return json.loads(self.client.get_registered_model(self.name).tags.get("replaced", "[]"))

    def fill_production(self, validation_set: str) -> None:
        """If Production is empty, put the best Staging version there; of equals, the newest."""
        staged = [v for v in self.versions() if v.stage == STAGING and v.validation_set == validation_set]
        best = max(staged, key=lambda v: (v.validation_score, v.version), default=None)
        self.move({best.version: PRODUCTION} if best and not self.newest(PRODUCTION) else {})


def list_models() -> list[Version]:
    """Every version of every registered model."""
    with open_store() as store:
        return [version for name in _names(store.client) for version in RegisteredModel(store, name).versions()]


def promote(name: str | None = None, version: int | None = None, force: bool = False) -> Version:
    """Move a version (the newest in Staging) to Production, if it is no worse than the one there."""
    with open_store() as store:
        model = _choose(store, name)
        candidate = model.newest(STAGING) if version is None else model.get(version)
        if not candidate:
            raise InputError(f"{model.name}: has no version in Staging")
        current, replaced = model.newest(PRODUCTION), model.replaced
        if current and current != candidate:
            if not force:
                _require_no_worse(candidate, current)
            replaced.append(current.version)
        model.move({candidate.version: PRODUCTION}, replaced)
        return model.get(candidate.version)


def rollback(name: str | None = None) -> Version:
    """Undo the last promotion: the version it replaced is in Production again, and it in Staging."""
    with open_store() as store:
        model = _choose(store, name)
        current, replaced = model.newest(PRODUCTION), model.replaced
        if not current or not replaced:
            raise InputError(f"{model.name}: there is no promotion to undo")
        restored = model.get(replaced.pop()).version
        model.move({current.version: STAGING} | {restored: PRODUCTION}, replaced)
        return model.get(restored)


def fetch_model(address: str, read: Callable[[Path], Loaded]) -> Loaded:
    """The model at an MLflow address, such as `models:/NAME/Production`."""
    with open_store() as store, tempfile.TemporaryDirectory() as scratch:
        if meant := _of_dataset(_names(store.client), re.split("[/@]", address)[1]):
            raise InputError(f"{address}: the model's name is {' or '.join(meant)}")
        return read(Path(mlflow.artifacts.download_artifacts(address, dst_path=scratch)))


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


def _names(client: mlflow.MlflowClient) -> list[str]:
    found = (client.search_registered_models(f"name LIKE '{prefix}%'", max_results=1000) for prefix in _PREFIXES)
    return sorted(model.name for models in found for model in models if "'" not in model.name)


def _of_dataset(names: list[str], dataset: str) -> list[str]:
    return [prefix + dataset for prefix in _PREFIXES if prefix + dataset in names]


def _choose(store: Store, name: str | None) -> RegisteredModel:
    """The model named in full or by its dataset; or the only one."""
    names = _names(store.client)
    matches = names if name is None else [name] if name in names else _of_dataset(names, name)
    if len(matches) != 1:
        cause = f"there is no registered model {name}" if name and not matches else "name a model"
        raise InputError(f"{cause}; the registry has: {listing(names) or 'none'}")
    return RegisteredModel(store, matches[0])
