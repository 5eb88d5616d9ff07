"""The general model: a conditional logit over the faults of a source's table."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from uarchlab.localize.conditional_logit import ConditionalLogit
from uarchlab.localize.pair_rates import PairRates
from uarchlab.localize.stalls.general.evidence import Change, changes_behind
from uarchlab.localize.stalls.general.fault_table import UNITS, built_in_faults
from uarchlab.localize.stalls.general.features import Findings
from uarchlab.support.stored import Stored

MODEL_FILE = "general.json"
SHIPPED = Path(__file__).parents[3] / "models"


@dataclass(frozen=True)
class Suspect:
    """`score` is the probability that the fault is in `unit`, and `part` is where in it most likely."""

    unit: str
    part: str
    score: float
    evidence: list[Change]


class GeneralModel(Stored):
    format: Literal[1] = 1
    scorer: ConditionalLogit

    def rank(self, rates: PairRates, source: str) -> list[Suspect]:
        """The units that the runs have counters for, best first; none if no workload lost a cycle."""
        findings = Findings.of(rates, built_in_faults(source))
        if not findings.faults or not findings.weights.any():
            return []
        probabilities = self.scorer.probabilities(findings.features[None])[0]
        by_unit: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for number in np.argsort(-probabilities, kind="stable").tolist():
            by_unit[findings.faults[number].unit][findings.faults[number].part].append(number)
        suspects = []
        for unit, parts in by_unit.items():
            scores = {part: float(probabilities[numbers].sum()) for part, numbers in parts.items()}
            part = max(scores, key=scores.__getitem__)
            suspects.append(Suspect(unit, part, round(sum(scores.values()), 6), changes_behind(findings, parts[part])))
        return sorted(suspects, key=lambda suspect: -suspect.score)

    def unseen_units(self, rates: PairRates, source: str) -> list[str]:
        seen = {fault.unit for fault in Findings.of(rates, built_in_faults(source)).faults}
        return [unit for unit in UNITS if unit not in seen]
