"""What a piece of work leaves in MLflow, as plain values."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from uarchlab.support.errors import InputError

LOCALIZER, PREDICTOR = PREFIXES = "localizer-", "predictor-"


class Validation(Protocol):
    """A higher score is better. Two scores compare only where the digests of their cases are equal."""

    @property
    def score(self) -> float: ...

    @property
    def digest(self) -> str: ...


@dataclass(frozen=True)
class Experiment:
    """Runs that belong together. With a dataset, `name` is `<kind>-<dataset>`; their models are registered under it."""

    name: str
    description: str
    dataset: Path | None = None
    digest: str = ""


@dataclass(frozen=True)
class Record:
    """One run. `seconds` is how long the work took, and `model` is a folder in MLflow's model format.

    A metric that is a list is a curve over the steps 1, 2, ... Headline metrics start with a digit, as `1_top1` does,
    and so sort first. `artifacts` maps a place in the run ("" for the top) to a folder or file. `members` names
    earlier records of the same call, whose runs this one links to.
    """

    name: str
    description: str
    seconds: float
    parameters: Mapping[str, object] = field(default_factory=dict)
    metrics: Mapping[str, float | list[float]] = field(default_factory=dict)
    artifacts: Mapping[str, Path] = field(default_factory=dict)
    model: Path | None = None
    validation: Validation | None = None
    members: Sequence[str] = ()


@dataclass(frozen=True)
class Version:
    """`validation_score` is measured on the cases whose hash is `validation_set`; higher is better."""

    name: str
    version: int
    stage: str
    method: str | None
    validation_score: float | None
    validation_set: str | None
    fingerprint: str | None
    run_id: str | None

    def __str__(self) -> str:
        return f"{self.name} version {self.version} ({self.method}): {self.stage}"


def checked_name(name: str, prefix: str = LOCALIZER) -> str:
    """The dataset's part of a registered model's name."""
    if not re.fullmatch(r"\w[\w.-]{0,99}", dataset := name.removeprefix(prefix), re.ASCII):
        raise InputError(f"{dataset!r} cannot name a registered model; use letters, digits, `-`, `_` and `.`")
    return dataset
