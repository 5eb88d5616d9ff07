"""What an evaluation hands on to reports and tracking."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from uarchlab.support.settings import Settings

ALL = "all"
KS = range(1, 6)
PARTITIONS = ["seen_variations", "unseen_variations", "unseen_types"]
EVALUATION_FILE = "evaluation.json"
# The folder of one model's results holds these.
REPORT_FOLDER, HOLDOUT_FILE, DIAGNOSTICS_FILE = "report", "holdout.json", "diagnostics.json"
TRAINING_COST_FILE, ANSWER_COST_FILE = "training_cost.json", "answer_cost.json"


class HoldoutResult(Settings):
    """The mean reciprocal rank on the validation architectures. Scores compare only where `digest` is equal."""

    score: float
    architectures: list[str]
    digest: str


@dataclass(frozen=True)
class MethodResult:
    """One method on one dataset. `evaluation` is the content of its EVALUATION_FILE."""

    method: str
    evaluation: dict[str, Any]
    diagnostics: dict[str, float]
    cost: dict[str, float]

    @property
    def is_baseline(self) -> bool:
        return self.method in ("random", "prior")


def read_result(method: str, folder: Path) -> MethodResult:
    evaluation, diagnostics = _load(folder / REPORT_FOLDER / EVALUATION_FILE), _load(folder / DIAGNOSTICS_FILE)
    return MethodResult(method, evaluation, diagnostics, read_cost(folder))


def read_holdout(folder: Path) -> HoldoutResult:
    return HoldoutResult(**_load(folder / HOLDOUT_FILE))


def read_cost(folder: Path) -> dict[str, float]:
    return _load(folder / TRAINING_COST_FILE) | _load(folder / ANSWER_COST_FILE)


def total_training_cost(folders: list[Path]) -> dict[str, float]:
    costs = [_load(folder / TRAINING_COST_FILE) for folder in folders]
    return {key: round(sum(cost[key] for cost in costs), 3) for key in costs[0]}


def _load(path: Path) -> Any:
    return json.loads(path.read_bytes())
