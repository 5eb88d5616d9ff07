"""A method fitted to every program and metric of a table: the thing that is stored, registered and asked."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from uarchlab.codesign.metrics import METRICS, check_metric, rmae
from uarchlab.codesign.predictors.base import Estimate, ProgramPredictor, Training
from uarchlab.codesign.predictors.methods import method_class
from uarchlab.codesign.tables.program_runs import ProgramRuns
from uarchlab.support.digests import in_hash_order
from uarchlab.support.errors import InputError, listing
from uarchlab.support.manifests import read_manifest
from uarchlab.support.outputs import write_json
from uarchlab.support.progress import progress
from uarchlab.support.settings import Settings

FORMAT = 2  # format 1 differs only in having arrays as lists
MODEL_FILE = "predictor.json"
VALIDATION_SHARE = 0.2


class _Stored(Settings):
    method: str
    seed: int
    counters: list[str]
    parameters: list[str]
    settings: dict[str, int]
    fitted: dict[str, dict[str, dict[str, Any]]]


@dataclass(frozen=True)
class Predictor:
    """`counters` and `parameters` are the training table's columns, and `settings` is how many each program was
    tuned over. `fitted` is by program, then by metric."""

    method: str
    seed: int
    counters: list[str]
    parameters: list[str]
    settings: dict[str, int]
    fitted: Mapping[str, Mapping[str, ProgramPredictor]]

    @classmethod
    def fit(cls, programs: Sequence[ProgramRuns], method: str, seed: int, metrics: Sequence[str] = ()) -> Self:
        """By default, for every metric that the table has."""
        kind = method_class(method)
        metrics = metrics or (METRICS if all(runs.has_energy for runs in programs) else ["cycles"])
        fitted = {
            runs.program: {metric: kind.fit(Training.of(runs, metric), seed) for metric in metrics}
            for runs in progress(programs, f"Fitting {method}", len(programs))
        }
        settings = {runs.program: runs.most_settings for runs in programs}
        counters = [name for runs in programs for name in runs.counters.dropna(axis="columns", how="all")]
        return cls(method, seed, list(dict.fromkeys(counters)), list(programs[0].parameters), settings, fitted)

    def estimate(self, runs: ProgramRuns, metric: str) -> Estimate:
        check_metric(metric)
        if runs.program not in self.fitted:
            raise InputError(f"{runs}: the model knows only {listing(self.fitted)}")
        if metric not in (fitted := self.fitted[runs.program]):
            raise InputError(f"the model predicts {listing(fitted)}, not {metric}")
        return fitted[metric].estimate(runs, metric)

    def save(self, folder: Path) -> None:
        fitted = {name: {key: part.model_dump() for key, part in parts.items()} for name, parts in self.fitted.items()}
        write_json(folder / MODEL_FILE, {"format": FORMAT, **vars(self), "fitted": fitted})

    @classmethod
    def load(cls, folder: Path) -> Self:
        path = folder / MODEL_FILE
        stored = _Stored.parse(read_manifest(path, FORMAT), path)
        kind = method_class(stored.method)
        fitted = {
            program: {metric: kind.parse(state, path) for metric, state in states.items()}
            for program, states in stored.fitted.items()
        }
        return cls(stored.method, stored.seed, stored.counters, stored.parameters, stored.settings, fitted)


class Validation(Settings):
    """The relative error by metric, on tuned architectures that were set aside. `digest` identifies those cases."""

    errors: dict[str, float]
    cases: int
    digest: str

    @property
    def score(self) -> float:
        """Higher is better, as the registry expects."""
        return 1 - float(np.mean(list(self.errors.values())))


def set_aside(architectures: Sequence[str]) -> list[str]:
    """A hash of the names picks the validation architectures, so that every method and seed meets the same ones."""
    names = in_hash_order(architectures)
    return names[: math.ceil(VALIDATION_SHARE * len(names))]


def validate_predictor(predictor: Predictor, validation: Sequence[ProgramRuns]) -> Validation:
    """`validation` holds only tuned architectures. The predictor sees their baseline runs alone."""
    errors: dict[str, list[float]] = {}
    digest = hashlib.sha256()
    for runs in validation:
        digest.update(repr([runs.program, *runs.architectures]).encode())
        for metric in predictor.fitted[runs.program]:
            truth = runs.best(metric)
            digest.update(truth.tobytes())
            errors.setdefault(metric, []).append(rmae(predictor.estimate(runs.tuned_on([]), metric).predicted, truth))
    return Validation(
        errors={metric: np.mean(values) for metric, values in errors.items()},
        cases=sum(len(runs.architectures) for runs in validation),
        digest=digest.hexdigest()[:32],
    )
