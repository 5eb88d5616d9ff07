"""The simulations that have been paid for, and what they say of a design."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from uarchlab.codesign.metrics import check_metric, metric_value
from uarchlab.support.errors import InputError, listing


@dataclass(frozen=True)
class Measurement:
    cycles: float
    energy: float | None = None


# A program, a setting, and the design's position among the candidates.
Simulate = Callable[[str, str, int], Measurement]


class Ledger:
    """Asks for each run once. `settings` names each program's distinct binaries.

    `values[program][design][setting]` is the metric, and `shares` are the programs' weights, adding up to 1.
    """

    def __init__(
        self,
        settings: Mapping[str, Sequence[str]],
        simulate: Simulate,
        metric: str,
        weights: Mapping[str, float] | None = None,
    ) -> None:
        check_metric(metric)
        if not settings or not all(map(len, settings.values())):
            raise InputError("a search needs one or more programs, each with one or more settings")
        self.settings, self.metric, self.shares = settings, metric, _shares(list(settings), weights or {})
        self._simulate = simulate
        self.on_run: Callable[[int], object] = lambda count: None  # for a progress bar
        self.runs: dict[tuple[str, str, int], Measurement] = {}
        self.values: dict[str, dict[int, dict[str, float]]] = {program: {} for program in settings}

    def run(self, program: str, setting: str, design: int) -> None:
        if (program, setting, design) in self.runs:
            return
        measured = self._simulate(program, setting, design)
        value = metric_value(self.metric, measured.cycles, measured.energy)
        if not 0 < value < np.inf:
            raise InputError(f"program {program}, setting {setting}: the simulator gave {value} for {self.metric}")
        self.runs[program, setting, design] = measured
        self.values[program].setdefault(design, {})[setting] = value
        self.on_run(1)

    def tune(self, design: int) -> None:
        for program, names in self.settings.items():
            for setting in names:
                self.run(program, setting, design)

    def designs(self) -> list[int]:
        """Those that every program has run on, in the order in which they were tried."""
        first, *others = self.values.values()
        return [design for design in first if all(design in values for values in others)]

    def ranking(self, program: str, design: int) -> list[str]:
        """The settings that have run on the design, best first."""
        values = self.values[program][design]
        return sorted(values, key=values.__getitem__)

    def winners(self, design: int) -> dict[str, str]:
        return {program: self.ranking(program, design)[0] for program in self.settings}

    def objective(self, design: int, chosen: Mapping[str, str] | None = None) -> float:
        """The weighted geometric mean over the programs, each with its `chosen` setting or else its best."""
        chosen = chosen or self.winners(design)
        return math.prod(self.values[name][design][chosen[name]] ** share for name, share in self.shares.items())

    def table(self) -> pd.DataFrame:
        rows = [(*key, run.cycles, run.energy) for key, run in self.runs.items()]
        return pd.DataFrame(rows, columns=["program", "setting", "architecture", "cycles", "energy"])


def _shares(programs: Sequence[str], weights: Mapping[str, float]) -> dict[str, float]:
    if unknown := sorted({*weights} - {*programs}):
        raise InputError(f"there is a weight for {listing(unknown)}, which is not among the programs")
    given = np.array([weights.get(program, 1.0) for program in programs])
    if not np.isfinite(given).all() or given.min() < 0 or not given.any():
        raise InputError("weights must be finite and not negative, and one must be positive")
    scaled = given / given.max()  # so that the sum cannot overflow
    return dict(zip(programs, (scaled / scaled.sum()).tolist(), strict=True))
