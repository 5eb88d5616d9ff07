"""The interface that all localization methods share. Each file in `methods/` is one method."""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from uarchlab.localize.findings import Evidence
from uarchlab.localize.selection import Selection
from uarchlab.support.errors import InputError, listing
from uarchlab.support.settings import Settings
from uarchlab.traces.dataset import BUG_FREE, Dataset

BEST_METHOD = "stalls"


@dataclass(frozen=True)
class Scores:
    """Confidence in each class (a unit, or `none`), a column each.

    `by_design` has a row per design. A method that scores workloads apart also gives `by_workload`, indexed by design
    and workload. One that has evidence gives `explain`, which gathers a design's by unit. By design, a method may also
    give its own `log_odds` of a bug, why it finds the design `unfamiliar`, and `remarks` on the verdict.
    """

    by_design: pd.DataFrame
    by_workload: pd.DataFrame | None = None
    log_odds: pd.Series | None = None
    unfamiliar: Mapping[str, str] = field(default_factory=dict)
    remarks: Mapping[str, str] = field(default_factory=dict)
    explain: Callable[[str], Mapping[str, list[Evidence]]] | None = None

    @cached_property
    def bug_log_odds(self) -> pd.Series:
        """What the alarm reads: unless the method has its own, those of the first unit against the bug-free class."""
        if self.log_odds is not None:
            return self.log_odds
        confidence = self.by_design.clip(lower=np.finfo(np.float32).tiny)
        first = confidence.drop(columns=BUG_FREE, errors="ignore").max(axis=1)
        return (first / confidence.get(BUG_FREE, np.nan)).map(np.log)


class Method(ABC):
    """A design's scores depend on its own windows and on what was declared: not on its name, its labels or other
    designs."""

    settings_type: ClassVar[type[Settings]] = Settings
    # Whether a design's scores are the mean of `Scores.by_workload`, so that any subset of workloads can be scored.
    sums_workloads: ClassVar[bool] = False
    reads_selection: ClassVar[bool] = True
    # Whether `score_run` uses a design's reference and its architecture's parameters.
    reads_declarations: ClassVar[bool] = False
    # A method that reads only each trace's totals is fitted on those, which saves memory and time.
    reads_windows: ClassVar[bool] = True

    def __init__(self, settings: Any, seed: int) -> None:
        self.settings = settings
        self.seed = seed

    @property
    def counters(self) -> list[str]:
        """The counters that the fitted method reads."""
        return []

    @property
    def units(self) -> list[str]:
        """Units that the fitted method ranks, whether they had training bugs or not."""
        return []

    @property
    def pipeline(self) -> list[str]:
        """The units that are pipeline stages, in order, where the method knows that."""
        return []

    @property
    def unobserved(self) -> list[str]:
        """The units that can be slow without any counter's telling, where the method knows that."""
        return []

    @property
    def parameters(self) -> list[str]:
        """The declared parameters that the fitted method reads."""
        return []

    @property
    def diagnostics(self) -> dict[str, float]:
        """Figures about the fit, to be logged beside the accuracy."""
        return {}

    def alarm_folds(self, training: Dataset) -> int:
        """How often the method is fitted again to calibrate its alarm, unless the user says. Two folds fit on
        too few architectures to stand for all, and each further one costs a fit. A slow method gives 0."""
        return 3

    @abstractmethod
    def fit(self, training: Dataset, selection: Selection) -> None:
        """Learn from every design of `training`."""

    def grow(self, training: Dataset, selection: Selection) -> None:
        """Take in the workloads and units of `training` that are new. A method that can keep what it has fitted
        overrides this."""
        self.fit(training, selection)

    @abstractmethod
    def score(self, windows: pd.DataFrame) -> Scores:
        """`windows` is a counters table with all of `counters`, and some or all of the training workloads."""

    def score_run(self, run: Dataset) -> Scores:
        """As `score`, with each design's `reference` and `architecture`, and the architectures table."""
        return self.score(run.counters)

    @abstractmethod
    def save(self, folder: Path) -> None:
        """Write what was fitted into an existing folder, without pickles."""

    @abstractmethod
    def load(self, folder: Path) -> None:
        """Read what `save` wrote."""


def is_of_class(training: Dataset, classes: Sequence[str]) -> pd.DataFrame:
    """The one-vs-all targets: a row per design, and a column per class."""
    return pd.DataFrame({name: training.labels["unit"] == name for name in classes})


def method_names() -> list[str]:
    return sorted(path.stem.replace("_", "-") for path in Path(__file__).with_name("methods").glob("[!_]*.py"))


def make_method(name: str, settings: Mapping[str, Any] | None, seed: int) -> Method:
    """An unfitted method. Only its own file is imported, and so only its own libraries."""
    if not isinstance(seed, int) or not 0 <= seed < 2**31:
        raise InputError(f"the seed must be a whole number from 0 to 2**31 - 1, not {seed!r}")
    if name not in method_names():
        raise InputError(f"there is no method {name!r}; choose from {listing(method_names())}")
    method_type: type[Method] = importlib.import_module(f"{__package__}.methods.{name.replace('-', '_')}").METHOD
    return method_type(method_type.settings_type.parse(settings, f"method {name}"), seed)
