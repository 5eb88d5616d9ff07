"""The stages of `dvc.yaml`, here and in a user's project: each hands parameters and paths to a workflow.

A stage is a process of its own, so each imports only what it runs.
"""

import os
import shutil
from collections.abc import Callable
from dataclasses import asdict
from functools import reduce
from importlib.metadata import version
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import yaml

import uarchlab
from uarchlab.localize.results import TRAINING_COST_FILE, MethodResult, read_result, total_training_cost
from uarchlab.support.digests import digest_of, folder_digest
from uarchlab.support.errors import InputError, listing
from uarchlab.support.outputs import write_json, write_text
from uarchlab.support.settings import Settings
from uarchlab.tracking.record import Experiment, Record

if TYPE_CHECKING:
    from uarchlab.workflows.load import Model
    from uarchlab.workflows.splitting import Splits

Section = TypeVar("Section", bound=Settings)

STAGES: dict[str, Callable[..., None]] = {}
SIMULATED, RAW, PROCESSED = Path("data/simulated"), Path("data/raw"), Path("data/processed")
MODELS, RESULTS, EXPERIMENTS = Path("models"), Path("results"), Path("experiments")
RUN_TABLE, PREDICTORS, STUDIES = Path("data/codesign/builtin"), Path("data/codesign/predictors"), Path("studies")
_SELECTION_FILE = "selected_counters.json"


class Source(Settings, coerce_numbers_to_str=True):
    """A dataset in `params.yaml`: its folder, and the options of `uarchlab import`."""

    source: Path
    layout: str | None = None
    dumps: str | None = None
    skip_empty: bool = False


def stage(function: Callable[..., None]) -> Callable[..., None]:
    STAGES[function.__name__.removesuffix("_")] = function
    return function


def run_stage(name: str, arguments: list[str]) -> None:
    if name not in STAGES:
        raise InputError(f"there is no stage {name}; choose from {listing(STAGES, len(STAGES))}")
    try:
        signature(STAGES[name]).bind(*arguments)
    except TypeError as error:
        raise InputError(f"stage {name}: {error}") from error
    STAGES[name](*arguments)
    if os.environ.get("DVC_EXP_NAME") and name.startswith(("train", "combine", "evaluate", "general", "codesign_")):
        _log_stage(name, *arguments)


def _log_stage(name: str, dataset: str | None = None, method: str = "", *_: str) -> None:
    """An experiment may stop before `register`, so its stages log their own work. `register` finds these runs."""
    from uarchlab.workflows.codesign_records import predictor_records, study_records
    from uarchlab.workflows.localizer_records import training_record
    from uarchlab.workflows.logging import log_work
    from uarchlab.workflows.train_general import general_record

    if name == "general":
        log_work(*general_record(MODELS / name, RESULTS / name))
        return
    if dataset and name == "train":
        cost = total_training_cost([RESULTS / dataset / method])
        parameters = params("selection") | params("holdout")
        records = [training_record(MODELS / dataset / method, parameters, cost)]
    elif dataset:
        records = [_record(dataset, method)]
    elif name == "codesign_train":
        records = list(predictor_records(PREDICTORS))
    else:
        records = list(study_records(STUDIES, name.removeprefix("codesign_")))
    for record in records:
        log_work(_experiment(dataset), record)


def params(*keys: str) -> Any:
    values = yaml.safe_load(Path("params.yaml").read_bytes())
    try:
        return reduce(lambda table, key: table[key], keys, values)
    except (KeyError, TypeError) as error:
        raise InputError(f"params.yaml: has no {'.'.join(keys)}") from error


def section(kind: type[Section], *keys: str) -> Section:
    return kind.parse(params(*keys), f"params.yaml: {'.'.join(keys)}")


def _splits(dataset: str) -> "Splits":
    from uarchlab.workflows.splitting import read_splits

    return read_splits(RAW / dataset, params("holdout"))


def _methods() -> list[str]:
    return [*params("methods"), *params().get("ensembles", [])]


def _results(dataset: str) -> list[MethodResult]:
    return [read_result(method, RESULTS / dataset / method) for method in _methods()]


def _locked() -> dict[str, Any]:
    return yaml.load(Path("dvc.lock").read_bytes(), yaml.CSafeLoader)["stages"]


def _experiment(dataset: str | None = None) -> Experiment:
    """A dataset's, or else the co-design table's. Each is logged with its DVC hash."""
    from uarchlab.workflows.codesign_records import predictor_experiment
    from uarchlab.workflows.localizer_records import localizer_experiment

    digest = _locked()[f"import@{dataset}" if dataset else "codesign_simulate"]["outs"][0]["md5"]
    if dataset:
        return localizer_experiment(dataset, RAW / dataset, digest)
    return predictor_experiment(RUN_TABLE.name, RUN_TABLE, digest)


