"""Everything that the method learns, and how it scores designs with that."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from uarchlab.localize.declarations import usual_references
from uarchlab.localize.stalls.cases import Cases, Labels
from uarchlab.localize.stalls.descriptions import Description, built_in_description
from uarchlab.localize.stalls.judge import Judge
from uarchlab.localize.stalls.noise import estimate_noise
from uarchlab.localize.stalls.norms import Norms
from uarchlab.localize.stalls.parameters import Parameter
from uarchlab.localize.stalls.rates import Rates
from uarchlab.localize.stalls.signatures import SignatureFit, Signatures
from uarchlab.localize.stalls.statistics import quantile
from uarchlab.localize.stalls.stored import Array, Stored
from uarchlab.localize.stalls.suspicion import suspicion, with_matches
from uarchlab.localize.stalls.symptoms import Probe, Symptom, fit_probe
from uarchlab.progress import progress
from uarchlab.traces.dataset import BUG_FREE, TOTALS, Dataset
from uarchlab.traces.dataset.gem5_names import is_stat

# A reference shows up every side effect of a bug, so the design is also judged as a new one. That second opinion
# rules no unit out beyond this, since it may be about a quirk that the reference has too.
_LEAST_SHARE = 0.01
# A source is a simulator if this many buggy traces take exactly as long as their reference's.
_EXACT_TIES = 3
_COMMON = 0.01  # events per instruction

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
        return _needed_parameters(self.probes)

    def declares(self, rates: Rates) -> np.ndarray:
        """By design, whether it has most of the parameters that the signals need."""
        named = rates.parameters.reindex(columns=self.needed_parameters)
        return 2 * named.notna().to_numpy().sum(1) > named.shape[1]

    def rates(self, run: Dataset) -> Rates:
        """gem5 leaves zeros out. A stat that is common in every training design, and absent from all of a design's
        workloads, is more likely unknown to its version than zero."""
        rates = Rates.of(run, self.workloads, self.counters, whole=self.description.exact)
        common = (self.norms.lowest > _COMMON).any(0) & np.array([is_stat(name) for name in self.counters])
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


def fit(training: Dataset, description: Description | None) -> Fitted:
    measured = [name for name in training.counter_names if training.counters[name].any()]
    counters = TOTALS + measured
    known = set(training.designs["unit"]) - {BUG_FREE}
    if description:
        description.check(TOTALS + training.counter_names, known)
    description = description or built_in_description(counters, known)
    rates = Rates.of(training, training.workloads, counters, whole=description.exact)
    labels = Labels.of(training, rates.designs)
    signals = description.usable(counters)
    # Units without a training bug become suspects too, if the labels and the description name units alike.
    described = {signal.unit for signal in signals}
    units = sorted(known | described if 2 * len(known & described) > len(known) else known)
    observed = sorted(described & {*units})
    unobserved = [unit for unit in units if unit in description.unobserved or unit not in observed]

    norms = Norms.fit(rates, ~labels.buggy)
    has_reference = labels.buggy & usual_references(training)[rates.designs].isin(rates.designs).to_numpy()
    quiet = np.zeros(rates.values.shape[:2])
    alone, pairs = Cases(rates, None, quiet), Cases(rates, _references(training, rates), quiet)
    parameters = {
        str(name): Parameter.fit(values) for name, values in rates.parameters.dropna(axis=1, how="all").items()
    }
    signals = [signal for signal in signals if signal.unit in units]
    fits = [fit_probe(one, counters, parameters, pairs, labels) for one in progress(signals, "Signals", len(signals))]
    probes, undeclared, declared = [one[0] for one in fits], [one[1] for one in fits], [one[2] for one in fits]

    types, first = np.unique(labels.types[labels.buggy], return_index=True)
    owners = np.array([units.index(unit) for unit in labels.units[labels.buggy][first]])

    targets = (labels.types[:, None] == types).astype(float)
    signatures, paired_signatures = (SignatureFit(norms.features(cases), targets) for cases in (alone, pairs))

    def judge(symptoms: list[Symptom], signatures: SignatureFit) -> Judge:
        features = suspicion(symptoms, rates, counters, units, unobserved)
        return Judge.fit(features, signatures, labels, types, owners, units, observed)

    return Fitted(
        description=description,
        exact=description.exact
        or bool(norms.fixed.any() and (pairs.slowdown[has_reference] == 0).sum() >= _EXACT_TIES),
        workloads=training.workloads,
        counters=counters,
        units=units,
        unobserved=unobserved,
        owners=owners,
        # Other text may be a note, which differs for every architecture.
        parameters=[one for one in parameters.values() if one.name in _needed_parameters(probes) or not one.choices],
        norms=norms,
        probes=probes,
        signatures=signatures.signatures(),
        paired_signatures=paired_signatures.signatures(),
        judges={
            "undeclared": judge(undeclared, signatures),
            "declared": judge(declared, signatures),
            "paired": judge([probe.measure(pairs) for probe in probes], paired_signatures),
        },
    )


def _needed_parameters(probes: list[Probe]) -> list[str]:
    return sorted({one.name for probe in probes if probe.declared for one in probe.declared.formula.declared})


def _references(training: Dataset, rates: Rates) -> Rates:
    """Each design's known-good one. Where there is none, the median design of its architecture stands in."""
    rows = rates.designs.get_indexer(usual_references(training)[rates.designs])
    values = rates.values[rows]
    architectures = training.labels["architecture"][rates.designs].fillna("").to_numpy()
    for architecture in set(architectures[rows < 0]):
        kin = architectures == architecture
        values[kin & (rows < 0)] = quantile(rates.values[kin], 0.5)
    return replace(rates, values=values)
