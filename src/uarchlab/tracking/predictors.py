"""Package, log and register co-design predictors, and log the studies."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import mlflow
from mlflow.entities import Run
from mlflow.models import ModelSignature
from mlflow.types.schema import AnyType, ColSpec, ParamSchema, ParamSpec, Schema

from uarchlab.codesign.predictors.model import Predictor, Validation
from uarchlab.codesign.tables.program_runs import ProgramRuns
from uarchlab.codesign.tables.reading import KEYS, TOTALS
from uarchlab.support.digests import digest_of, folder_digest
from uarchlab.tracking.packaging import pinned, write_pyfunc
from uarchlab.tracking.predictor_folder import DATA
from uarchlab.tracking.registry import PREDICTOR_PREFIX, Version
from uarchlab.tracking.runs import Experiment, TrackedDataset, checked_name
from uarchlab.tracking.store import open_store

_LIBRARIES = ["mlflow", "numpy", "pandas", "pyarrow", "pydantic", "scipy", "tqdm"]


def write_predictor(predictor: Predictor, folder: Path) -> None:
    write_pyfunc(folder, DATA.name, predictor.save, partial(_flavour, predictor))


def tracked_table(name: str, path: Path, programs: Sequence[ProgramRuns]) -> TrackedDataset:
    parts = (part for runs in programs for part in (runs.counters, runs.parameters, runs.cycles, runs.energy))
    digest = digest_of([digest_of(part.to_csv()) for part in parts])
    return TrackedDataset(checked_name(name, PREDICTOR_PREFIX), path, digest)


def register_predictors(
    dataset: TrackedDataset, validated: Mapping[Path, Validation], studies: Iterable[Path] = ()
) -> list[Version]:
    """Log and register whatever the store lacks, and fill an empty Production. Returns each predictor's version.

    `validated` is by the folder that a predictor was saved in. Each of the `studies` folders gets a run of its own.
    """
    with open_store(create=True) as store:
        experiment = Experiment(store, dataset, PREDICTOR_PREFIX)
        versions = [_register(experiment, folder, validation) for folder, validation in validated.items()]
        for study in studies:
            fingerprint = digest_of([dataset.digest, folder_digest(study)])
            experiment.run(f"study-{study.name}", fingerprint, {}, partial(_log_study, study))
        return experiment.settle(versions, next(iter(validated.values())).digest)


def _register(experiment: Experiment, data: Path, validation: Validation) -> Version:
    predictor = Predictor.load(data)
    fingerprint = digest_of([folder_digest(data), validation.digest, validation.score])

    def log(run: Run) -> None:
        mlflow.log_params({"method": predictor.method, "dataset": experiment.dataset.name, "seed": predictor.seed})
        mlflow.set_tag("model_id", mlflow.pyfunc.log_model(name="model", **_flavour(predictor, data)).model_id)
        errors = {f"validation_rmae/{metric}": error for metric, error in validation.errors.items()}
        mlflow.log_metrics({"validation_score": validation.score, "validation_cases": validation.cases, **errors})

    run = experiment.run(predictor.method, digest_of([fingerprint, experiment.dataset.digest]), {}, log)
    return experiment.version(run, predictor.method, validation.score, validation.digest, fingerprint)


def _log_study(folder: Path, run: Run) -> None:
    mlflow.log_metrics(json.loads((folder / "metrics.json").read_bytes()))
    mlflow.log_artifacts(str(folder))


def _flavour(predictor: Predictor, data: Path) -> dict[str, Any]:
    inputs = [ColSpec("string", key) for key in KEYS]
    inputs += [
        ColSpec(AnyType(), name, required=False)
        for name in dict.fromkeys([*TOTALS, *predictor.counters, *predictor.parameters])
    ]
    params = [ParamSpec("metric", "string", "cycles"), ParamSpec("include_tuned", "boolean", False)]
    outputs = [ColSpec("string", "program"), ColSpec("string", "architecture")]
    outputs += [ColSpec("double", name) for name in ("predicted", "low", "high")]
    return {
        "loader_module": "uarchlab.tracking.predictor_folder",
        "data_path": str(data),
        "signature": ModelSignature(Schema([*inputs]), Schema([*outputs]), ParamSchema(params)),
        "pip_requirements": pinned(_LIBRARIES),
    }
