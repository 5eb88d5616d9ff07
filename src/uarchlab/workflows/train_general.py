"""Train the general model on labelled pairs, cross-validate it, and log or register it."""

import json
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from uarchlab.localize.results import HoldoutResult
from uarchlab.localize.stalls.general.cases import Case, PairSet, labelled_cases
from uarchlab.localize.stalls.general.model import GeneralModel
from uarchlab.localize.stalls.general.training import fit_general
from uarchlab.localize.stalls.general.validation import cross_validate, summarise
from uarchlab.reports.spreadsheets import write_csv
from uarchlab.support.digests import digest_of
from uarchlab.support.errors import InputError
from uarchlab.support.outputs import check_replaceable, write_json
from uarchlab.support.progress import progress
from uarchlab.support.settings import Settings
from uarchlab.traces.storage import read_dataset
from uarchlab.tracking.general_folder import write_general_model
from uarchlab.tracking.local_store import is_tracked
from uarchlab.tracking.packaging import KIND
from uarchlab.tracking.record import LOCALIZER, Experiment, Record, Version
from uarchlab.workflows.general import NAME, load_general_model
from uarchlab.workflows.logging import log_work

SUMMARY_FILE = "summary.json"
_EXPERIMENT = Experiment(
    LOCALIZER + NAME,
    "The model behind `uarchlab compare`. The validation score is the mean reciprocal rank of the true unit, "
    "cross-validated on the labelled pairs that are not test designs.",
)


class GeneralSettings(Settings):
    datasets: dict[str, PairSet]


@dataclass(frozen=True)
class TrainedGeneral:
    """`accuracy` is cross-validated, by dataset."""

    model: GeneralModel
    accuracy: dict[str, dict[str, float]]
    version: Version | None = None


def train_general(
    datasets: str | Path | Sequence[str | Path],
    output: str | Path,
    *,
    base: str | Path | None = None,
    register: bool = False,
) -> TrainedGeneral:
    """Add the confirmed pairs in `datasets` to the general model `base`, by default the shipped one, and write the
    result to `output`. With `register`, it becomes a version of `localizer-general`."""
    paths = [Path(datasets)] if isinstance(datasets, str | Path) else list(map(Path, datasets))
    if not paths:
        raise InputError("give a dataset of labelled pairs")
    check_replaceable(Path(output), KIND)
    with tempfile.TemporaryDirectory() as scratch:
        own, results = Path(scratch, "model"), Path(scratch, "results")
        sets = {str(path) if len(paths) > 1 else path.resolve().name: PairSet(source=path) for path in paths}
        trained = fit_and_validate(sets, load_general_model(base), own, results)
        write_general_model(trained.model, Path(output))
        experiment, record = general_record(own, results)
        if register:
            from uarchlab.tracking.runs import register_runs

            return replace(trained, version=register_runs(experiment, [record])[0])
        if is_tracked():
            log_work(experiment, record)
    return trained


def fit_and_validate(
    sets: Mapping[str, PairSet], earlier: GeneralModel | None, folder: Path, results: Path
) -> TrainedGeneral:
    """Write the model to `folder`, and its cross-validation to `results`."""
    started = time.perf_counter()
    cases = [case for name in progress(sets, "Reading pairs", len(sets)) for case in _cases(name, sets[name])]
    if not (training := [case for case in cases if not case.is_test]):
        raise InputError("every labelled pair is of a test design; mark some `train` in the `split` column")
    model, outcomes = fit_general(training, earlier), cross_validate(cases, earlier)
    write_general_model(model, folder)

    whole, validated = outcomes[~outcomes["alone"]], outcomes[~outcomes["is_test"]]
    accuracy = {str(name): summarise(rows) for name, rows in whole.groupby("dataset")}
    holdout = HoldoutResult(
        score=round((1 / validated["rank"]).mean(), 4),
        architectures=[],
        digest=digest_of([(case.dataset, case.design, case.findings.rates.cpi.round(6).tolist()) for case in training]),
    )
    summary = {
        "all": summarise(whole),
        "datasets": accuracy,
        "one_workload": {name: summarise(rows) for name, rows in outcomes[outcomes["alone"]].groupby("dataset")},
        "validation": holdout.model_dump(),
        "model": model.model_dump(mode="json"),
    }
    write_json(results / SUMMARY_FILE, summary)
    write_json(results / "seconds.json", round(time.perf_counter() - started, 1))
    by_kind = {key: summarise(rows) for key, rows in whole.groupby(["dataset", "kind"])}
    write_csv(pd.DataFrame(by_kind).T.rename_axis(["dataset", "kind"]).reset_index(), results / "by_kind.csv")
    write_csv(outcomes, results / "cases.csv")
    return TrainedGeneral(model, accuracy)


def general_record(folder: Path, results: Path) -> tuple[Experiment, Record]:
    summary: dict[str, Any] = json.loads((results / SUMMARY_FILE).read_bytes())
    overall, names = summary["all"], list(summary["datasets"])
    metrics = {"1_top1": overall["top1"], "2_top3": overall["top3"], "3_cases": overall["cases"]}
    for number, name in enumerate(names):
        group = name if name.replace("-", "").isalnum() else f"dataset-{number + 1}"  # as MLflow allows
        metrics |= {f"{group}/{key}": value for key, value in summary["datasets"][name].items()}
        metrics[f"{group}/one_workload_top1"] = summary["one_workload"][name]["top1"]
    return _EXPERIMENT, Record(
        NAME,
        f"The general model, fitted on {overall['cases']:.0f} labelled pairs.",
        json.loads((results / "seconds.json").read_bytes()),
        {"datasets": ", ".join(names)},
        metrics,
        {"evaluation": results / "by_kind.csv"},
        folder,
        HoldoutResult(**summary["validation"]),
    )


def _cases(name: str, settings: PairSet) -> list[Case]:
    """Each pair may have workloads of its own."""
    from uarchlab.validation.suite import validate_dataset
    from uarchlab.validation.trace_checks import Limits

    dataset = read_dataset(settings.source)
    report = validate_dataset(dataset, Limits())
    failures = [failure for failure in report.failures if failure.check not in ("missing_workloads", "same_counts")]
    replace(report, failures=failures).require_success(settings.source)
    return labelled_cases(name, settings, dataset)
