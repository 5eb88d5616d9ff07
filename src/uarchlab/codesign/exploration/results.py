"""What an exploration finds. Every figure of a Suggestion was simulated, never predicted."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from uarchlab.codesign.exploration.candidates import Candidates
from uarchlab.codesign.ledger import Ledger
from uarchlab.codesign.tuning.flag_search import Tuning
from uarchsim.flags.space import LEVELS


@dataclass(frozen=True)
class Choice:
    """One program's best setting on a design. `value` is the metric."""

    program: str
    setting: str
    flags: str
    cycles: float
    energy: float | None
    value: float


@dataclass(frozen=True)
class Suggestion:
    """`value` is the weighted geometric mean over `programs`. `estimated` marks a shape that CACTI cannot lay out."""

    architecture: str
    parameters: dict[str, Any]
    area: float | None
    estimated: bool
    value: float
    programs: list[Choice]


@dataclass(frozen=True)
class ProgramSummary:
    """`levels` has the metric of O1, O2, O3 and Os on the best design, and `dropped` the cause for each setting."""

    weight: float
    levels: dict[str, float]
    counts: dict[str, int]
    dropped: dict[str, str]


@dataclass(frozen=True)
class Landscape:
    """Every candidate's area and tuned value, which is a prediction after a search."""

    area: np.ndarray | None
    values: np.ndarray


@dataclass(frozen=True)
class Exploration:
    """`front` is the Pareto front of area against the metric, smallest first.

    `simulations` is None if every design was evaluated. `baseline` is the XScale-like design at O1, where the
    built-in simulator was used.
    """

    metric: str
    area_limit: float | None
    compiler: str
    designs: int
    simulations: int | None
    best: Suggestion
    baseline: Suggestion | None
    front: list[Suggestion]
    programs: dict[str, ProgramSummary]
    landscape: Landscape

    def summary(self) -> dict[str, Any]:
        """All but the landscape, for JSON."""
        return {field.name: getattr(self, field.name) for field in fields(self) if field.name != "landscape"}


def suggest(
    design: int, chosen: Mapping[str, str], ledger: Ledger, candidates: Candidates, tunings: Mapping[str, Tuning]
) -> Suggestion:
    """`chosen` has a setting for each program."""
    choices = []
    for program, setting in chosen.items():
        run, value = ledger.runs[program, setting, design], ledger.values[program][design][setting]
        flags = " ".join(tunings[program].binaries[setting].flags)
        choices.append(Choice(program, setting, flags, run.cycles, run.energy, value))
    return Suggestion(
        candidates.name(design),
        candidates.values(design),
        None if candidates.area is None else float(candidates.area[design]),
        candidates.is_estimated(design),
        ledger.objective(design, chosen),
        choices,
    )


def summarise_program(weight: float, tuning: Tuning, values: Mapping[str, float]) -> ProgramSummary:
    """`values` has the metric of each of the program's binaries on the best design."""
    binaries = {outcome.setting.name: outcome.binary for outcome in tuning.outcomes}
    return ProgramSummary(
        weight,
        {level: values[binary] for level in LEVELS if (binary := binaries[level])},
        tuning.counts(),
        {outcome.setting.name: outcome.cause for outcome in tuning.outcomes if not outcome.binary},
    )
