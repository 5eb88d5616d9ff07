"""Plan, predict and train on a co-design table."""

import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import Field

from uarchlab.codesign.metrics import check_metric
from uarchlab.codesign.predictors import answers
from uarchlab.codesign.predictors.answers import NextRun, Prediction
from uarchlab.codesign.predictors.methods import DEFAULT_METHOD, METHODS
from uarchlab.codesign.predictors.model import HoldoutErrors, Predictor, set_aside, validate_predictor
from uarchlab.codesign.predictors.planning import DEFAULT_PLAN, plan_program
from uarchlab.codesign.tables.checks import describe_failures, read_checked, summarise_runs
from uarchlab.codesign.tables.program_runs import ProgramRuns
from uarchlab.codesign.tables.reading import read_run_table
from uarchlab.support.digests import digest_of
from uarchlab.support.errors import CheckError, InputError, listing
from uarchlab.support.outputs import check_replaceable, replacing, write_json
from uarchlab.support.settings import Settings
from uarchlab.tracking.local_store import is_tracked
from uarchlab.tracking.packaging import KIND
from uarchlab.tracking.predictor_folder import read_predictor, write_predictor
from uarchlab.tracking.record import PREDICTOR, Version, checked_name
from uarchlab.validation.checks import Failure
from uarchlab.workflows.codesign_records import SECONDS_FILE, VALIDATION_FILE, predictor_experiment, predictor_record
from uarchlab.workflows.load import read_address
from uarchlab.workflows.logging import log_model, name_after

COMPLETION = "completion"


class TrainSettings(Settings):
    methods: list[str] = Field(min_length=1)
    tuned: int = Field(description="architectures that the compiler is tuned on")
    seed: int = Field(ge=0)


@dataclass(frozen=True)
class TrainedPredictor:
    model: Predictor
    validation: HoldoutErrors | None = None
    version: Version | None = None


def plan_tuning(table: str | Path, budget: int, method: str | None = None, seed: int = 0) -> dict[str, list[str]]:
    """For each program, the `budget` architectures to tune the compiler on."""
    return {runs.program: plan_program(runs, budget, method or DEFAULT_PLAN, seed) for runs in read_checked(table)}


def predict_tuned(
    table: str | Path, metric: str, method: str | None = None, seed: int = 0, include_tuned: bool = False
) -> list[Prediction]:
    """Learn from the architectures that have tuned rows, and predict the rest."""
    check_metric(metric)
    if (method := method or DEFAULT_METHOD) not in (known := [*METHODS, COMPLETION]):
        raise InputError(f"there is no method {method}; choose from {listing(known)}")
    programs = read_checked(table)
    if method == COMPLETION:
        return answers.predictions(programs, metric, lambda *case: answers.complete(*case).estimate(), include_tuned)
    model = Predictor.fit(programs, method, seed, [metric])
    return answers.predictions(programs, metric, model.estimate, include_tuned)


def next_runs(table: str | Path, metric: str, count: int) -> list[NextRun]:
    """For each program, up to `count` runs that are expected to lower an architecture's best value the most."""
    check_metric(metric)
    return [run for runs in read_checked(table) for run in answers.next_runs(runs, metric, count)]


def validate_runs(table: str | Path, data_docs: str | Path | None = None) -> list[Failure]:
    """Run the expectation suite. Data Docs go to the folder `data_docs`, if one is given."""
    from uarchlab.validation.suite import run_suites

    return run_suites([summarise_runs(read_run_table(Path(table)))], Path(data_docs) if data_docs else None, str(table))


def require_valid_runs(table: Path, report: Path, data_docs: Path) -> None:
    """Stop at a table that fails the suite. Only a pass writes `report`, so that later work can depend on it."""
    if failures := validate_runs(table, data_docs):
        raise CheckError(f"{table}: failed validation: {describe_failures(failures)}")
    write_json(report, {"passed": True})


def train_predictor(
    table: str | Path, output: str | Path, method: str | None = None, seed: int = 0, register: str | None = None
) -> TrainedPredictor:
    """Write an MLflow model, and log a run where there is a project or a tracking server.

    One that is registered is not fitted on its validation architectures.
    """
    started, method, output = time.perf_counter(), method or DEFAULT_METHOD, Path(output)
    name = name_after(Path(table)) if register is None else checked_name(register, PREDICTOR)
    check_replaceable(output, KIND)
    programs = read_checked(table)
    training, aside = (programs, []) if register is None else _hold_out(programs)
    model = Predictor.fit(training, method, seed)
    validation = validate_predictor(model, aside) if aside else None
    write_predictor(model, output)
    if register is None and not is_tracked():
        return TrainedPredictor(model)

    parts = (part for runs in programs for part in (runs.counters, runs.parameters, runs.cycles, runs.energy))
    experiment = predictor_experiment(name, Path(table), digest_of([digest_of(part.to_csv()) for part in parts]))
    with tempfile.TemporaryDirectory() as scratch:
        write_predictor(model, copy := Path(scratch, "model"))  # another process may have replaced `output` by now
        record = predictor_record(copy, validation, time.perf_counter() - started)
        return TrainedPredictor(model, validation, log_model(experiment, record))


def train_on_plan(table: Path, output: Path, settings: TrainSettings) -> None:
    """From a table that is tuned everywhere, fit each method on the architectures that `plan` would have tuned."""
    candidates, aside = _hold_out(read_checked(table))
    training = [runs.tuned_on(plan_program(runs, settings.tuned, seed=settings.seed)) for runs in candidates]
    with replacing(output, "predictors") as draft:
        for method in settings.methods:
            started = time.perf_counter()
            predictor = Predictor.fit(training, method, settings.seed)
            write_predictor(predictor, draft / method / "model")
            write_json(draft / method / VALIDATION_FILE, validate_predictor(predictor, aside).model_dump())
            write_json(draft / method / SECONDS_FILE, round(time.perf_counter() - started, 3))


def load_predictor(model: str | Path) -> Predictor:
    """`model` is a folder in MLflow's model format, or an address such as `models:/predictor-NAME/Production`."""
    return read_address(model, read_predictor)


def _hold_out(programs: Sequence[ProgramRuns]) -> tuple[list[ProgramRuns], list[ProgramRuns]]:
    aside = [runs.only(set_aside(runs.architectures[runs.tuned])) for runs in programs]
    training = [runs.without(part.architectures) for runs, part in zip(programs, aside, strict=True)]
    return training, aside
