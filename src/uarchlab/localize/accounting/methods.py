"""Choose, for each workload, the best account that its counters allow."""

from collections.abc import Callable, Iterator

import numpy as np

from uarchlab.localize.accounting import built_in_core, gem5_o3
from uarchlab.localize.accounting.account import Account
from uarchlab.localize.accounting.formula import built_in_formulas
from uarchlab.localize.pair_rates import RunRates

Accounting = Callable[[RunRates, int | None], Account]

_AT_RENAME = {"gem5": (gem5_o3.NEEDS, gem5_o3.account), "core": (built_in_core.NEEDS, built_in_core.account)}


def accounts(
    rates: RunRates, source: str, width: int | None = None, for_losses: bool = False
) -> Iterator[tuple[np.ndarray, Account]]:
    """Each account with the positions of its workloads. A workload that no method suits is in none."""
    waiting = np.count_nonzero(rates.cpi <= 0, axis=0) == 0
    for suits, method in _methods(rates, source, for_losses):
        rows = np.flatnonzero(waiting & suits.all(0))
        if len(rows):
            waiting[rows] = False
            yield rows, method(rates.take(rows.tolist()), width)
        if not waiting.any():
            return


def _methods(rates: RunRates, source: str, for_losses: bool) -> Iterator[tuple[np.ndarray, Accounting]]:
    """The best first, each with the runs and workloads that have its counters."""
    if source in _AT_RENAME:
        needs, method = _AT_RENAME[source]
        yield np.all([rates.count(text) > 0 for text in needs], axis=0), method
    for formula in built_in_formulas(source).formulas:
        if for_losses or not formula.losses_only:
            yield formula.suits(rates), formula.account
