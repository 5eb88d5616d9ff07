"""Accounts that are plain formulas over counters. Each file in `formulas/` lists a source's, the best first."""

from functools import cache
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BeforeValidator, Field

from uarchlab.localize.accounting.account import Account, Stack, in_order, ratio, total, within
from uarchlab.localize.accounting.causes import CATEGORIES, Cause
from uarchlab.localize.pair_rates import RunRates, Sums
from uarchlab.support.errors import InputError
from uarchlab.support.settings import Settings
from uarchsim.typed_yaml import read_yaml


class Quantity(Settings):
    """`count`, or the fraction `share` / `of` of it; each is a sum of counters. A term's factor may be `{slot}`: one
    slot, in cycles. On the second level, a quantity without a `count` is a fraction of its parent."""

    count: str | None = None
    share: str | None = None
    of: str | None = None

    def is_measured(self, rates: RunRates) -> bool:
        """Later terms of `count` are corrections, which may be missing."""
        if self.count and np.isnan(rates.sum(_for_width(self.count, 1))).any():
            return False
        return all(rates.has(text).all() for text in (self.share, self.of) if text)

    def value(self, rates: RunRates, width: int | None) -> np.ndarray:
        count = rates.count(_for_width(self.count, width or 1)) if self.count else np.ones_like(rates.cpi)
        return count * ratio(rates.count(self.share), rates.count(self.of)) if self.share and self.of else count


def _as_quantities(written: Any) -> list[Any]:
    choices = written if isinstance(written, list) else [written]
    return [{"count": choice} if isinstance(choice, str) else choice for choice in choices]


# The first that was measured is used.
Choices = Annotated[list[Quantity], BeforeValidator(_as_quantities)]
CauseName = Annotated[Cause, BeforeValidator(lambda name: Cause[name.upper()])]


class AccountFormula(Settings):
    """`penalties`, `remainder` and `assumes` are as in an Account."""

    name: str
    needs: list[str] = Field(description="sums, of which every counter must have been measured")
    slots: Choices = Field([Quantity(count="cycles")], description="the whole run, in the unit of the quantities")
    stack: dict[CauseName, Choices] = Field(description="each gets at most what the earlier ones leave")
    second_level: dict[CauseName, Choices] = Field({}, description="the rest of its parent goes to its sibling")
    penalties: dict[CauseName, Sums] = Field({}, description="in cycles; the likeliest to be exposed comes first")
    widths: list[int] = Field([], description="those that the core may have")
    all_slots: str | None = Field(None, description="a sum that comes near the width in each cycle, and so picks one")
    within: float = Field(np.inf, description="how near it must come for the formula to apply")
    remainder: str = "backend_bound"
    assumes: str = ""
    losses_only: bool = Field(False, description="whether it leaves too much open for a top-down account")

    def suits(self, rates: RunRates) -> np.ndarray:
        """Runs x workloads."""
        measured = np.all([rates.has(text) for text in self.needs], axis=0)
        return measured & (self._misfits(rates).min(0) <= self.within) if self.all_slots else measured

    def account(self, rates: RunRates, width: int | None) -> Account:
        width = (width or self._likeliest_width(rates)) if self.widths else None
        slots = (_measured(self.slots, rates) or self.slots[-1]).value(rates, width)
        # perf records no cycles for a top-down metric that needs none.
        cpi = np.where(np.isnan(rates.cpi), slots, rates.cpi)
        claims = {
            cause: quantity.value(rates, width) * ratio(cpi, slots)
            for cause, choices in self.stack.items()
            if (quantity := _measured(choices, rates))
        }
        stack = in_order(claims, cpi)
        for cause, choices in self.second_level.items():
            if quantity := _measured(choices, rates):
                parent = stack.pop(Cause[cause.category.upper()])
                unit = ratio(cpi, slots) if quantity.count else parent
                stack |= _with_sibling(cause, quantity.value(rates, width) * unit, parent)

        penalties = {
            cause: rates.count(text) for cause, sums in self.penalties.items() if (text := rates.first_measured(sums))
        }
        back_end = within(stack, "backend_bound")
        exposed = in_order(penalties, total(back_end) if back_end else cpi - total(stack))
        return Account(
            self.name, cpi, stack, penalties, exposed, {}, self.remainder, width, self.assumes.format(width=width)
        )

    def _likeliest_width(self, rates: RunRates) -> int:
        return self.widths[self._misfits(rates).sum((1, 2)).argmin() if self.all_slots else 0]

    def _misfits(self, rates: RunRates) -> np.ndarray:
        """Widths x runs x workloads."""
        return abs(np.subtract.outer(self.widths, ratio(rates.count(self.all_slots or "cycles"), rates.cpi)))


class FormulaTable(Settings):
    advice: str = Field(description="why no formula suits a run, and what to record")
    formulas: list[AccountFormula] = Field([], max_length=100)


@cache
def built_in_formulas(source: str) -> FormulaTable:
    path = Path(__file__).with_name("formulas") / f"{source}.yaml"
    path = path if path.exists() else path.with_stem("none")
    return FormulaTable.parse(read_yaml(path, "formulas: [...]", InputError), path)


def _for_width(text: str, width: int) -> str:
    return text.format(slot=f"{1 / width:.17f}")


def _measured(choices: list[Quantity], rates: RunRates) -> Quantity | None:
    return next((quantity for quantity in choices if quantity.is_measured(rates)), None)


def _with_sibling(cause: Cause, cycles: np.ndarray, parent: np.ndarray) -> Stack:
    sibling = next(Cause[name.upper()] for name in CATEGORIES[cause.category] if name != cause.subcategory)
    return in_order({cause: cycles, sibling: parent}, parent)
