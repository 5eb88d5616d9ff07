"""Read back what the train and evaluate stages wrote."""

import json
from pathlib import Path
from typing import Any

from uarchlab.localize.results import EVALUATION_FILE, HoldoutResult, Outcome
from uarchlab.stages.common import params, results_folder


def read_outcomes(dataset: str) -> list[Outcome]:
    methods = [*params()["methods"], *params().get("ensembles", [])]
    return [_read(method, results_folder(dataset, method)) for method in methods]


def _read(method: str, folder: Path) -> Outcome:
    def load(name: str) -> Any:
        return json.loads((folder / name).read_bytes())

    return Outcome(
        method=method,
        evaluation=load(f"report/{EVALUATION_FILE}"),
        holdout=HoldoutResult(**load("holdout.json")),
        diagnostics=load("diagnostics.json"),
        cost=load("training_cost.json") | load("answer_cost.json"),
    )
