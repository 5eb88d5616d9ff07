"""The mean of several methods' normalised scores (section III-F of the paper)."""

from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import Field, field_validator

from uarchlab.localize.method import Method, Scores, make_method
from uarchlab.localize.selection import Selection
from uarchlab.support.settings import Settings
from uarchlab.traces.dataset import Dataset

_PAPER: dict[str, dict[str, Any]] = {"cbc": {}, "p2bc": {}}


class EnsembleSettings(Settings):
    members: dict[str, dict[str, Any]] = Field(_PAPER, min_length=2, description="with settings")

    @field_validator("members", mode="before")
    @classmethod
    def _one_member_joins_the_papers(cls, members: Any) -> Any:
        return _PAPER | members if isinstance(members, dict) and len(members) == 1 else members


class Ensemble(Method):
    settings_type = EnsembleSettings

    def __init__(self, settings: EnsembleSettings, seed: int) -> None:
        super().__init__(settings, seed)
        self.members = {name: make_method(name, own, seed) for name, own in settings.members.items()}

    @property
    def counters(self) -> list[str]:
        return sorted({name for member in self.members.values() for name in member.counters})

    @property
    def units(self) -> list[str]:
        return sorted({unit for member in self.members.values() for unit in member.units})

    def alarm_folds(self, training: Dataset) -> int:
        return min(member.alarm_folds(training) for member in self.members.values())

    def fit(self, training: Dataset, selection: Selection) -> None:
        for member in self.members.values():
            member.fit(training, selection)

    def grow(self, training: Dataset, selection: Selection) -> None:
        for member in self.members.values():
            member.grow(training, selection)

    def score(self, windows: pd.DataFrame) -> Scores:
        """The evidence is that of the first member that has any. A unit that a member lacks gets nothing from it."""
        scores = [member.score(windows) for member in self.members.values()]
        classes = list(dict.fromkeys(name for own in scores for name in own.by_design))
        shares = [_normalise(own.by_design).reindex(columns=classes, fill_value=0) for own in scores]
        evidence = next((own.by_workload for own in scores if own.by_workload is not None), None)
        return Scores(sum(shares[1:], shares[0]) / len(shares), evidence)

    def save(self, folder: Path) -> None:
        for name, member in self.members.items():
            (folder / name).mkdir()
            member.save(folder / name)

    def load(self, folder: Path) -> None:
        for name, member in self.members.items():
            member.load(folder / name)


def _normalise(scores: pd.DataFrame) -> pd.DataFrame:
    """Each design's scores add up to one; where all are zero, they share it equally."""
    total = sum(column for _, column in scores.items())
    return scores.div(total, axis=0).fillna(1 / scores.shape[1])
