"""The one rule that turns gem5's stat names into counter names, for raw files and tables alike.

Counters are named as gem5 24.0 names them in a single-core classic configuration (`system.cpu.*`, `system.l2.*`).
The stats of several cores or memory channels are added up. Two spellings of one object's stat are one count.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache

import numpy as np
import pandas as pd

from uarchlab.traces.dataset import counts
from uarchlab.traces.gem5.components import CACHES, split_component
from uarchlab.traces.gem5.spellings import respell

_ROOT = re.compile(r"(?:system|board|testsys)\.")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")

# Rates, means and levels can be neither summed over windows nor differenced between dumps.
_NOT_COUNTS = {
    *("rate", "ratio", "pct", "percent", "fraction", "ipc", "cpi", "bw", "bandwidth", "util", "utilization"),
    *("avg", "average", "min", "max", "accuracy", "coverage", "energy", "power", "voltage", "clock"),
    *("occ", "occupancies"),
}
_SUMMARIES = re.compile(r"g?mean|stdev|m(?:in|ax)_(?:value|bucket)|bucket_size|[-\d.e+]+-[-\d.e+]+")
_LEVELS = re.compile(
    r"\.tags\.(?!(?:tag|data)_?[aA]ccesses)|\.wb_?[fF]anout|[iI]dleFraction|\.num_?(?:[iI]dle|[bB]usy)_?[cC]ycles"
    r"|\.pwrStateClkGateDist|\.ticksClkGated"
)
# Up to 22.1, these mean something else on the out-of-order CPU than on the others.
_OUT_OF_ORDER_MEANINGS = {"numInsts": "executeStats0.numInsts", "committedOps": "commitStats0.numOpsNotNOP"}
# Until 20.1 the bursts that reached the DRAM had no stat: they are the controller's, less those that it served itself.
_SERVED_BY_CONTROLLER = {"readBursts": "servicedByWrQ", "writeBursts": "mergedWrBursts"}

# What each object adds to a counter: 1 or -1, and the stats that spell that count.
Terms = tuple[tuple[int, tuple[str, ...]], ...]


def is_stat(name: str) -> bool:
    """Whether `name` is a stat of a simulated gem5 system."""
    return _ROOT.match(name) is not None


@cache
def counter_name(stat: str) -> str | None:
    """The counter that `stat` adds to, or None if it does not count events or cycles."""
    return _names(stat)[0]


@cache
def _names(stat: str) -> tuple[str | None, str]:
    """The counter, and the stat in the counter's spelling but with its own object's name."""
    path, _, element = stat.partition("::")
    root, _, below = path.partition(".")
    instance, component, own = split_component(below)
    own, element = respell(component, own, element)
    if not below or not _is_count(f".{own}") or _SUMMARIES.fullmatch(element):
        return None, stat
    if not element:
        return f"system.{component}{own}", f"{root}.{instance}{own}"
    _, requestor, port = split_component(element)
    return f"system.{component}{own}::{requestor}{port}", f"{root}.{instance}{own}::{element}"


@cache
def _is_count(path: str) -> bool:
    words = {word.lower() for word in _WORD.findall(path.rpartition(".")[2])}
    is_rate = bool(words & _NOT_COUNTS) and "dist" not in words
    return not is_rate and not _LEVELS.search(path)


def counter_terms(stats: Collection[str]) -> dict[str, Terms]:
    """The counters that one system's `stats` give, in order, and what each is the sum of."""
    terms = _printed_terms(stats)
    _add_implied(terms)
    return {counter: terms[counter] for counter in sorted(terms)}


def _printed_terms(stats: Collection[str]) -> dict[str, Terms]:
    in_context = _names_in_context(stats)
    terms: dict[str, Terms] = {}
    shared: dict[str, list[str]] = {}
    for stat in stats:
        counter = in_context[stat][0] if stat in in_context else counter_name(stat)
        if counter in terms:
            shared.setdefault(counter, [*terms[counter][0][1]]).append(stat)
        elif counter:
            terms[counter] = _only(stat)
    for counter, sources in shared.items():
        spellings = defaultdict(list)
        for stat in sources:
            spellings[(in_context.get(stat) or _names(stat))[1]].append(stat)
        terms[counter] = tuple((1, tuple(aliases)) for aliases in spellings.values())
    return terms


