"""A method fitted to every program and metric of a table: the thing that is stored, registered and asked."""

import hashlib
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import SerializeAsAny, SkipValidation

from uarchlab.codesign.metrics import METRICS, check_metric, rmae
from uarchlab.codesign.predictors.answers import Prediction, predictions
from uarchlab.codesign.predictors.base import Estimate, ProgramPredictor, Training
from uarchlab.codesign.predictors.methods import method_class
from uarchlab.codesign.tables.checks import read_checked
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


class Predictor(Settings):
    """`counters` and `parameters` are the training table's columns, and `settings` is how many each program was
    tuned over. `fitted` is by program, then by metric."""

    method: str
    seed: int
    counters: list[str]
    parameters: list[str]
    settings: dict[str, int]
    fitted: dict[str, dict[str, SkipValidation[SerializeAsAny[ProgramPredictor]]]]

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
        measured = (name for runs in programs for name in runs.counters.dropna(axis="columns", how="all"))
        counters, parameters = list(dict.fromkeys(measured)), list(programs[0].parameters)
        return cls(method=method, seed=seed, counters=counters, parameters=parameters, settings=settings, fitted=fitted)

    def predict(self, table: str | Path, metric: str, include_tuned: bool = False) -> list[Prediction]:
        """`table` needs only the O1 run of each architecture."""
        return predictions(read_checked(table), metric, self.estimate, include_tuned, self.settings)

    def estimate(self, runs: ProgramRuns, metric: str) -> Estimate:
        check_metric(metric)
        if runs.program not in self.fitted:
            raise InputError(f"{runs}: the model knows only {listing(self.fitted)}")
        if metric not in (fitted := self.fitted[runs.program]):
            raise InputError(f"the model predicts {listing(fitted)}, not {metric}")
        return fitted[metric].estimate(runs, metric)

    def save(self, folder: Path) -> None:
        write_json(folder / MODEL_FILE, {"format": FORMAT, **self.model_dump()})

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Only the method tells which class the fitted parts are of, so they are checked last."""
        path = folder / MODEL_FILE
        model = cls.parse(stored := read_manifest(path, FORMAT), path)
        kind = method_class(model.method)
        for program, states in stored["fitted"].items():
            model.fitted[program] = {metric: kind.parse(state, path) for metric, state in states.items()}
        return model


class HoldoutErrors(Settings):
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


def validate_predictor(predictor: Predictor, validation: Sequence[ProgramRuns]) -> HoldoutErrors:
    """`validation` holds only tuned architectures. The predictor sees their baseline runs alone."""
    errors: dict[str, list[float]] = {}
    digest = hashlib.sha256()
    for runs in validation:
        digest.update(repr([runs.program, *runs.architectures]).encode())
        for metric in predictor.fitted[runs.program]:
            truth = runs.best(metric)
            digest.update(truth.tobytes())
            errors.setdefault(metric, []).append(rmae(predictor.estimate(runs.tuned_on([]), metric).predicted, truth))
    return HoldoutErrors(
        errors={metric: np.mean(values) for metric, values in errors.items()},
        cases=sum(len(runs.architectures) for runs in validation),
        digest=digest.hexdigest()[:32],
    )
