"""Measure a symptom on a pair of runs: how much of each workload's loss it could account for."""

from dataclasses import dataclass

import numpy as np

from uarchlab.localize.pair_rates import PairRates
from uarchlab.localize.stalls.general.fault_table import Symptom

# Shares of the reference's cycles. Any change of timing moves a workload by this much, so a smaller loss is rounded
# up to it, and a count that costs less is as good as none.
NEGLIGIBLE = 0.001
# The last bucket of a histogram is in use if it holds this share of the samples.
_LEAST_PEAK = 0.002
# No line fits better than to a tenth of the excess, so workloads that all lose alike follow nothing.
_LEAST_SCATTER = 0.01


@dataclass(frozen=True)
class Movement:
    """By workload: `strength` is the share of the loss, from 0 to 1, and `change` the relative change. `values` has
    the reference's and the design's count, each per `per`."""

    count: str
    per: str | None
    values: np.ndarray
    strength: np.ndarray
    change: np.ndarray


def lost_cycles(rates: PairRates) -> np.ndarray:
    """By workload, per instruction."""
    before, after = rates.cpi
    return np.maximum(after - before, NEGLIGIBLE * before)


def measure(symptom: Symptom, rates: PairRates) -> Movement | None:
    """None where the runs lack its counters."""
    count, per, trigger = (rates.first_measured(sums) for sums in (symptom.count, symptom.per, symptom.follows))
    if not count or (symptom.per and not per) or (symptom.follows and not trigger):
        return None
    if symptom.measure == "peak":
        return _peak(symptom, count, rates)
    totals = rates.sum(count)
    basis = rates.sum(per) if per else np.ones_like(totals)
    values = totals / np.where(basis > 0, basis, np.nan)
    if symptom.measure == "level":
        strength = np.nan_to_num(values[0] / symptom.least).clip(0, 1)
        return Movement(count, per, values, strength, np.zeros_like(strength))

    expected, observed = np.nan_to_num(np.where(np.isnan(values).any(0), 0, values * basis[1]))
    excess = observed - expected if symptom.too == "high" else expected - observed
    change = excess.clip(0) / (np.minimum(abs(expected), abs(observed)) + NEGLIGIBLE * rates.cpi[0] / symptom.cost)
    strength = (symptom.cost * excess / lost_cycles(rates)).clip(0, 1) * (change / symptom.least).clip(0, 1)
    if trigger:
        strength *= _proportionality(excess / rates.cpi[0], np.nan_to_num(rates.sum(trigger)[0]) / rates.cpi[0])
    return Movement(count, per, values, strength, change)


def _proportionality(excess: np.ndarray, trigger: np.ndarray) -> float:
    """The R² of a line through the origin, against the same excess everywhere. Two workloads fit nearly any line."""

    def residual(basis: np.ndarray) -> float:
        return float(excess @ excess - max(excess @ basis, 0) ** 2 / (basis @ basis + 1e-30))

    scatter = _LEAST_SCATTER * (excess @ excess) + 1e-30
    explained = max(0, 1 - (residual(trigger) + scatter) / (residual(np.ones_like(trigger)) + scatter))
    return explained**2 * (1 - 1 / len(excess)) if len(excess) > 2 else 0.1


def _peak(symptom: Symptom, count: str, rates: PairRates) -> Movement:
    """A stage that has lost lanes never reaches its old width again, and often reaches its new one."""
    columns = rates.counters.matching(count)
    widths = np.array([int(rates.counters.names[column].rpartition(":")[2]) for column in columns])
    samples = np.nan_to_num(rates.values[..., columns])
    before = (widths * (samples[0] > _LEAST_PEAK * samples[0].sum(1, keepdims=True))).max(1)
    after = (widths * (samples[1] > 0)).max()
    at_peak = samples[1][:, widths == after].sum(1)
    change = (before / max(after, 1) - 1).clip(0)
    strength = (symptom.cost * at_peak * change / lost_cycles(rates)).clip(0, 1)
    return Movement(count, None, np.array([before, np.full_like(before, after)], float), strength, change)
