"""What MLflow is told of co-design predictors and studies."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

import pandas as pd

from uarchlab.codesign.exploration.results import Exploration
from uarchlab.codesign.predictors.model import HoldoutErrors
from uarchlab.codesign.studies.study import slug
from uarchlab.tracking.predictor_folder import read_predictor
from uarchlab.tracking.record import PREDICTOR, Experiment, Record

EXPLORATIONS = Experiment("explorations", "Each search for the best design, with the compiler tuned for it.")
VALIDATION_FILE, SECONDS_FILE = "validation.json", "seconds.json"
_HEADLINE = {"rmae": "1_error", "top1": "2_top1", "top3": "3_top3", "top10": "4_top10"}


def predictor_experiment(name: str, table: Path, digest: str) -> Experiment:
    description = (
        f"Methods that predict what a tuned compiler reaches on an architecture, on the table {name}. The validation "
        "score decides promotion: it is 1 less the relative error on architectures set aside from training."
    )
    return Experiment(PREDICTOR + name, description, table, digest)


def predictor_record(model: Path, validation: HoldoutErrors | None, seconds: float) -> Record:
    predictor, metrics = read_predictor(model), {}
    if validation:
        metrics = {f"validation_rmae/{metric}": error for metric, error in validation.errors.items()}
        metrics["validation_cases"] = validation.cases
    description = f"The predictor {predictor.method}, for the programs {', '.join(predictor.fitted)}."
    parameters = {"method": predictor.method, "seed": predictor.seed}
    return Record(predictor.method, description, seconds, parameters, metrics, model=model, validation=validation)


def predictor_records(predictors: Path) -> Iterator[Record]:
    """One for each method's folder in `predictors`."""
    for file in sorted(predictors.glob(f"*/{VALIDATION_FILE}")):
        validation = HoldoutErrors.parse(json.loads(file.read_bytes()), file)
        seconds = json.loads(file.with_name(SECONDS_FILE).read_bytes())
        yield predictor_record(file.with_name("model"), validation, seconds)


def study_records(studies: Path, group: str = "*") -> Iterator[Record]:
    """One for each study below `studies`, and one for each method that the study `methods` compares."""
    for figures in sorted(studies.glob(f"{group}/*/metrics.json")):
        folder, times = figures.parent, figures.parents[1] / SECONDS_FILE
        seconds = json.loads(times.read_bytes()) if times.exists() else {}
        description = f"The co-design study {folder.name}. Its table and plot are under Artifacts."
        metrics = json.loads(figures.read_bytes())
        yield Record(f"study-{folder.name}", description, seconds.get(folder.name, 0), {}, metrics, {"": folder})
        if folder.name == "methods":
            for approach, rows in pd.read_csv(folder / "table.csv").groupby("approach", sort=False):
                yield _method_record(approach, rows.set_index("metric"), seconds.get(approach, 0), folder)


def _method_record(approach: str, rows: pd.DataFrame, seconds: float, study: Path) -> Record:
    figures = rows.select_dtypes("number").stack().dropna()
    metrics = {f"{metric}/{name}": value for (metric, name), value in figures.items()}
    metrics |= {short: rows[name].mean() for name, short in _HEADLINE.items()}
    description = (
        f"The method {approach}. error is its relative error on untuned architectures, and top-k how often the truly "
        f"best design is among its first k; each is a mean over {', '.join(rows.index)}."
    )
    return Record(f"method-{slug(approach)}", description, seconds, {"method": approach}, metrics, {"": study})


def exploration_record(
    found: Exploration, options: Mapping[str, object], report: str | Path | None, seconds: float
) -> Record:
    """The simulator's command is left out, since it may hold a password."""
    best, programs = found.best, ", ".join(found.programs)
    parameters = {"programs": programs, "metric": found.metric, "area_limit": found.area_limit, **options}
    figures = {f"1_best_{found.metric}": best.value, "2_area": best.area, "simulations": found.simulations}
    figures["3_gain_over_baseline"] = found.baseline.value / best.value if found.baseline else None
    return Record(
        "explore",
        f"Of {found.designs:,} designs, {best.architecture} has the lowest {found.metric} for {programs}.",
        seconds,
        parameters | {"best": best.parameters},
        {name: value for name, value in figures.items() if value is not None},
        {"": Path(report)} if report else {},
    )
