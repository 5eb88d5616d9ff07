"""The features that all units are scored by. None says which unit it is about, so what is learnt of the units with
training bugs carries over to the others."""

from collections.abc import Sequence

import numpy as np

from uarchlab.localize.stalls.description import matching
from uarchlab.localize.stalls.rates import Rates
from uarchlab.localize.stalls.symptoms import Symptom

# Each feature with its weight before any training.
PRIOR = {
    "hint": 0.7,  # the unit's strongest signal, until it is clear
    "stall": 1.5,  # how far past clear its strongest sum or bound is
    "pressure": 1.5,  # the same for its ratios
    "neighbour": 1.0,  # the strongest signal of another unit that this one can raise
    "follows": 1.5,  # such a signal, where it follows this unit's work from workload to workload
    "unobserved": 1.0,  # no signal is clear, and the unit can be slow without one
    "resemblance": 3.0,  # the best match with one of the unit's training bugs
    "match": 3.0,  # how far past clear that is
}
FEATURE = {name: position for position, name in enumerate(PRIOR)}
CLEAR_SIGMAS = 3
_CLEAR_MATCH = 0.4
# Past this multiple of a clear sign, more is no surer.
_CAP = 30


def suspicion(
    symptoms: Sequence[Symptom], rates: Rates, counters: Sequence[str], units: Sequence[str], unobserved: Sequence[str]
) -> np.ndarray:
    """Designs x units x features; the signatures' features are left at zero."""
    table = {name: np.zeros((len(rates.values), len(units))) for name in PRIOR}

    def raise_to(feature: str, unit: str, values: np.ndarray) -> None:
        if unit in units:
            column = table[feature][:, units.index(unit)]
            np.maximum(column, values, out=column)

    for symptom in sorted(symptoms, key=lambda symptom: symptom.signal.scale == "ratio"):
        signal, sigmas = symptom.signal, np.nan_to_num(symptom.sigmas)
        if signal.scale == "ratio":
            # A queue fills behind a stage that stalls, and is not to blame for that.
            others = table["stall"][:, [units.index(unit) for unit in signal.also if unit in units]]
            sigmas = sigmas / np.exp(others.max(1, initial=0))
        strength = np.log(sigmas.clip(CLEAR_SIGMAS, CLEAR_SIGMAS * _CAP) / CLEAR_SIGMAS)
        raise_to("hint", signal.unit, sigmas.clip(0, CLEAR_SIGMAS))
        raise_to("pressure" if signal.scale == "ratio" else "stall", signal.unit, strength)
        for unit, trigger in signal.also.items():
            raise_to("neighbour", unit, np.log1p(sigmas.clip(0, CLEAR_SIGMAS * _CAP)))
            if trigger and (positions := matching(trigger, counters)):
                raise_to("follows", unit, strength * _follows(symptom.amount, rates.values[..., positions].sum(2)))
    silence = 1 - np.maximum(table["stall"], table["pressure"]).max(1).clip(0, 1)
    for unit in unobserved:
        raise_to("unobserved", unit, silence)
    return np.stack(list(table.values()), 2)


def _follows(amount: np.ndarray, trigger: np.ndarray) -> np.ndarray:
    """From 0 to 1: how much of the excess's variation over the workloads is in proportion to `trigger`."""
    known = ~np.isnan(amount + trigger)
    amount, trigger = np.where(known, amount, 0), np.where(known, trigger, 0)

    def unexplained(basis: np.ndarray) -> np.ndarray:
        return (amount**2).sum(1) - (amount * basis).sum(1).clip(0) ** 2 / ((basis**2).sum(1) + 1e-30)

    return (1 - (unexplained(trigger) + 1e-18) / (unexplained(known) + 1e-18)).clip(0, 1) ** 2


def with_matches(features: np.ndarray, matches: np.ndarray, owners: np.ndarray) -> np.ndarray:
    """Fill in the signatures' features. `matches` is designs x bug types, and `owners` has each type's unit."""
    best = np.zeros(features.shape[:2])
    for unit, column in zip(owners, matches.T, strict=True):
        best[:, unit] = np.maximum(best[:, unit], column)
    features = features.copy()
    features[..., FEATURE["resemblance"]] = best.clip(0, 1)
    features[..., FEATURE["match"]] = (best - _CLEAR_MATCH).clip(0, 1 - _CLEAR_MATCH)
    return features
