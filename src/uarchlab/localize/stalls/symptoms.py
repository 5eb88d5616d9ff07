"""Measure one signal on designs, alone or against their references."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from uarchlab.localize.stalls.cases import Cases, Labels
from uarchlab.localize.stalls.description import Signal
from uarchlab.localize.stalls.expectation import Expectation, Tolerance
from uarchlab.localize.stalls.formula import Formula
from uarchlab.localize.stalls.parameters import Parameter
from uarchlab.localize.stalls.rates import Rates
from uarchlab.support.stored import Stored

# Against a reference, the least error that is assumed for each lost cycle, in multiples of a new design's.
_LEAST_PAIRED = 10


@dataclass(frozen=True)
class Symptom:
    """One signal on some designs. `amount` is by design and workload, and so is `each`, its standard deviations;
    `sigmas` sums those up by design."""

    signal: Signal
    amount: np.ndarray
    sigmas: np.ndarray
    each: np.ndarray

    def or_else(self, other: "Symptom") -> "Symptom":
        """`other` for the designs that this could not be measured on."""
        known = ~np.isnan(self.sigmas)
        return Symptom(
            self.signal,
            np.where(known[:, None], self.amount, other.amount),
            np.where(known, self.sigmas, other.sigmas),
            np.where(known[:, None], self.each, other.each),
        )


class Probe(Stored):
    """One signal's models: without the parameters, with them where it has any, and against a reference."""

    plain: Expectation
    declared: Expectation | None
    paired: Tolerance

    @property
    def signal(self) -> Signal:
        return self.plain.formula.signal

    def measure(self, cases: Cases) -> Symptom:
        if cases.references is None:
            plain = _alone(self.plain, cases)
            return _alone(self.declared, cases).or_else(plain) if self.declared else plain
        amount, size = _difference(self.plain, cases.rates, cases.references), cases.change[:, None]
        noise = cases.noise * self.plain.excess(cases.rates).sensitivity
        return Symptom(self.signal, amount, *self.paired.sigmas(amount / size, noise / size))


def fit_probe(
    signal: Signal, counters: Sequence[str], parameters: Mapping[str, Parameter], pairs: Cases, labels: Labels
) -> tuple[Probe, Symptom, Symptom]:
    """Also gives the training designs' symptoms as if each were new, without its parameters and with them."""
    assert pairs.references is not None
    innocent = ~np.isin(labels.units, [signal.unit, *signal.also])
    formula = Formula.of(signal, counters, parameters)
    plain, errors = Expectation.fit(formula.without_parameters(), pairs.rates, innocent, labels.folds)
    undeclared = best = _new_design(plain, errors, 0)
    declared = None
    if formula.declared:
        declared, errors = Expectation.fit(formula, pairs.rates, innocent, labels.folds)
        best = _new_design(declared, errors, 0).or_else(undeclared)
    per_lost_cycle = _difference(plain, pairs.rates, pairs.references) / pairs.change[:, None]
    paired = Tolerance.fit(per_lost_cycle[innocent & labels.buggy], _LEAST_PAIRED * plain.least)
    return Probe(plain=plain, declared=declared, paired=paired), undeclared, best


def needed_parameters(probes: list[Probe]) -> list[str]:
    return sorted({one.name for probe in probes if probe.declared for one in probe.declared.formula.declared})


def _alone(expectation: Expectation, cases: Cases) -> Symptom:
    excess = expectation.excess(cases.rates)
    error = np.hypot(cases.noise * excess.sensitivity, expectation.doubt(cases.rates))
    return _new_design(expectation, excess.amount, error)


def _new_design(expectation: Expectation, amount: np.ndarray, error: np.ndarray | float) -> Symptom:
    signal = expectation.formula.signal
    amount = amount * np.nan if signal.versus == "reference" else amount
    return Symptom(signal, amount, *expectation.tolerance.sigmas(amount, error))


def _difference(expectation: Expectation, rates: Rates, references: Rates) -> np.ndarray:
    return expectation.excess(rates).amount - expectation.excess(references).amount
