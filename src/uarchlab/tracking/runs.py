"""Log trained and evaluated models as MLflow runs, and register them."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mlflow
from mlflow.entities import Dataset, DatasetInput, InputTag, Metric, Run

from uarchlab.localize.model import CARD_FILE, FORMAT
from uarchlab.localize.results import HoldoutResult
from uarchlab.support.digests import digest_of, folder_digest
from uarchlab.support.errors import InputError
from uarchlab.support.manifests import read_manifest
from uarchlab.tracking.model_folder import DATA
from uarchlab.tracking.packaging import log_model
from uarchlab.tracking.provenance import provenance
from uarchlab.tracking.registry import PREFIX, STAGING, RegisteredModel, Version
from uarchlab.tracking.run_metrics import evaluation_metrics
from uarchlab.tracking.store import Store, open_store, unless_it_exists


@dataclass(frozen=True)
class Trial:
    """One method on one dataset. `report` is a folder of its evaluation, if there are test designs."""

    model: Path
    report: Path | None
    holdout: HoldoutResult
    parameters: Mapping[str, object]
    cost: Mapping[str, float]


@dataclass(frozen=True)
class TrackedDataset:
    name: str
    path: Path
    digest: str


def checked_name(name: str, prefix: str = PREFIX) -> str:
    """The dataset's part of a registered model's name."""
    if not re.fullmatch(r"\w[\w.-]{0,99}", dataset := name.removeprefix(prefix), re.ASCII):
        raise InputError(f"{dataset!r} cannot name a registered model; use letters, digits, `-`, `_` and `.`")
    return dataset


def register_trials(dataset: TrackedDataset, trials: Sequence[Trial], comparison: Path | None = None) -> list[Version]:
    """Log and register whatever the store lacks, and fill an empty Production. Returns each trial's version.

    An ensemble comes after its members. `comparison` is a folder of plots of all the trials, for a run of its own.
    """
    checked_name(dataset.name)
    with open_store(create=True) as store:
        experiment = Experiment(store, dataset)
        versions = [experiment.register(trial) for trial in trials]
        if comparison:
            runs = experiment.run_ids
            experiment.run("comparison", digest_of(runs), runs, lambda run: mlflow.log_artifacts(str(comparison)))
        return experiment.settle(versions, trials[0].holdout.digest)


class Experiment:
    """One dataset's runs, and its registered model of the same name."""

    def __init__(self, store: Store, dataset: TrackedDataset, prefix: str = PREFIX) -> None:
        self.client, self.dataset = store.client, dataset
        self.model = RegisteredModel(store, prefix + dataset.name)
        self.run_ids: dict[str, str] = {}
        if not self.client.get_experiment_by_name(self.model.name):
            kind = {"mlflow.experimentKind": "custom_model_development"}
            with unless_it_exists():
                self.client.create_experiment(self.model.name, store.artifact_location(self.model.name), kind)
        found = self.client.get_experiment_by_name(self.model.name)
        assert found
        self.id = found.experiment_id
        if found.lifecycle_stage == "deleted":
            self.client.restore_experiment(self.id)
        if store.local:
            self._delete_unfinished()

    def _delete_unfinished(self) -> None:
        """The local store is locked, so a run of ours that is not finished was cut short."""
        for run in self.client.search_runs([self.id], "tags.fingerprint LIKE '%' AND attributes.status != 'FINISHED'"):
            for model in self.client.search_logged_models([self.id], f"source_run_id = '{run.info.run_id}'"):
                self.client.delete_logged_model(model.model_id)
            self.client.delete_run(run.info.run_id)

    def register(self, trial: Trial) -> Version:
        card = read_manifest(trial.model / DATA / CARD_FILE, FORMAT)
        method, holdout = card["method"], trial.holdout
        fingerprint = digest_of([folder_digest(trial.model / DATA), holdout.digest, holdout.score])
        parameters = {"method": method, "dataset": self.dataset.name, "seed": card["seed"], **trial.parameters}
        parameters |= {"validation_architectures": ", ".join(holdout.architectures), **dict(_flat(card["settings"]))}

        def log(run: Run) -> None:
            mlflow.log_params(parameters)
            mlflow.set_tag("model_id", log_model(trial.model))
            mlflow.log_metrics({"validation_score": holdout.score, **trial.cost, **card["diagnostics"]})
            if trial.report:
                # Time follows the step, since some of the UI's charts are drawn against time.
                points = evaluation_metrics(trial.report)
                metrics = [Metric(key, value, run.info.start_time + step, step) for key, value, step in points]
                self.client.log_batch(run.info.run_id, metrics)
                mlflow.log_artifacts(str(trial.report), "evaluation")

        members = {name: self.run_ids[name] for name in card["settings"].get("members", []) if name in self.run_ids}
        report = trial.report and folder_digest(trial.report)
        run = self.run(method, digest_of([fingerprint, self.dataset.digest, parameters, report]), members, log)
        self.run_ids[method] = run.info.run_id
        return self.version(run, method, holdout.score, holdout.digest, fingerprint)

    def version(self, run: Run, method: str, score: float, validation_set: str, fingerprint: str) -> Version:
        """The version with this fingerprint. A new one is of the model that `run` logged, and enters Staging."""
        version = next((known for known in self.model.versions() if known.fingerprint == fingerprint), None)
        if not version:
            tags = {"method": method, "validation_score": str(score), "validation_set": validation_set}
            version = self.model.add(run.data.tags["model_id"], run.info.run_id, tags | {"fingerprint": fingerprint})
        if version.stage == "None":
            self.model.move({version.version: STAGING})
        return version

    def settle(self, versions: Sequence[Version], validation_set: str) -> list[Version]:
        """Fill an empty Production, and return `versions` as they then stand."""
        self.model.fill_production(validation_set)
        return [self.model.get(version.version) for version in versions]

    def run(self, name: str, fingerprint: str, members: Mapping[str, str], log: Callable[[Run], None]) -> Run:
        """The finished run with this fingerprint; `log` fills a new one. `members` are runs that it links to."""
        finished = f"tags.fingerprint = '{fingerprint}' AND attributes.status = 'FINISHED'"
        if found := self.client.search_runs([self.id], finished, max_results=1):
            return found[0]
        tags = {"fingerprint": fingerprint, **provenance()} | {f"member.{key}": run for key, run in members.items()}
        links = ", ".join(f"[{key}](#/experiments/{self.id}/runs/{run})" for key, run in members.items())
        name = "-".join(filter(None, [name, tags.get("dvc_experiment")]))
        description = f"Made of {links}." if links else None
        # Nested, since the caller may have a run of their own open.
        with mlflow.start_run(None, self.id, name, nested=True, tags=tags, description=description) as run:
            source = json.dumps({"uri": str(self.dataset.path)})
            used = Dataset(self.dataset.name, self.dataset.digest, "local", source)
            self.client.log_inputs(run.info.run_id, [DatasetInput(used, [InputTag("mlflow.data.context", "training")])])
            log(run)
        return self.client.get_run(run.info.run_id)


def _flat(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        yield from _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]
