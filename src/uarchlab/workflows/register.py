"""Log trained models as MLflow runs, and register them."""

import json
from collections.abc import Mapping
from pathlib import Path

from uarchlab.localize.results import REPORT_FOLDER, read_cost, read_holdout
from uarchlab.tracking.registry import Version
from uarchlab.tracking.runs import TrackedDataset, Trial, register_trials


def register_localizers(
    dataset: TrackedDataset,
    results: Mapping[Path, Path],
    parameters: Mapping[str, object],
    comparison: Path | None = None,
) -> list[Version]:
    """`results` maps each model's folder to the folder of its results. `comparison` holds plots of them all."""
    trials = []
    for model, folder in results.items():
        report = folder / REPORT_FOLDER
        trials.append(
            Trial(model, report if report.exists() else None, read_holdout(folder), parameters, read_cost(folder))
        )
    return register_trials(dataset, trials, comparison)


def register_codesign(table: TrackedDataset, predictors: Path, studies: Path) -> list[Version]:
    """`predictors` holds a folder for each method, and `studies` a folder for each group of studies."""
    from uarchlab.codesign.predictors.model import Validation
    from uarchlab.tracking.predictors import register_predictors

    validated = {
        file.with_name("predictor"): Validation.parse(json.loads(file.read_bytes()), file)
        for file in sorted(predictors.glob("*/validation.json"))
    }
    return register_predictors(table, validated, [file.parent for file in sorted(studies.glob("*/*/metrics.json"))])
