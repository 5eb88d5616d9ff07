"""The general model: a conditional logit over the faults of a source's table."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from pydantic import Field, FiniteFloat, model_validator

from uarchlab.localize.conditional_logit import ConditionalLogit
from uarchlab.localize.pair_rates import PairRates
from uarchlab.localize.stalls.general.evidence import Change, changes_behind
from uarchlab.localize.stalls.general.fault_table import UNITS, Fault, built_in_faults
from uarchlab.localize.stalls.general.features import PRIOR, Findings
from uarchlab.support.stored import Stored


@dataclass(frozen=True)
class Suspect:
    """`score` is the probability that the fault is in `unit`, and `part` is where in it most likely."""

    unit: str
    part: str
    score: float
    evidence: list[Change]


class GeneralModel(Stored):
    """`weights` are those of the shared features, and `confirmed` those of single faults, by name."""

    format: Literal[1] = 1
    weights: dict[str, FiniteFloat]
    confirmed: dict[str, FiniteFloat] = Field({})

    @model_validator(mode="after")
    def _has_a_weight_for_each_feature(self) -> Self:
        if self.weights.keys() != PRIOR.keys():
            raise ValueError("its weights do not match its features")
        return self

    @property
    def scorer(self) -> ConditionalLogit:
        return ConditionalLogit(weights=np.array([*(self.weights[name] for name in PRIOR), *self.confirmed.values()]))

    def rank(self, rates: PairRates, source: str) -> list[Suspect]:
        """The units that the runs have counters for, best first; none if no workload lost a cycle."""
        findings = Findings.of(rates, built_in_faults(source))
        if not findings.faults or not findings.weights.any():
            return []
        scores = self.scores(findings, source)
        return [Suspect(unit, part, score, changes_behind(findings, faults)) for unit, part, score, faults in scores]

    def scores(self, findings: Findings, source: str) -> list[tuple[str, str, float, list[int]]]:
        """Each unit, best first, with its likeliest part, its probability, and that part's faults, likeliest first."""
        probabilities = self.scorer.probabilities(features_with(findings, source, list(self.confirmed))[None])[0]
        by_unit: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for number in np.argsort(-probabilities, kind="stable").tolist():
            by_unit[findings.faults[number].unit][findings.faults[number].part].append(number)
        scores = []
        for unit, parts in by_unit.items():
            of_part = {part: float(probabilities[numbers].sum()) for part, numbers in parts.items()}
            part = max(of_part, key=of_part.__getitem__)
            scores.append((unit, part, round(sum(of_part.values()), 6), parts[part]))
        return sorted(scores, key=lambda score: -score[2])

    def unseen_units(self, rates: PairRates, source: str) -> list[str]:
        seen = {fault.unit for fault in Findings.of(rates, built_in_faults(source)).faults}
        return [unit for unit in UNITS if unit not in seen]


def fault_name(source: str, fault: Fault) -> str:
    return "/".join([source, fault.unit, fault.part, *fault.shows])


def features_with(findings: Findings, source: str, confirmed: Sequence[str]) -> np.ndarray:
    """The shared features, then for each of the `confirmed` faults its own copy of the first."""
    if not confirmed:
        return findings.features
    names = np.array([fault_name(source, fault) for fault in findings.faults])
    return np.hstack([findings.features, findings.features[:, :1] * (names[:, None] == np.array(confirmed))])
