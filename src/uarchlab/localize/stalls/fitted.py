"""What the method has learnt, and how it scores designs with that."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from uarchlab.localize.stalls.cases import Cases
from uarchlab.localize.stalls.description import Description
from uarchlab.localize.stalls.judge import Judge
from uarchlab.localize.stalls.noise import estimate_noise
from uarchlab.localize.stalls.norms import COMMON, Norms
from uarchlab.localize.stalls.parameters import Parameter
from uarchlab.localize.stalls.rates import Rates
from uarchlab.localize.stalls.signatures import Signatures
from uarchlab.localize.stalls.suspicion import suspicion, with_matches
from uarchlab.localize.stalls.symptoms import Probe, Symptom, needed_parameters
from uarchlab.support.stored import Array, Stored
from uarchlab.traces.dataset import Dataset
from uarchlab.traces.gem5.names import is_stat

# A reference shows up every side effect of a bug, so the design is also judged as a new one. That second opinion
# rules no unit out beyond this, since it may be about a quirk that the reference has too.
_LEAST_SHARE = 0.01

Situation = Literal["undeclared", "declared", "paired"]


@dataclass(frozen=True)
class Assessment:
    """By design: `matches` with each bug type, `shares` of each unit if there is a bug, and the `chance` of one."""

    cases: Cases
    signatures: Signatures
    symptoms: list[Symptom]
    matches: np.ndarray
    shares: np.ndarray
    chance: np.ndarray


class Fitted(Stored):
    """`counters` starts with the totals. `owners` has the position in `units` of each bug type's unit."""

    description: Description
    exact: bool
    workloads: list[str]
    counters: list[str]
    units: list[str]
    unobserved: list[str]
    owners: Array
    parameters: list[Parameter]
    norms: Norms
    probes: list[Probe]
    signatures: Signatures
    paired_signatures: Signatures
    judges: dict[Situation, Judge]

    @property
    def needed_parameters(self) -> list[str]:
        return needed_parameters(self.probes)

    def declares(self, rates: Rates) -> np.ndarray:
        """By design, whether it has most of the parameters that the signals need."""
        named = rates.parameters.reindex(columns=self.needed_parameters)
        return 2 * named.notna().to_numpy().sum(1) > named.shape[1]

    def rates(self, run: Dataset) -> Rates:
        """gem5 leaves zeros out. A stat that is common in every training design, and absent from all of a design's
        workloads, is more likely unknown to its version than zero."""
        rates = Rates.of(run, self.workloads, self.counters, whole=self.description.exact)
        common = (self.norms.lowest > COMMON).any(0) & np.array([is_stat(name) for name in self.counters])
        lacking = common & ~(rates.values > 0).any(1)
        return replace(rates, values=np.where(lacking[:, None], np.nan, rates.values))

    def assess(self, rates: Rates, references: Rates | None, least_noise: float) -> Assessment:
        """Either all of the designs declare their parameters, or none does."""
        noise = estimate_noise(self.norms, self.probes, rates, references, self.exact)
        cases = Cases(rates, references, noise, least_noise)
        judge = self.judges["paired" if references else "declared" if self.declares(rates).all() else "undeclared"]
        signatures = self.paired_signatures if references else self.signatures
        symptoms = [probe.measure(cases) for probe in self.probes]
        matches = signatures.match(self.norms.features(cases))
        features = suspicion(symptoms, rates, self.counters, self.units, self.unobserved)
        shares, chance = judge.weigh(with_matches(features, matches, self.owners))
        if references:
            shares = np.sqrt(shares * (self.assess(rates, None, least_noise).shares + _LEAST_SHARE))
            shares /= shares.sum(1, keepdims=True)
        return Assessment(cases, signatures, symptoms, matches, shares, chance)
