"""A slowdown in parts that add up to it: the clock's, and those of the cycle accounting."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from uarchlab.localize.accounting.loss import split_loss
from uarchlab.localize.pair_rates import PairRates
from uarchlab.localize.suite import Suite

_CLOCK = "the clock", "clock"


@dataclass(frozen=True)
class Part:
    """`category` is the top-down one, `clock` or `unexplained`. `slowdown` is a share of the time before."""

    cause: str
    category: str
    slowdown: float


def split_slowdown(suite: Suite, rates: PairRates, source: str) -> tuple[list[Part], dict[str, dict[str, float]]]:
    """The suite's parts, the largest loss first; and by workload, the part of each cause.

    The clock's part is what the old cycles would take at the new clock. The others are the further cycles, at that one.
    """
    in_cycles = replace(suite, pairs=[replace(pair, clocks_differ=False) for pair in suite.pairs])
    # A run that may be the other one, cut short, has lost nothing.
    per_cycle = np.array([0 if pair.may_be_identical else 1 / pair.cpi[0] for pair in in_cycles.pairs])
    losses = {(loss.cause, loss.category): loss.cycles * per_cycle for loss in split_loss(rates, source)}

    periods = np.array([pair.period_ratio for pair in suite.pairs])
    parts = {names: loss * periods for names, loss in losses.items()} | {_CLOCK: periods - 1}
    period, contributions = (1 + suite.slowdown) / (1 + in_cycles.slowdown), in_cycles.contributions
    overall = [Part(*names, period * float(loss @ contributions)) for names, loss in losses.items() if loss.any()]
    overall += [Part(*_CLOCK, period - 1)] * (period != 1)
    by_workload = {
        workload: _nonzero([(cause, part[row]) for (cause, _), part in parts.items()])
        for row, workload in enumerate(rates.workloads)
    }
    return sorted(overall, key=lambda part: -part.slowdown), by_workload


def _nonzero(parts: Sequence[tuple[str, float]]) -> dict[str, float]:
    return {cause: float(part) for cause, part in sorted(parts, key=lambda item: -item[1]) if part}
