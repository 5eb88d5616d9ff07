"""The simulations that a search has paid for."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from uarchlab.codesign.metrics import metric_value
from uarchlab.support.errors import InputError


@dataclass(frozen=True)
class Measurement:
    cycles: float
    energy: float | None = None


# A program, a setting, and the architecture's position among the candidates.
Simulate = Callable[[str, str, int], Measurement]


class Ledger:
    """Asks for each run once. `values[program][design][setting]` is the log of the metric."""

    def __init__(self, programs: Iterable[str], simulate: Simulate, metric: str) -> None:
        self._simulate, self._metric = simulate, metric
        self._rows: list[tuple[str, str, int, float, float | None]] = []
        self.values: dict[str, dict[int, dict[str, float]]] = {program: {} for program in programs}

    @property
    def spent(self) -> int:
        return len(self._rows)

    def run(self, program: str, setting: str, design: int) -> None:
        if setting in self.values[program].get(design, {}):
            return
        measured = self._simulate(program, setting, design)
        value = metric_value(self._metric, measured.cycles, measured.energy)
        if not 0 < value < np.inf:
            raise InputError(f"program {program}, setting {setting}: the simulator gave {value} for {self._metric}")
        self._rows.append((program, setting, design, measured.cycles, measured.energy))
        self.values[program].setdefault(design, {})[setting] = float(np.log(value))

    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self._rows, columns=["program", "setting", "architecture", "cycles", "energy"])
