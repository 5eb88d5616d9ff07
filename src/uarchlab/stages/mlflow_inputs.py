"""What the `register` stage hands to MLflow. Each dataset comes with its DVC hash."""

import json
from pathlib import Path

from uarchlab.codesign.predictors.model import Validation
from uarchlab.stages.codesign_common import DATASET, PREDICTORS, STUDIES, TABLE, VALIDATION_FILE
from uarchlab.stages.common import model_folder, params, results_folder, traces_folder
from uarchlab.stages.outcomes import read_outcomes
from uarchlab.tracking.predictors import register_predictors
from uarchlab.tracking.registry import Version
from uarchlab.tracking.runs import TrackedDataset, Trial, register_trials


def register_localizers(dataset: str, digest: str) -> list[Version]:
    trials = [
        Trial(
            model_folder(dataset, outcome.method),
            results_folder(dataset, outcome.method) / "report",
            outcome.holdout,
            params()["selection"] | params()["holdout"],
            outcome.cost,
        )
        for outcome in read_outcomes(dataset)
    ]
    tracked = TrackedDataset(dataset, traces_folder(dataset), digest)
    return register_trials(tracked, trials, Path("experiments", dataset))


def register_codesign(table_digest: str) -> list[Version]:
    validated = {
        file.with_name("predictor"): Validation.parse(json.loads(file.read_bytes()), file)
        for file in sorted(PREDICTORS.glob(f"*/{VALIDATION_FILE}"))
    }
    studies = [file.parent for file in sorted(STUDIES.glob("*/*/metrics.json"))]
    return register_predictors(TrackedDataset(DATASET, TABLE, table_digest), validated, studies)
