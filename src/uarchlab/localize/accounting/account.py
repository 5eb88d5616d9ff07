"""A CPI stack, and the arithmetic that keeps one within the cycles that there are."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from uarchlab.localize.accounting.causes import Cause

Key = TypeVar("Key")
Stack = dict[Cause, np.ndarray]


@dataclass(frozen=True)
class Account:
    """Every array is runs x workloads, in cycles per instruction.

    The causes in `stack` do not overlap, and add up to at most `cpi`; the top-down method books what is left under
    `remainder`. `penalties` are the whole latencies of events such as misses, which overlap each other and useful
    work. `exposed` is the part of each that is taken to have stalled the core: it lies within the stack's back end if
    there is one, and else within what the stack leaves. `squashes` counts the events behind each kind of bad
    speculation. `assumes` is empty unless the top level is an estimate.
    """

    method: str
    cpi: np.ndarray
    stack: Stack
    penalties: Stack = field(default_factory=dict)
    exposed: Stack = field(default_factory=dict)
    squashes: Stack = field(default_factory=dict)
    remainder: str = "backend_bound"
    width: int | None = None
    assumes: str = ""


def within(stack: Stack, category: str) -> Stack:
    return {cause: cycles for cause, cycles in stack.items() if cause.category == category}


def total(parts: Mapping[Key, np.ndarray]) -> np.ndarray:
    return np.sum(list(parts.values()), axis=0)


def ratio(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    """0 where the whole is 0."""
    return part / np.where(whole == 0, np.inf, whole)


def in_order(claims: Mapping[Key, np.ndarray], budget: np.ndarray) -> dict[Key, np.ndarray]:
    """Grant each claim as far as the earlier ones have left anything."""
    granted = {}
    for key, claim in claims.items():
        granted[key] = np.minimum(claim, budget).clip(0)
        budget = budget - granted[key]
    return granted


def in_proportion(weights: Mapping[Key, np.ndarray], budget: np.ndarray) -> dict[Key, np.ndarray]:
    """Share out the whole budget, unless every weight is 0."""
    scale = ratio(budget, total(weights))
    return {key: weight * scale for key, weight in weights.items()}


def at_most(claims: Mapping[Key, np.ndarray], budget: np.ndarray) -> dict[Key, np.ndarray]:
    """The claims, cut in proportion where together they exceed the budget."""
    return in_proportion(claims, np.minimum(total(claims), budget))


def fill_cycles(cpi: np.ndarray, retired: np.ndarray, lost: Stack, squashes: Stack) -> Stack:
    """The useful work, and the losses cut to fit beside it. Every kind of squash is taken to cost the same."""
    retired = np.minimum(retired, cpi)
    lost = at_most(lost, cpi - retired)
    wasted = lost.pop(Cause.BAD_SPECULATION)
    return {Cause.RETIRING: retired} | lost | in_proportion(squashes, wasted)


def added(*stacks: Stack) -> Stack:
    causes = [cause for cause in Cause if any(cause in stack for stack in stacks)]
    return {cause: np.sum([stack[cause] for stack in stacks if cause in stack], axis=0) for cause in causes}
