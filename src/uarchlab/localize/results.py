"""What an evaluation hands on to reports and tracking."""

from dataclasses import dataclass
from typing import Any

from uarchlab.support.settings import Settings

ALL = "all"
KS = range(1, 6)
PARTITIONS = ["seen_variations", "unseen_variations", "unseen_types"]
EVALUATION_FILE = "evaluation.json"


class HoldoutResult(Settings):
    """The mean reciprocal rank on the validation architectures. Scores compare only where `digest` is equal."""

    score: float
    architectures: list[str]
    digest: str


@dataclass(frozen=True)
class Outcome:
    """One method on one dataset. `evaluation` is the content of its EVALUATION_FILE."""

    method: str
    evaluation: dict[str, Any]
    holdout: HoldoutResult
    diagnostics: dict[str, float]
    cost: dict[str, float]

    @property
    def is_baseline(self) -> bool:
        return self.method in ("random", "prior")
