"""How far each trace's counts are from what a faithful run of the same code would give."""

from collections.abc import Sequence

import numpy as np

from uarchlab.localize.stalls.counter_statistics import CounterStatistics
from uarchlab.localize.stalls.rates import Rates
from uarchlab.localize.stalls.signal_model import SignalModel
from uarchlab.localize.stalls.statistics import quantile

# The median absolute value of a standard normal variable.
_MEDIAN_SIGMAS = 0.6745
# A bug upsets one or two accounts, and noise upsets all of them: of five, the median is still noise.
_FEWEST_ACCOUNTS = 5
# Of a count from a source that is not exact, unless the `noise` setting says better. It is assumed.
USUAL_NOISE = 0.03


def count_noise(
    statistics: CounterStatistics,
    signal_models: Sequence[SignalModel],
    rates: Rates,
    references: Rates | None,
    exact: bool,
) -> np.ndarray:
    """A relative error by design and workload: the largest that any sign suggests."""
    imbalance = sum(_imbalance(signal_models, one) ** 2 for one in (rates, references) if one) ** 0.5
    signs = [_other_work(statistics, rates, references), _other_length(statistics, rates, references, exact)]
    overall = np.fmax(imbalance, _gains(rates, references) if references else 0)
    return np.nan_to_num(np.fmax(np.fmax(*signs), overall[:, None]))


def _gains(rates: Rates, references: Rates) -> np.ndarray:
    """By design. Noise makes as many workloads faster as slower, and a bug does not; large gains are no noise."""
    return (-quantile(rates.slowdown(references).T, 0.25) / _MEDIAN_SIGMAS).clip(0, USUAL_NOISE)


def _other_work(statistics: CounterStatistics, rates: Rates, references: Rates | None) -> np.ndarray:
    """The deviation of the counters that the program alone decides."""
    baseline = statistics.healthy if references is None else references.values
    errors = np.where(
        statistics.fixed, abs(statistics.logarithms(rates.values) - statistics.logarithms(baseline)), np.nan
    )
    errors = errors[..., statistics.fixed.any(0)].T
    own, overall = quantile(errors, 0.5), quantile(errors.reshape(-1, errors.shape[2]), 0.5)
    return np.fmax(own, overall).T / _MEDIAN_SIGMAS


def _other_length(statistics: CounterStatistics, rates: Rates, references: Rates | None, exact: bool) -> np.ndarray:
    """A run that was cut short has missed some phases. Hardware is often measured for a fixed time instead."""
    stretch = np.log(rates.lengths / (statistics.lengths if references is None else references.lengths))
    if exact or references is None:
        return abs(stretch)
    return np.minimum(abs(stretch), abs(stretch + rates.slowdown(references)))


def _imbalance(signal_models: Sequence[SignalModel], rates: Rates) -> np.ndarray:
    """By design, the usual error in the accounts that balance exactly in training."""
    excesses = [model.plain.excess(rates) for model in signal_models if model.plain.balances]
    if len(excesses) < _FEWEST_ACCOUNTS:
        return np.zeros(len(rates.values))
    errors = [abs(one.amount) / np.where(one.sensitivity > 0, one.sensitivity, np.nan) for one in excesses]
    return np.nan_to_num(quantile(np.hstack(errors).T, 0.5)) / _MEDIAN_SIGMAS
