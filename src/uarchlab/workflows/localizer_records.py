"""What MLflow is told of a localizer. Every method has the same metrics, so that the UI can compare them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from uarchlab.localize.model import CARD_FILE
from uarchlab.localize.results import ALL, EVALUATION_FILE, REPORT_FOLDER, read_cost, read_holdout
from uarchlab.tracking.model_folder import DATA
from uarchlab.tracking.record import LOCALIZER, Experiment, Record

_HEADLINE = {"over_1pct/top1": "1_top1", "over_1pct/top3": "2_top3", "over_1pct/cases": "3_cases"}


def localizer_experiment(name: str, dataset: Path, digest: str) -> Experiment:
    description = (
        f"Methods that name the unit behind a performance bug, on the dataset {name}. The validation score decides "
        "promotion: it is the mean reciprocal rank of the true unit, on architectures set aside from training. top1 "
        "and top3 are the accuracy on the test designs whose bug costs over 1% of IPC."
    )
    return Experiment(LOCALIZER + name, description, dataset, digest)


def training_record(model: Path, parameters: Mapping[str, object], cost: Mapping[str, float]) -> Record:
    card = json.loads((model / DATA / CARD_FILE).read_bytes())
    method, designs = card["method"], sum(card["designs_per_unit"].values())
    return Record(
        f"train-{method}",
        f"The localizer {method}, fitted on {designs} designs and {len(card['expected_counters'])} workloads.",
        cost["training_seconds"] + cost.get("evaluation_seconds", 0),
        {"method": method, "seed": card["seed"], **parameters, **card["settings"]},
        {**cost, **card["diagnostics"]},
        model=model,
        members=list(card["settings"].get("members", [])),
    )


def results_record(model: Path, results: Path, parameters: Mapping[str, object]) -> Record:
    """A model that was trained and then evaluated into the folder `results`."""
    cost, holdout, report = read_cost(results), read_holdout(results), results / REPORT_FOLDER
    parameters = {**parameters, "validation_architectures": ", ".join(holdout.architectures)}
    record = training_record(model, parameters, cost)
    if report.exists():
        metrics = {**record.metrics, **evaluation_metrics(report)}
        record = replace(record, metrics=metrics, artifacts={"evaluation": report})
    return replace(record, name=str(record.parameters["method"]), validation=holdout)


def comparison_record(methods: Sequence[Record], plots: Path) -> Record:
    """It lasts as long as its methods together."""
    description = "The methods side by side: the paper's experiments are under Artifacts."
    seconds, names = sum(record.seconds for record in methods), [record.name for record in methods]
    return Record("comparison", description, seconds, artifacts={"": plots}, members=names)


def evaluation_metrics(report: Path) -> dict[str, float | list[float]]:
    """Each top-k figure stands alone, for tables, and as step k of a curve."""
    evaluation = json.loads((report / EVALUATION_FILE).read_bytes())
    metrics = {f"verdicts/{name}": count for name, count in evaluation["verdicts"].items()}
    for row in evaluation["accuracy"]:
        if row["unit"] == ALL:
            group = row["impact"] if row["partition"] == ALL else f"{row['impact']}/{row['partition']}"
            metrics.setdefault(f"top_k/{group}", []).append(row["accuracy"])
            metrics |= {f"{group}/top{row['k']}": row["accuracy"], f"{group}/cases": row["cases"]}
    return metrics | {short: metrics[name] for name, short in _HEADLINE.items() if name in metrics}
