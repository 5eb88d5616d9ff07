"""Measure one signal on designs, alone or against their references."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from uarchlab.localize.stalls.cases import Cases, Labels
from uarchlab.localize.stalls.count_model import CountModel, ErrorModel
from uarchlab.localize.stalls.description import Signal
from uarchlab.localize.stalls.formula import Formula
from uarchlab.localize.stalls.parameters import Parameter
from uarchlab.localize.stalls.rates import Rates
from uarchlab.support.stored import Stored

# Against a reference, the least error that is assumed for each lost cycle, in multiples of a new design's:
# 1% of the lost cycles for a sum. Set by hand.
_LEAST_PAIRED = 10


@dataclass(frozen=True)
class Residual:
    """One signal on some designs. `amount` is by design and workload, and so is `each`, its standard deviations;
    `sigmas` sums those up by design."""

    signal: Signal
    amount: np.ndarray
    sigmas: np.ndarray
    each: np.ndarray

    def or_else(self, other: "Residual") -> "Residual":
        """`other` for the designs that this could not be measured on."""
        known = ~np.isnan(self.sigmas)
        return Residual(
            self.signal,
            np.where(known[:, None], self.amount, other.amount),
            np.where(known, self.sigmas, other.sigmas),
            np.where(known[:, None], self.each, other.each),
        )


class SignalModel(Stored):
    """One signal's models: without the parameters, with them where it has any, and against a reference."""

    plain: CountModel
    declared: CountModel | None
    paired: ErrorModel

    @property
    def signal(self) -> Signal:
        return self.plain.formula.signal

    def assumed_sizes(self, rates: Rates) -> list[list[str]]:
        """By design, the undeclared sizes of a bound, for which the smallest in training stands in."""
        names = needed_parameters([self]) if self.signal.scale == "bound" else []
        return [list(compress(names, row)) for row in rates.parameters.reindex(columns=names).isna().to_numpy()]

    def measure(self, cases: Cases) -> Residual:
        if cases.references is None:
            plain = _alone(self.plain, cases)
            return _alone(self.declared, cases).or_else(plain) if self.declared else plain
        amount, size = _difference(self.plain, cases.rates, cases.references), cases.change[:, None]
        noise = cases.noise * self.plain.excess(cases.rates).sensitivity
        return Residual(self.signal, amount, *self.paired.sigmas(amount / size, noise / size))


def fit_signal(
    signal: Signal, counters: Sequence[str], parameters: Mapping[str, Parameter], pairs: Cases, labels: Labels
) -> tuple[SignalModel, Residual, Residual]:
    """Also gives the training designs' residuals as if each were new, without its parameters and with them."""
    assert pairs.references is not None
    unaffected = ~np.isin(labels.units, [signal.unit, *signal.also])
    formula = Formula.of(signal, counters, parameters)
    plain, errors = CountModel.fit(formula.without_parameters(), pairs.rates, unaffected, labels.folds)
    undeclared = best = _new_design(plain, errors, 0)
    declared = None
    if formula.declared:
        declared, errors = CountModel.fit(formula, pairs.rates, unaffected, labels.folds)
        best = _new_design(declared, errors, 0).or_else(undeclared)
    per_lost_cycle = _difference(plain, pairs.rates, pairs.references) / pairs.change[:, None]
    paired = ErrorModel.fit(per_lost_cycle[unaffected & labels.buggy], _LEAST_PAIRED * plain.least)
    return SignalModel(plain=plain, declared=declared, paired=paired), undeclared, best


def needed_parameters(signal_models: list[SignalModel]) -> list[str]:
    return sorted({one.name for model in signal_models if model.declared for one in model.declared.formula.declared})


def _alone(count_model: CountModel, cases: Cases) -> Residual:
    excess = count_model.excess(cases.rates)
    error = np.hypot(cases.noise * excess.sensitivity, count_model.prediction_error(cases.rates))
    return _new_design(count_model, excess.amount, error)


def _new_design(count_model: CountModel, amount: np.ndarray, error: np.ndarray | float) -> Residual:
    signal = count_model.formula.signal
    amount = amount * np.nan if signal.versus == "reference" else amount
    return Residual(signal, amount, *count_model.error_model.sigmas(amount, error))


def _difference(count_model: CountModel, rates: Rates, references: Rates) -> np.ndarray:
    return count_model.excess(rates).amount - count_model.excess(references).amount