@cache
def _only(stat: str) -> Terms:
    """Most counters are one stat, and thousands of files have the same ones."""
    return ((1, (stat,)),)


def _names_in_context(stats: Collection[str]) -> dict[str, tuple[str, str]]:
    """The stats whose counter only the other stats can tell."""
    names = {}
    # MESI_Three_Level calls its levels L0 to L2.
    if ".l0_cntrl" in " ".join(stats):
        for stat in stats:
            if ".L2cache." in stat and (counter := counter_name(stat)):
                names[stat] = counter.replace("system.l2.", "system.l3."), _names(stat)[1]
    for stat in [stat for stat in stats if ".rob." in stat]:
        cpu = stat.rpartition(".rob.")[0] + "."
        for old, name in _OUT_OF_ORDER_MEANINGS.items():
            names[cpu + old] = f"system.cpu.{name}", cpu + name
    return names


def _add_implied(terms: dict[str, Terms]) -> None:
    """Add the counters that a memory system has no stat for, but that follow from those it has."""
    # Ruby's sequencer merges the requests for a line before the cache sees them, so each miss is an MSHR miss.
    for component in CACHES:
        mshr_misses = f"system.{component}demandMshrMisses::total"
        for sign, aliases in terms.get(f"system.{component}demandMisses::total", ()):
            if in_ruby := tuple(stat for stat in aliases if "::" not in stat):
                terms[mshr_misses] = (*terms.get(mshr_misses, ()), (sign, in_ruby))
    queueing = terms.get("system.mem_ctrls.dram.totQLat", ())
    if any(".dram." not in stat for _, aliases in queueing for stat in aliases):
        for bursts, served in _SERVED_BY_CONTROLLER.items():
            if f"system.mem_ctrls.{bursts}" in terms and f"system.mem_ctrls.dram.{bursts}" not in terms:
                less = tuple((-1, aliases) for _, aliases in terms.get(f"system.mem_ctrls.{served}", ()))
                terms[f"system.mem_ctrls.dram.{bursts}"] = terms[f"system.mem_ctrls.{bursts}"] + less


def add_terms(counters: Collection[Terms], values: np.ndarray, rows: dict[str, int]) -> np.ndarray:
    """A row for each of `counters`, from `values`, in which `rows` gives each stat's row.

    Of several spellings the largest counts: they are equal, or a run of another version left one at zero.
    """
    terms = [term for counter in counters for term in counter]
    sums = values[[rows[stat] for _, aliases in terms for stat in aliases]]
    if len(sums) > len(terms):
        sums = np.fmax.reduceat(sums, _starts(len(aliases) for _, aliases in terms))
    sums[[row for row, (sign, _) in enumerate(terms) if sign < 0]] *= -1
    if len(sums) > len(counters):
        sums = np.add.reduceat(sums, _starts(map(len, counters)))
    return sums


def _starts(lengths: Iterable[int]) -> np.ndarray:
    return np.cumsum([0, *lengths])[:-1]


def rename_stats(table: pd.DataFrame, stats: Iterable[str]) -> pd.DataFrame:
    """Replace the columns `stats` of `table` by their counters."""
    columns = list(stats)
    terms = counter_terms(columns)
    if terms == {stat: _only(stat) for stat in columns}:
        return table
    kept = table.drop(columns=columns)
    if not terms:
        return kept
    counted = [stat for stat in columns if counter_name(stat)]
    sums = add_terms(terms.values(), counts(table, counted).T, {stat: row for row, stat in enumerate(counted)})
    return pd.concat([kept, pd.DataFrame(sums.T, table.index, list(terms), copy=False)], axis=1)


def under_former_names(table: pd.DataFrame, names: Collection[str]) -> pd.DataFrame:
    """Those of `names` that spell a counter of `table` otherwise, as a model from before a change of the rule does.

    Names that are now added up, such as those of two memory channels, get equal shares.
    """
    former = set(filter(is_stat, names)).difference(table.columns)
    if not former or table.columns.empty:
        return table[[]]
    columns: dict[str, pd.Series] = {}
    for counter, terms in _printed_terms([*sorted(former), *filter(is_stat, table.columns)]).items():
        parts = [former.intersection(aliases) for _, aliases in terms if not former.isdisjoint(aliases)]
        if counter in table:
            columns |= {name: table[counter] / len(parts) for aliases in parts for name in sorted(aliases)}
    return pd.DataFrame(columns, table.index)
