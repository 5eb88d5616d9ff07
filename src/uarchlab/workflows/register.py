"""Log a trained localizer as an MLflow run, and register it."""

import tempfile
from pathlib import Path
from typing import Any

from uarchlab.localize.cost import model_size
from uarchlab.localize.evaluation.accuracy import evaluate_on, score_holdout
from uarchlab.localize.evaluation.answer_cost import answer_cost
from uarchlab.localize.model import Localizer
from uarchlab.reports.evaluation_files import write_evaluation
from uarchlab.traces.dataset import Dataset
from uarchlab.tracking.registry import Version
from uarchlab.tracking.runs import TrackedDataset, Trial, register_trials


def register_model(
    model: Localizer,
    folder: Path,
    name: str,
    source: Path,
    data: Dataset,
    validation: Dataset,
    parameters: dict[str, Any],
    cost: dict[str, float],
) -> Version:
    """`folder` holds `model`, and `source` holds `data`."""
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch) / "report" if (data.designs["split"] == "test").any() else None
        if report:
            write_evaluation(evaluate_on(model, data.split("test")), f"{model.card.method} on {name}", report)
        cost = cost | answer_cost(model, validation) | model_size(folder)
        trial = Trial(folder, report, score_holdout(model, validation), parameters, cost)
        return register_trials(TrackedDataset(name, source, data.digest()), [trial])[0]