def _record(dataset: str, method: str) -> Record:
    from uarchlab.workflows.localizer_records import results_record

    return results_record(
        MODELS / dataset / method, RESULTS / dataset / method, params("selection") | params("holdout")
    )


@stage
def release(output: str) -> None:
    """DVC cannot see into an installed package. Through this file, an upgrade reruns a user's stages."""
    write_json(Path(output), {"version": version("uarchlab"), "sources": folder_digest(Path(uarchlab.__file__).parent)})


@stage
def compile_() -> None:
    from uarchlab.traces.simulated.programs import ProgramSettings, compile_programs

    compile_programs(section(ProgramSettings, "programs").by_name(), SIMULATED / "programs")


@stage
def trace() -> None:
    from uarchlab.traces.simulated.programs import ProgramSettings
    from uarchlab.traces.simulated.workloads import SimPointSettings, trace_programs

    programs, settings = section(ProgramSettings, "programs").by_name(), section(SimPointSettings, "simpoints")
    trace_programs(programs, SIMULATED / "programs", settings, SIMULATED / "workloads")


@stage
def simulate(study: str) -> None:
    from uarchlab.traces.simulated.study import StudySettings, simulate_study

    simulate_study(study, section(StudySettings, "studies", study), SIMULATED / "workloads", SIMULATED / study)


@stage
def import_(dataset: str) -> None:
    from uarchlab.workflows.splitting import ensure_split

    given = section(Source, "datasets", dataset)
    imported = uarchlab.import_runs(given.source, RAW / dataset, **given.model_dump(exclude={"source"}))
    ensure_split(imported, RAW / dataset, params("holdout"))


@stage
def validate(dataset: str) -> None:
    """The later stages depend on the file that a pass writes."""
    data_docs = Path("data_docs", dataset)
    report = uarchlab.validate(RAW / dataset, data_docs, params("validation"))
    print(f"Data Docs: {data_docs / 'index.html'}", flush=True)
    report.require_success(params("datasets", dataset, "source"))
    write_json(PROCESSED / dataset / "validation.json", asdict(report))


@stage
def select(dataset: str) -> None:
    from uarchlab.localize.selection import SelectionSettings, select_counters

    training = _splits(dataset).training
    select_counters(training, section(SelectionSettings, "selection")).save(PROCESSED / dataset / _SELECTION_FILE)


@stage
def train_and_evaluate(dataset: str, method: str) -> None:
    """One stage, since `dvc repro --dry` fails at a stage that depends on a model which is not there yet."""
    splits = _splits(dataset)
    _evaluate(dataset, method, splits, _train(dataset, method, splits))


@stage
def combine_and_evaluate(dataset: str, name: str, *members: str) -> None:
    ensemble = uarchlab.combine([MODELS / dataset / member for member in members], MODELS / dataset / name)
    cost = total_training_cost([RESULTS / dataset / member for member in members])
    write_json(RESULTS / dataset / name / TRAINING_COST_FILE, cost)
    _evaluate(dataset, name, _splits(dataset), ensemble)


@stage
def train(dataset: str, method: str) -> None:
    """For a `dvc.yaml` that keeps this and `evaluate` apart."""
    _train(dataset, method, _splits(dataset))


@stage
def evaluate(dataset: str, method: str) -> None:
    _evaluate(dataset, method, _splits(dataset), uarchlab.load_model(MODELS / dataset / method))


def _train(dataset: str, method: str, splits: "Splits") -> "Model":
    from uarchlab.localize.selection import Selection
    from uarchlab.workflows.train import fit_model

    selection, settings = Selection.load(PROCESSED / dataset / _SELECTION_FILE), params("methods", method)
    model, cost = fit_model(splits, selection, method, settings, params("seed"), MODELS / dataset / method)
    write_json(RESULTS / dataset / method / TRAINING_COST_FILE, cost)
    return model


def _evaluate(dataset: str, method: str, splits: "Splits", model: "Model") -> None:
    from uarchlab.workflows.evaluate import write_results

    metrics = write_results(model, MODELS / dataset / method, splits, dataset, RESULTS / dataset / method)
    write_json(Path("metrics", dataset, f"{method}.json"), metrics)


@stage
def compare(dataset: str) -> None:
    from uarchlab.reports.comparison import write_experiments

    write_experiments(_results(dataset), dataset, EXPERIMENTS / dataset)


@stage
def general() -> None:
    from uarchlab.workflows.train_general import SUMMARY_FILE, GeneralSettings, fit_and_validate

    fit_and_validate(section(GeneralSettings, "general").datasets, None, MODELS / "general", RESULTS / "general")
    write_text(Path("metrics/general.json"), (RESULTS / "general" / SUMMARY_FILE).read_text(encoding="utf-8"))


