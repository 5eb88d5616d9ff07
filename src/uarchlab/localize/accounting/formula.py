"""Accounts that are plain formulas over counters. Each file in `formulas/` lists a source's, the best first."""

from functools import cache
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import BeforeValidator, Field

from uarchlab.localize.accounting.account import Account, Stack, in_order, ratio, total, within
from uarchlab.localize.accounting.causes import CATEGORIES, Cause
from uarchlab.localize.pair_rates import Rates, Sums
from uarchlab.support.errors import InputError
from uarchlab.support.settings import Settings
from uarchsim.typed_yaml import read_yaml

CauseName = Annotated[Cause, BeforeValidator(lambda name: Cause[name.upper()])]


class Slots(Settings):
    """`count`, or the fraction `share` / `of` of it. On the second level, `count` is the parent's unless given."""

    count: Sums = []
    share: str | None = None
    of: str | None = None

    def cycles(self, rates: Rates, cycles_per_slot: np.ndarray, parent: np.ndarray | None = None) -> np.ndarray:
        cycles = parent if parent is not None and not self.count else _first(rates, self.count) * cycles_per_slot
        return cycles * ratio(rates.count(self.share), rates.count(self.of)) if self.share and self.of else cycles

    def is_measured(self, rates: Rates) -> bool:
        sums = [*self.count[:1], *filter(None, [self.share, self.of])]
        return all(rates.has(text).all() for text in sums)


SlotsOrSum = Annotated[Slots, BeforeValidator(lambda slots: slots if isinstance(slots, dict) else {"count": slots})]


class Formula(Settings):
    name: str
    needs: list[str] = Field(description="sums, of which every counter must have been measured")
    slots: str = Field("cycles", description="all the slots that there were")
    width: int | None = Field(None, description="if given, `retiring` counts instructions, so many to a cycle")
    stack: dict[CauseName, SlotsOrSum] = Field({}, description="each gets what the earlier ones leave, at most")
    second_level: dict[CauseName, SlotsOrSum] = Field({}, description="the rest of its parent goes to its sibling")
    penalties: dict[CauseName, Sums] = Field({}, description="in cycles; the likeliest to be exposed comes first")
    remainder: str = "backend_bound"
    assumes: str = ""
    fits: str | None = Field(None, description="of formulas with the same needs, the one with `slots` nearest to this")

    def account(self, rates: Rates, width: int | None) -> Account:
        cycles_per_slot = ratio(rates.cpi, rates.count(self.slots))
        claims = {cause: slots.cycles(rates, cycles_per_slot) for cause, slots in self.stack.items()}
        if width := self.width and (width or self.width):
            claims[Cause.RETIRING] /= width
        stack = in_order(claims, rates.cpi)
        for cause, slots in self.second_level.items():
            if slots.is_measured(rates):
                parent = stack.pop(Cause[cause.category.upper()])
                stack |= _with_sibling(cause, slots.cycles(rates, cycles_per_slot, parent), parent)

        penalties = {cause: _first(rates, sums) for cause, sums in self.penalties.items() if rates.first_measured(sums)}
        back_end = within(stack, "backend_bound")
        exposed = in_order(penalties, total(back_end) if back_end else rates.cpi - total(stack))
        assumes = self.assumes.format(width=width)
        return Account(self.name, rates.cpi, stack, penalties, exposed, {}, self.remainder, width, assumes)


class FormulaTable(Settings):
    advice: str = Field(description="what to record, for a run that no formula suits")
    formulas: list[Formula] = []

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.parse(read_yaml(path, "formulas: [...]", InputError), path)


@cache
def built_in_formulas(source: str) -> FormulaTable:
    path = Path(__file__).with_name("formulas") / f"{source}.yaml"
    return FormulaTable.read(path if path.exists() else path.with_stem("none"))


def _first(rates: Rates, sums: list[str]) -> np.ndarray:
    return rates.count(rates.first_measured(sums) or sums[0])


def _with_sibling(cause: Cause, cycles: np.ndarray, parent: np.ndarray) -> Stack:
    sibling = next(Cause[name.upper()] for name in CATEGORIES[cause.category] if name != cause.subcategory)
    return in_order({cause: cycles, sibling: parent}, parent)
