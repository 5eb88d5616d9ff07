"""The simple alternative to the general model: blame the unit of the counter that changed most."""

import re
from functools import cache

import numpy as np

from uarchlab.localize.pair_rates import PairRates

# The first that matches a counter's name, in gem5, ChampSim or the built-in simulator, is its unit.
_UNITS = [
    ("rob", r"ROBFull|\brob\b|rob_entries"),
    ("registers", r"fullRegisters|^registers\."),
    ("lsq", r"[LS]QFull|lsq|MemDep|memOrder|FuBusy::(Float)?Mem"),
    ("issue", r"IQFull|iqFull|InstQueue|numIssued|instsIssued|iew\.(un)?block|^issue\."),
    ("execute", r"[fF]uBusy|AluAccesses|^execute|iew\."),
    ("branch", r"[bB]ranch|[mM]ispred|predicted"),
    ("fetch", r"fetch\.|fetchStats|icache|^l1i|itl?b"),
    ("memory", r"dcache|\bl[123]|llc|tlb|dtb|dram|prefetch"),
    ("decode", r"decode\."),
    ("rename", r"rename\."),
    ("commit", r"commit\."),
]
# Events per instruction, added to both sides of a ratio. Of the powers of ten, this serves the rule best on x86.
_FLOOR = 1e-2


def units_by_largest_change(rates: PairRates) -> list[str]:
    before, after = np.nan_to_num(rates.values).mean(1) + _FLOOR
    order = np.argsort(-abs(np.log(after / before)), kind="stable")
    return list(dict.fromkeys(filter(None, (_unit_of(rates.counters.names[column]) for column in order))))


@cache
def _unit_of(counter: str) -> str | None:
    return next((unit for unit, pattern in _UNITS if re.search(pattern, counter)), None)