@stage
def codesign_simulate() -> None:
    from uarchlab.codesign.tuning.ground_truth import GroundTruthSettings, make_ground_truth

    make_ground_truth(section(GroundTruthSettings, "codesign", "simulate"), RUN_TABLE)


@stage
def codesign_validate() -> None:
    from uarchlab.workflows.codesign import require_valid_runs

    require_valid_runs(RUN_TABLE, RUN_TABLE.with_name("validation.json"), Path("data_docs/codesign-builtin"))


@stage
def codesign_train() -> None:
    from uarchlab.workflows.codesign import TrainSettings, train_on_plan

    train_on_plan(RUN_TABLE, PREDICTORS, section(TrainSettings, "codesign", "train"))


@stage
def codesign_spaces() -> None:
    from uarchlab.workflows.codesign_studies import study_spaces

    study_spaces(RUN_TABLE, STUDIES / "spaces")


@stage
def codesign_accuracy() -> None:
    from uarchlab.codesign.studies.accuracy import AccuracySettings
    from uarchlab.workflows.codesign_studies import study_accuracy

    study_accuracy(RUN_TABLE, STUDIES / "accuracy", section(AccuracySettings, "codesign", "accuracy"))


@stage
def codesign_search() -> None:
    from uarchlab.codesign.studies.searching import SearchSettings
    from uarchlab.workflows.codesign_studies import study_search

    study_search(RUN_TABLE, STUDIES / "accuracy", STUDIES / "search", section(SearchSettings, "codesign", "search"))


@stage
def register() -> None:
    """DVC cannot see into MLflow, and does not run a stage that it restores from its cache. So this stage always
    runs, and adds what is not there yet."""
    from uarchlab.tracking.local_store import LocalStore

    locked = _locked()
    locked.pop("register", None)
    outputs, store = digest_of([locked, params()]), LocalStore.find()
    if store and store.is_up_to_date(outputs):
        print("MLflow is up to date; `uarchlab models list` shows the registry.")
        return

    from uarchlab.tracking.runs import register_runs
    from uarchlab.workflows.codesign_records import predictor_records, study_records
    from uarchlab.workflows.localizer_records import comparison_record
    from uarchlab.workflows.train_general import general_record

    for name in params("datasets"):
        records = [_record(name, method) for method in _methods()]
        print(*register_runs(_experiment(name), [*records, comparison_record(records, EXPERIMENTS / name)]), sep="\n")
    if "general" in params():
        experiment, record = general_record(MODELS / "general", RESULTS / "general")
        print(*register_runs(experiment, [record]))
    if "codesign" in params():
        print(*register_runs(_experiment(), [*study_records(STUDIES), *predictor_records(PREDICTORS)]), sep="\n")
    if store:
        store.mark_up_to_date(outputs)


@stage
def branches() -> None:
    """For `make run`: the Makefile's targets, longest first. A dataset's says whether it waits for the simulator."""
    print(*(target for target, key in [("simulate", "studies"), ("codesign", "codesign")] if params().get(key)))
    for name, dataset in params("datasets").items():
        print(f"{'simulated' if Path(dataset['source']).is_relative_to(SIMULATED) else 'external'}/{name}")
    print("general" * ("general" in params()))


@stage
def stages_of(dataset: str) -> None:
    """For `make run`: a dataset's stages, in order."""
    print(*(f"{name}@{dataset}" for name in ("import", "validate", "select")))
    print(*(f"evaluate@{dataset}-{method}" for method in params("methods")))
    print(*(f"evaluate_ensemble@{dataset}-{name}" for name in params().get("ensembles", [])), f"compare@{dataset}")


@stage
def ship() -> None:
    """For `make ship`."""
    from uarchlab.workflows.general import SHIPPED, load_general_model

    load_general_model("models:/localizer-general/Production").save(SHIPPED)


@stage
def profile(name: str) -> None:
    """For `make paper`."""
    from uarchlab.workflows.profile import lay_out_profile

    lay_out_profile(params(), name)


@stage
def results_page() -> None:
    """For `make results`. It is not in `dvc.yaml`, since a run must leave the docs alone."""
    from uarchlab.reports.results_page import fill_tables

    page, results = Path("docs/results.md"), {dataset: _results(dataset) for dataset in params("datasets")}
    write_text(page, fill_tables(page.read_text(encoding="utf-8"), results))
    for figure in page.parent.glob("top_k-*.png"):
        shutil.copyfile(EXPERIMENTS / figure.stem.removeprefix("top_k-") / "top_k.png", figure)
