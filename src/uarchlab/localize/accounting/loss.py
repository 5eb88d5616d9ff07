"""Where a design lost its cycles against a reference. It says where they went, not which unit is at fault."""

from dataclasses import dataclass

import numpy as np

from uarchlab.localize.accounting.account import Account, Stack, added, at_most, in_proportion, ratio, total, within
from uarchlab.localize.accounting.causes import Cause
from uarchlab.localize.accounting.methods import accounts
from uarchlab.localize.pair_rates import PairRates

UNEXPLAINED = "unexplained"
# In cycles per instruction: what floating point leaves of a difference that is 0.
_ROUNDING = 1e-12
_COUNTED = [Cause.RETIRING, Cause.BRANCH_MISPREDICTS, Cause.MACHINE_CLEARS]


@dataclass(frozen=True)
class Loss:
    """`cycles` is by workload, per instruction, after minus before. `category` is the top-down one, or UNEXPLAINED."""

    cause: str
    category: str
    cycles: np.ndarray


def split_loss(rates: PairRates, source: str) -> list[Loss]:
    """The causes that moved, in the top-down method's order, and last what is unexplained. They add up to the loss."""
    changes = {cause: np.zeros(len(rates.workloads)) for cause in Cause}
    for rows, account in accounts(rates, source, for_losses=True):
        for cause, cycles in _changes(account).items():
            changes[cause][rows] = cycles
    moved = {cause: cycles for cause, cycles in changes.items() if (abs(cycles) > _ROUNDING).any()}
    unexplained = Loss(UNEXPLAINED, UNEXPLAINED, _change(rates.cpi) - total(moved))
    return [*(Loss(cause.words, cause.category, cycles) for cause, cycles in moved.items()), unexplained]


def _changes(account: Account) -> Stack:
    changes = _netted(_raw_changes(account))
    if not within(changes, "backend_bound"):
        return added(changes, _by_events(account, _change(account.cpi) - total(changes)))
    # A miss stalls the back end, or holds up a mispredicted branch.
    waiting = {
        cause: cycles
        for cause, cycles in changes.items()
        if cause.category == "backend_bound" or cause == Cause.MISPREDICTION_PENALTY
    }
    by_events = _by_events(account, total(waiting))
    return added(changes | in_proportion(waiting, total(waiting) - total(by_events)), by_events)


def _raw_changes(account: Account) -> Stack:
    """More squashes are one cause, and a higher price for each of the old ones is another."""
    changes = {cause: _change(cycles) for cause, cycles in account.stack.items()}
    if account.squashes:
        wasted = total(within(account.stack, "bad_speculation"))
        prices, counts = ratio(wasted, total(account.squashes)), total(account.squashes)
        price = np.where(counts[1] > counts[0], prices[1], prices[0])
        by_count = {cause: price * _change(count) for cause, count in account.squashes.items()}
        changes |= by_count | {Cause.MISPREDICTION_PENALTY: _change(wasted) - total(by_count)}
        changes[Cause.MISPREDICTION_PENALTY] += changes.pop(Cause.WRONG_PATH_STALL, 0)
    return changes


def _netted(changes: Stack) -> Stack:
    """A new bottleneck hides the old ones, whose stalls then shrink though nothing got better. So the net change is
    shared among the causes that moved its way. Only less work or fewer squashes stand against it as true gains."""
    net = total(changes)
    against = {cause: np.where(changes[cause] * net < 0, changes[cause], 0) for cause in _COUNTED if cause in changes}
    return added(against, in_proportion(_along(changes, net), net - total(against)))


def _by_events(account: Account, change: np.ndarray) -> Stack:
    """The part of `change` that more or slower misses explain, if as much of them is exposed as in the slower run.

    A smaller window exposes more of the same misses, and so is not booked under them.
    """
    claims = {}
    for cause, penalty in account.penalties.items():
        before, after = ratio(account.exposed[cause], penalty)
        claims[cause] = _change(penalty) * np.where(change > 0, after, before)
    return {cause: np.sign(change) * size for cause, size in at_most(_along(claims, change), abs(change)).items()}


def _along(changes: Stack, direction: np.ndarray) -> Stack:
    """The size of each change that has the sign of `direction`; 0 for the others."""
    return {cause: (np.sign(direction) * cycles).clip(0) for cause, cycles in changes.items()}


def _change(cycles: np.ndarray) -> np.ndarray:
    before, after = cycles
    return after - before
