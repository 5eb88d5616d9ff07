"""The counts that show a fault, before and after."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from uarchlab.localize.findings import PER_INSTRUCTIONS, rounded
from uarchlab.localize.stalls.general.features import Findings

_MOST_CHANGES = _MOST_WORKLOADS = 3
# A fault that accounts for less of the loss has no evidence worth reading.
_NOTABLE_COVERAGE = 0.05


@dataclass(frozen=True)
class Counts:
    workload: str
    before: float
    after: float


@dataclass(frozen=True)
class Change:
    """`formula` is the sum of `counters` that was taken, and `per` what it was divided by."""

    meaning: str
    formula: str
    counters: list[str]
    per: str
    workloads: list[Counts]


def changes_behind(findings: Findings, faults: Sequence[int]) -> list[Change]:
    """The symptoms of `faults`, the likeliest fault's first."""
    notable = [findings.faults[number] for number in faults if findings.coverage[number] >= _NOTABLE_COVERAGE]
    names = dict.fromkeys(name for fault in notable for name in fault.shows)
    # A level is a precondition, and no change.
    names = {name: None for name in names if findings.table.symptoms[name].measure != "level"}
    return [_change(findings, name) for name in list(names)[:_MOST_CHANGES]]


def _change(findings: Findings, name: str) -> Change:
    """In the workload that lost most, and in those where the symptom accounts for most."""
    rates, symptom, measured = findings.rates, findings.table.symptoms[name], findings.measured[name]
    known = np.flatnonzero(~np.isnan(measured.values).any(0))
    telling = known[np.argsort(-(measured.strength * findings.weights)[known], kind="stable")]
    rows = [*known[np.argsort(-findings.weights[known])][:1], *telling[measured.strength[telling] > _NOTABLE_COVERAGE]]
    rows = sorted(list(dict.fromkeys(rows))[:_MOST_WORKLOADS], key=lambda row: -findings.weights[row])
    scale, per = PER_INSTRUCTIONS, f"{PER_INSTRUCTIONS:,} instructions"
    if measured.per or symptom.measure == "peak":
        scale, per = 1, measured.per or "cycle"
    values = scale * measured.values
    places = [Counts(rates.workloads[row], rounded(values[0, row], 4), rounded(values[1, row], 4)) for row in rows]
    return Change(symptom.meaning, measured.count, rates.names_in(measured.count), per, places)
