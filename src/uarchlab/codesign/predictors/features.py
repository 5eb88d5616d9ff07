"""Describe each architecture by numbers: its baseline run's counters (section 5.2), and its parameters."""

import re
from collections.abc import Callable
from typing import Literal, Self

import numpy as np
import pandas as pd

from uarchlab.codesign.tables.program_runs import ProgramRuns
from uarchlab.codesign.tables.reading import MOST_WORDS, TOTALS
from uarchlab.support.errors import InputError, listing
from uarchlab.support.settings import Settings
from uarchlab.support.stored import Array

FeatureSource = Literal["table_iii", "counters", "parameters", "both"]
MOST_FEATURES = 48
_WORD = re.compile("^(parameter .*?)=.*")


def _rates(runs: ProgramRuns) -> pd.DataFrame:
    """Events per cycle. A cost that is linear in the counts, over the cycles, is linear in these."""
    counts = runs.counters.drop(columns="cycles")
    cycles = runs.counters["cycles"].to_numpy()[:, None]
    return pd.DataFrame(np.hstack([counts.to_numpy() / cycles, np.log(cycles)]), counts.index, [*counts, "cycles"])


def _table_iii(runs: ProgramRuns) -> pd.DataFrame:
    """The paper's: events per cycle, but misses per access."""
    per_cycle = _rates(runs)
    rates = {name: column for name, column in zip(per_cycle, per_cycle.to_numpy().T, strict=True) if name not in TOTALS}
    for name in rates:
        if name.endswith("_misses") and (accesses := name.removesuffix("misses") + "accesses") in rates:
            rates[name] = rates[name] / np.where(rates[accesses] > 0, rates[accesses], np.nan)
    return per_cycle if np.isnan([*rates.values()]).all() else pd.DataFrame(rates, per_cycle.index)


def encode_parameters(parameters: pd.DataFrame) -> pd.DataFrame:
    """Sizes on a scale of doublings, and a column for each value of a parameter that is a word."""
    columns = {}
    for name, column in parameters.items():
        if pd.api.types.is_numeric_dtype(column):
            columns[name] = np.arcsinh(column.to_numpy(float))
        elif column.nunique() <= MOST_WORDS:
            columns |= {f"{name}={word}": 1.0 * (column == word) for word in sorted(column.dropna().unique())}
    return pd.DataFrame(columns, parameters.index)


def _parameters(runs: ProgramRuns) -> pd.DataFrame:
    return encode_parameters(runs.parameters).add_prefix("parameter ")


_SOURCES: dict[FeatureSource, Callable[[ProgramRuns], pd.DataFrame]] = {
    "table_iii": _table_iii,
    "counters": _rates,
    "parameters": _parameters,
    "both": lambda runs: _parameters(runs).join(_rates(runs)),
}


class Features(Settings):
    """The columns that vary over the training table, and how to standardise them."""

    source: FeatureSource
    names: list[str]
    centre: Array
    spread: Array

    @classmethod
    def fit(cls, runs: ProgramRuns, source: FeatureSource) -> Self:
        columns = _SOURCES[source](runs)
        varying = columns.loc[:, columns.std() > 1e-9 * columns.abs().mean()]
        if varying.shape[1] > MOST_FEATURES:
            varying = varying[_least_redundant(varying)]
        return cls(source=source, names=list(varying), centre=varying.mean(), spread=varying.std(ddof=0))

    def of(self, runs: ProgramRuns) -> np.ndarray:
        """A row for each architecture, and at least one column. What was not measured is taken to be average."""
        columns = _SOURCES[self.source](runs).dropna(axis="columns", how="all")
        # A word that no architecture of this table has is no loss, as long as its parameter has some.
        needed, present = ({_WORD.sub(r"\1 in words", name) for name in names} for names in (self.names, columns))
        if absent := sorted(needed - present):
            raise InputError(f"{runs}: the model was trained with {listing(absent)}, which the table lacks")
        scaled = (columns.reindex(columns=self.names, fill_value=0.0).to_numpy() - self.centre) / self.spread
        return np.nan_to_num(scaled) if self.names else np.zeros((len(columns), 1))


def _least_redundant(columns: pd.DataFrame) -> list[str]:
    """From a whole stats dump, take one by one the column that explains most of what the others still vary by."""
    rest = np.nan_to_num(((columns - columns.mean()) / columns.std()).to_numpy())
    chosen = []
    for _ in range(MOST_FEATURES):
        size = (rest**2).sum(axis=0)
        if size.max() < 1e-6:
            break
        best = np.argmax((rest * np.linalg.multi_dot([rest, rest.T, rest])).sum(axis=0) / (size + 1e-6))
        chosen.append(columns.columns[best])
        rest = rest - np.outer(rest[:, best], rest[:, best] @ rest) / size[best]
    return chosen
