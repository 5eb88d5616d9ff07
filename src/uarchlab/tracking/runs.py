"""Log records as MLflow runs, and register their models. Every kind of model goes this one way."""

import json
import time
from collections.abc import Iterator, Mapping, Sequence

from uarchlab.support.digests import digest_of, file_digest, folder_digest
from uarchlab.tracking.mlflow_api import entities
from uarchlab.tracking.promotions import STAGING, RegisteredModel
from uarchlab.tracking.provenance import provenance
from uarchlab.tracking.record import Experiment, Record, Version
from uarchlab.tracking.store import OpenStore, ignoring, open_store

_DESCRIPTION = "mlflow.note.content"
_EXISTS = "RESOURCE_ALREADY_EXISTS"  # another client of the server may have just made it


def log_runs(experiment: Experiment, records: Sequence[Record]) -> None:
    """A new run for each record."""
    with open_store(create=True) as store:
        log = _Log(store, experiment)
        for record in records:
            log.add(record)


def register_runs(experiment: Experiment, records: Sequence[Record]) -> list[Version]:
    """Log the records that the store lacks, and return a version for each that has a model and its validation.

    A new version enters Staging, and the best of them fills an empty Production. Once someone has emptied Production,
    only a model that was never logged before can fill it.
    """
    with open_store(create=True) as store:
        log, numbers, new = _Log(store, experiment), [], []
        for record in records:
            known = log.find(record)
            run = known or log.add(record)
            if record.model and record.validation:
                numbers.append(log.register(record, run))
                new += [] if known else numbers[-1:]
        if not numbers:
            return []
        model = RegisteredModel(store.client, experiment.name)
        entering = {number: STAGING for number in numbers if model.stages[number] == "None"}
        model.stages |= entering
        eligible = entering.keys() & new if model.replaced else numbers
        staged = [model.get(number) for number in eligible if model.stages[number] == STAGING]
        if staged and not model.production:
            model.promote(max(staged, key=lambda version: (version.validation_score, version.version)).version)
        model.save()
        return [model.get(number) for number in numbers]


