"""One run's top-down account (Yasin, "A Top-Down Method for Performance Analysis and Counters Architecture", 2014)."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from uarchlab.localize.accounting.account import Account, added, total, within
from uarchlab.localize.accounting.causes import CATEGORIES
from uarchlab.localize.accounting.formula import built_in_formulas
from uarchlab.localize.accounting.methods import accounts
from uarchlab.localize.pair_rates import RunRates

Shares = dict[str, float]


@dataclass(frozen=True)
class Basis:
    """How a workload was accounted for. `assumes` is what an `estimate` rests on, beside the counters."""

    method: str
    width: int | None
    estimate: bool
    assumes: str


@dataclass(frozen=True)
class Breakdown:
    """By workload, each category's share of all slots. Those of `top_down` add up to 1. `second_level` has the two
    parts of each category that the counters can split. `skipped` says why a workload has no account."""

    top_down: dict[str, Shares]
    second_level: dict[str, Shares]
    basis: dict[str, Basis]
    skipped: dict[str, str]

    @classmethod
    def of(cls, singles: Mapping[str, "Breakdown"]) -> Self:
        """The accounts of one workload each, under the names of `singles`."""
        tables = [
            {name: entry for name, single in singles.items() for entry in getattr(single, table.name).values()}
            for table in fields(cls)
        ]
        return cls(*tables)


def top_down(rates: RunRates, source: str, width: int | None = None) -> Breakdown:
    first, second, bases = {}, {}, {}
    for rows, account in accounts(rates, source, width):
        categories = _top_level(account)
        parts = _second_level(account, categories)
        for column in np.flatnonzero(account.cpi[0] > 0):
            workload, cpi = rates.workloads[rows[column]], account.cpi[0, column]
            first[workload] = {name: min(1.0, float(cycles[0, column] / cpi)) for name, cycles in categories.items()}
            second[workload] = {name: min(1.0, float(cycles[0, column] / cpi)) for name, cycles in parts.items()}
            bases[workload] = Basis(account.method, account.width, bool(account.assumes), account.assumes)
    advice = built_in_formulas(source).advice
    skipped = {
        workload: "no instruction ran" if np.isnan(rates.values[0, row]).all() else advice
        for row, workload in enumerate(rates.workloads)
        if workload not in first
    }
    return Breakdown(dict(sorted(first.items())), dict(sorted(second.items())), dict(sorted(bases.items())), skipped)


def _top_level(account: Account) -> dict[str, np.ndarray]:
    stack = account.stack if within(account.stack, "backend_bound") else added(account.stack, account.exposed)
    categories = {name: total(within(stack, name)) + np.zeros_like(account.cpi) for name in CATEGORIES}
    categories[account.remainder] += (account.cpi - total(categories)).clip(0)
    return categories


def _second_level(account: Account, categories: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """A category is split if something measures its first part, and the rest can be taken for its second."""
    causes, parts = added(account.stack, account.exposed), {}
    for category, names in CATEGORIES.items():
        if not names:
            continue
        first, second = ({cause: causes[cause] for cause in causes if cause.subcategory == name} for name in names)
        if first and (second or category == "backend_bound"):
            parts[names[0]] = np.minimum(total(first), categories[category] - total(second)).clip(0)
            parts[names[1]] = categories[category] - parts[names[0]]
    return parts
