"""The features that all units are scored by. None says which unit it is about, so what is learnt of the units with
training bugs carries over to the others."""

from collections.abc import Sequence

import numpy as np

from uarchlab.localize.stalls.description import matching
from uarchlab.localize.stalls.rates import Rates
from uarchlab.localize.stalls.signal_model import Residual

# Each feature with the prior mean of its weight, which is then fitted.
PRIOR = {
    "sigmas": 0.7,  # the unit's strongest signal, until it is clear
    "stall": 1.5,  # how far past clear its strongest sum or bound is
    "pressure": 1.5,  # the same for its ratios
    "neighbour": 1.0,  # the strongest signal of another unit that this one can raise
    "correlation": 1.5,  # such a signal, where it follows this unit's work from workload to workload
    "unobserved": 1.0,  # no signal is clear, and the unit can be slow without one
    "match": 3.0,  # the best match with one of the unit's training bugs
    "clear_match": 3.0,  # how far past clear that is
}
FEATURE = {name: position for position, name in enumerate(PRIOR)}
# The three-sigma rule.
CLEAR_SIGMAS = 3
# A little under the half way from no match to a full one, since a ridge regression shrinks. Set by hand.
_CLEAR_MATCH = 0.4
# Past this multiple of a clear sign, more is no surer. Set by hand.
_CAP = 30


def unit_features(
    residuals: Sequence[Residual],
    rates: Rates,
    counters: Sequence[str],
    units: Sequence[str],
    unobserved: Sequence[str],
) -> np.ndarray:
    """Designs x units x features; the signatures' features are left at zero."""
    table = {name: np.zeros((len(rates.values), len(units))) for name in PRIOR}

    def raise_to(feature: str, unit: str, values: np.ndarray) -> None:
        if unit in units:
            column = table[feature][:, units.index(unit)]
            np.maximum(column, values, out=column)

    for residual in sorted(residuals, key=lambda residual: residual.signal.scale == "ratio"):
        signal, sigmas = residual.signal, np.nan_to_num(residual.sigmas)
        if signal.scale == "ratio":
            # A queue fills behind a stage that stalls, and is not to blame for that.
            others = table["stall"][:, [units.index(unit) for unit in signal.also if unit in units]]
            sigmas = sigmas / np.exp(others.max(1, initial=0))
        strength = np.log(sigmas.clip(CLEAR_SIGMAS, CLEAR_SIGMAS * _CAP) / CLEAR_SIGMAS)
        raise_to("sigmas", signal.unit, sigmas.clip(0, CLEAR_SIGMAS))
        raise_to("pressure" if signal.scale == "ratio" else "stall", signal.unit, strength)
        for unit, trigger in signal.also.items():
            raise_to("neighbour", unit, np.log1p(sigmas.clip(0, CLEAR_SIGMAS * _CAP)))
            if trigger and (positions := matching(trigger, counters)):
                raise_to(
                    "correlation", unit, strength * _correlation(residual.amount, rates.values[..., positions].sum(2))
                )
    silence = 1 - np.maximum(table["stall"], table["pressure"]).max(1).clip(0, 1)
    for unit in unobserved:
        raise_to("unobserved", unit, silence)
    return np.stack(list(table.values()), 2)


def _correlation(amount: np.ndarray, trigger: np.ndarray) -> np.ndarray:
    """From 0 to 1: how much of the excess's variation over the workloads is in proportion to `trigger`."""
    known = ~np.isnan(amount + trigger)
    amount, trigger = np.where(known, amount, 0), np.where(known, trigger, 0)

    def unexplained(basis: np.ndarray) -> np.ndarray:
        return (amount**2).sum(1) - (amount * basis).sum(1).clip(0) ** 2 / ((basis**2).sum(1) + 1e-30)

    return (1 - (unexplained(trigger) + 1e-18) / (unexplained(known) + 1e-18)).clip(0, 1) ** 2


def with_matches(features: np.ndarray, matches: np.ndarray, type_units: np.ndarray) -> np.ndarray:
    """Fill in the signatures' features. `matches` is designs x bug types, and `type_units` has each type's unit."""
    best = np.zeros(features.shape[:2])
    for unit, column in zip(type_units, matches.T, strict=True):
        best[:, unit] = np.maximum(best[:, unit], column)
    features = features.copy()
    features[..., FEATURE["match"]] = best.clip(0, 1)
    features[..., FEATURE["clear_match"]] = (best - _CLEAR_MATCH).clip(0, 1 - _CLEAR_MATCH)
    return features
