"""Evaluate a model on a dataset."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

from uarchlab.localize.cost import model_size, stopwatch
from uarchlab.localize.evaluation.accuracy import Evaluation, evaluate_on, score_holdout
from uarchlab.localize.model import Localizer
from uarchlab.localize.results import ANSWER_COST_FILE, DIAGNOSTICS_FILE, HOLDOUT_FILE, REPORT_FOLDER
from uarchlab.reports.evaluation_files import headline, write_evaluation
from uarchlab.reports.spreadsheets import write_csv
from uarchlab.support.errors import InputError
from uarchlab.support.outputs import write_json
from uarchlab.traces.dataset import Dataset
from uarchlab.traces.storage import read_dataset
from uarchlab.tracking.local_store import is_tracked
from uarchlab.tracking.record import Record
from uarchlab.validation.checks import Failure
from uarchlab.validation.design_checks import summarise_designs
from uarchlab.validation.report import describe
from uarchlab.workflows.load import Model, load_model
from uarchlab.workflows.localizer_records import evaluation_metrics, localizer_experiment
from uarchlab.workflows.logging import log_work, name_after
from uarchlab.workflows.splitting import Splits

_LABEL_CHECKS = (
    "rows_in_designs_table",
    "unknown_split",
    "unknown_reference",
    "unknown_architecture",
    "architectures_unmatched",
)


def evaluate(model: str | Path, dataset: str | Path, output: str | Path | None = None) -> Evaluation:
    """Evaluate on the test designs. Tables and plots go to the folder `output`, if one is given.

    In a project, or with a tracking server, the evaluation is logged as an MLflow run.
    """
    started = time.perf_counter()
    localizer, data = load_model(model), read_dataset(Path(dataset))
    if errors := _label_errors(data, localizer.card.units):
        raise InputError(f"{dataset}: the labels cannot be used\n{describe(errors)}")
    source, method = Path(dataset), localizer.card.method
    if not is_tracked():
        return _test(localizer, data, source.resolve().name, Path(output) if output else None)
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(output or Path(scratch, REPORT_FOLDER))
        evaluation = _test(localizer, data, source.resolve().name, report)
        record = Record(
            f"evaluate-{method}",
            f"The localizer `{model}`, on the test designs of `{dataset}`.",
            time.perf_counter() - started,
            {"method": method, "model": str(model)},
            evaluation_metrics(report),
            {"evaluation": report},
        )
        log_work(localizer_experiment(name_after(source), source, data.digest()), record)
    return evaluation


def write_results(localizer: Model, model: Path, splits: Splits, name: str, folder: Path) -> dict[str, Any]:
    """Score on the validation architectures, for promotion, and on any test designs, for the record.

    `model` is the folder of `localizer`, and `name` the dataset's. Returns the headline figures.
    """
    assert splits.validation is not None
    accuracy, diagnostics = {}, localizer.card.diagnostics
    with stopwatch("evaluation") as cost:
        holdout = score_holdout(localizer, splits.validation)
        cost |= _answer_cost(localizer, splits.validation) | model_size(model)
        if (splits.data.designs["split"] == "test").any():
            evaluation = _test(localizer, splits.data, name, folder / REPORT_FOLDER)
            write_csv(evaluation.overall.drop_duplicates("k"), folder / "top_k.csv")
            write_csv(evaluation.bugs[["unit", "predicted"]], folder / "predictions.csv")
            accuracy = headline(evaluation)
    write_json(folder / HOLDOUT_FILE, holdout.model_dump())
    write_json(folder / DIAGNOSTICS_FILE, diagnostics)
    write_json(folder / ANSWER_COST_FILE, cost)
    return {"validation_score": holdout.score, **accuracy, "diagnostics": diagnostics}


def _answer_cost(localizer: Model, dataset: Dataset) -> dict[str, float]:
    """The time that a loaded model takes to answer for one new design."""
    design = dataset.only(dataset.designs["design"][:1])
    design = replace(design, designs=design.designs.assign(reference=None))
    with stopwatch("answer") as cost:
        localizer.locate(design)
    return cost


def _test(localizer: Localizer, data: Dataset, name: str, report: Path | None) -> Evaluation:
    evaluation = evaluate_on(localizer, data.split("test"))
    if report:
        write_evaluation(evaluation, f"{localizer.card.method} on {name}", report)
    return evaluation


def _label_errors(data: Dataset, units: list[str]) -> list[Failure]:
    """Those that would silently drop a case, or turn it into a miss."""
    known = set(data.designs["design"][data.designs["unit"].isin(units)])
    return [
        failure
        for failure in summarise_designs(data).all_failures()
        if failure.check in _LABEL_CHECKS or (failure.check == "unknown_unit" and failure.design not in known)
    ]