class _Log:
    """One experiment, in an open store."""

    def __init__(self, store: OpenStore, experiment: Experiment) -> None:
        self.store, self.client, self.experiment = store, store.client, experiment
        self.provenance = provenance()
        self.run_ids: dict[str, str] = {}
        if not self.client.get_experiment_by_name(experiment.name):
            location = (store.local.artifacts / experiment.name).as_uri() if store.local else None
            with ignoring(_EXISTS):
                self.client.create_experiment(
                    experiment.name, location, {"mlflow.experimentKind": "custom_model_development"}
                )
        found = self.client.get_experiment_by_name(experiment.name)
        assert found
        self.id = found.experiment_id
        if found.lifecycle_stage == "deleted":
            self.client.restore_experiment(self.id)
        if _DESCRIPTION not in found.tags:
            self.client.set_experiment_tag(self.id, _DESCRIPTION, experiment.description)
        if store.local:
            self._delete_unfinished()

    def find(self, record: Record) -> entities.Run | None:
        finished = f"tags.fingerprint = '{self._fingerprint(record)}' AND attributes.status = 'FINISHED'"
        if run := next(iter(self.client.search_runs([self.id], finished, max_results=1)), None):
            self.run_ids[record.name] = run.info.run_id
        return run

    def add(self, record: Record) -> entities.Run:
        client, end = self.client, time.time_ns() // 1_000_000
        start = end - round(1000 * record.seconds)
        members = {name: self.run_ids[name] for name in record.members if name in self.run_ids}
        links = ", ".join(f"[{name}](#/experiments/{self.id}/runs/{run})" for name, run in members.items())
        tags = self.provenance | {f"member.{name}": run for name, run in members.items()}
        tags[_DESCRIPTION] = record.description + (f" Made of {links}." if links else "")
        tags["fingerprint"] = self._fingerprint(record)
        name = "-".join(filter(None, [record.name, tags.get("dvc_experiment")]))
        run_id = self.run_ids[record.name] = client.create_run(self.id, start, tags, name).info.run_id

        given = dict(_flat(record.parameters))
        if path := self.experiment.dataset:
            given["dataset"] = dataset = self.experiment.name.partition("-")[2]
            used = entities.Dataset(dataset, self.experiment.digest, "local", json.dumps({"uri": str(path)}))
            context = entities.InputTag("mlflow.data.context", "training" if record.model else "evaluation")
            client.log_inputs(run_id, [entities.DatasetInput(used, [context])])
        parameters = [entities.Param(key, str(value)) for key, value in given.items()]
        client.log_batch(run_id, list(_metrics(record, start)), parameters, synchronous=True)
        for place, path in record.artifacts.items():
            (client.log_artifacts if path.is_dir() else client.log_artifact)(run_id, str(path), place or None)
        if record.model:
            model_id = client.create_logged_model(self.id, "model", run_id).model_id
            client.log_model_artifacts(model_id, str(record.model))
            client.finalize_logged_model(model_id, "READY")
            client.log_outputs(run_id, [entities.LoggedModelOutput(model_id, step=0)])
        client.set_terminated(run_id, end_time=end)
        return client.get_run(run_id)

    def register(self, record: Record, run: entities.Run) -> int:
        """The number of the version of this record's model; it is made from `run` if there is none."""
        assert record.validation and run.outputs
        client, name, score = self.client, self.experiment.name, record.validation.score
        fingerprint = _model_fingerprint(record)
        if known := client.search_model_versions(f"name = '{name}' AND tags.fingerprint = '{fingerprint}'"):
            return min(int(version.version) for version in known)
        with ignoring(_EXISTS):
            client.create_registered_model(name, description=self.experiment.description)
        model = client.get_logged_model(run.outputs.model_outputs[0].model_id)
        tags = {"method": record.name, "validation_score": str(score), "validation_set": record.validation.digest}
        version = client.create_model_version(
            name,
            model.artifact_location,
            run.info.run_id,
            tags | {"fingerprint": fingerprint},
            description=f"{record.description} Validation score {score:.4f}.",
            model_id=model.model_id if self.store.uri == self.store.registry_uri else None,
        )
        return int(version.version)

    def _fingerprint(self, record: Record) -> str:
        """Metrics are left out, since measured times differ between runs of the same work."""
        files = [(folder_digest if path.is_dir() else file_digest)(path) for path in record.artifacts.values()]
        return digest_of([record.name, record.parameters, files, _model_fingerprint(record), self.experiment.digest])

    def _delete_unfinished(self) -> None:
        """The local store is locked, so a run of ours that is not finished was cut short."""
        for run in self.client.search_runs([self.id], "tags.fingerprint LIKE '%' AND attributes.status != 'FINISHED'"):
            for model in self.client.search_logged_models([self.id], f"source_run_id = '{run.info.run_id}'"):
                self.client.delete_logged_model(model.model_id)
            self.client.delete_run(run.info.run_id)


def _model_fingerprint(record: Record) -> str:
    """Of the model's data and its validation. The rest of its folder changes with the libraries' versions."""
    data = [folder_digest(path) for path in record.model.glob("data/*") if path.is_dir()] if record.model else []
    return digest_of([*data, *([record.validation.digest, record.validation.score] if record.validation else [])])


def _metrics(record: Record, start: int) -> Iterator[entities.Metric]:
    scores = ["0_validation_score", "validation_score"]
    metrics = {**record.metrics, **(dict.fromkeys(scores, record.validation.score) if record.validation else {})}
    for key, values in metrics.items():
        for step, value in enumerate(values, start=1) if isinstance(values, list) else [(0, values)]:
            # Time follows the step, since some of the UI's charts are drawn against time.
            yield entities.Metric(key, float(value), start + step, step)


def _flat(settings: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in settings.items():
        yield from _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]
