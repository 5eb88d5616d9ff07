"""The dataset: counter traces of designs, and what is known about each design."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

TRACE = ["design", "workload"]
KEYS = [*TRACE, "window"]
TOTALS = ["instructions", "cycles"]
LABELS = ["architecture", "family", "split", "unit", "bug_type", "variation", "reference"]
MEASUREMENTS = ["format", "clock_ghz", "repeats", "cpi_error", "time_error"]
BUG_FREE = "none"


@dataclass(frozen=True)
class Dataset:
    """`counters` has a row per window, sorted by KEYS; `designs` has a row per design, with every label column.

    `measurements` has a row per trace, with TRACE and MEASUREMENTS: the raw format, and the figures of its `Reading`.
    A null counter was not measured, and a null label is not known. A `single_run` was read from one file or one run's
    folder, so the name of its workload says nothing.
    """

    counters: pd.DataFrame
    designs: pd.DataFrame
    architectures: pd.DataFrame | None = None
    measurements: pd.DataFrame | None = None
    single_run: bool = False

    @classmethod
    def build(
        cls,
        counters: pd.DataFrame,
        designs: pd.DataFrame | None = None,
        architectures: pd.DataFrame | None = None,
        measurements: pd.DataFrame | None = None,
    ) -> "Dataset":
        """Put tables in the standard order, so that nothing depends on the order they came in."""
        if designs is None:
            designs = counters[["design"]].drop_duplicates()
        names = sorted(set(counters.columns.tolist()) - {*KEYS, *TOTALS})
        if (counters["window"] % 1 == 0).all():
            counters = counters.assign(window=counters["window"].astype("int64"))
        return cls(
            counters[KEYS + TOTALS + names].sort_values(KEYS, kind="stable", ignore_index=True),
            _standard_designs(designs),
            architectures,
            measurements,
        )

    def labelled(self, designs: pd.DataFrame) -> "Dataset":
        """The same traces, with another designs table."""
        return replace(self, designs=_standard_designs(designs))

    @property
    def counter_names(self) -> list[str]:
        return self.counters.columns.tolist()[len(KEYS + TOTALS) :]

    @cached_property
    def workloads(self) -> list[str]:
        return sorted(self.counters["workload"].unique())

    @cached_property
    def labels(self) -> pd.DataFrame:
        """`designs`, indexed by design."""
        return self.designs.set_index("design")

    @property
    def families(self) -> pd.Series:
        """By design. An architecture with no family is one of its own."""
        known = self.labels.groupby("architecture")["family"].transform("first")
        return known.fillna(self.labels["architecture"])

    @cached_property
    def measured(self) -> pd.DataFrame:
        """MEASUREMENTS for every trace, indexed by design and workload; null where nothing is known."""
        traces = self.counters[TRACE].drop_duplicates()
        if self.measurements is not None:
            traces = traces.merge(self.measurements, on=TRACE, how="left")
        table = traces.set_index(TRACE).reindex(columns=MEASUREMENTS)
        return table.astype(dict.fromkeys(MEASUREMENTS, float) | {"format": "str"})

    def windows_of(self, workload: str) -> pd.DataFrame:
        return self.counters[self.counters["workload"] == workload]

    def only(self, designs: Iterable[str]) -> "Dataset":
        """The part of the dataset that is about `designs`."""
        names = list(designs)
        known = self.measurements
        return replace(
            self,
            measurements=None if known is None else known[known["design"].isin(names)].reset_index(drop=True),
            counters=self.counters[self.counters["design"].isin(names)].reset_index(drop=True),
            designs=self.designs[self.designs["design"].isin(names)].reset_index(drop=True),
        )

    def split(self, name: str) -> "Dataset":
        """The `train` or `test` designs; all of them where the dataset has no split."""
        splits = self.designs["split"]
        return self if splits.isna().all() else self.only(self.designs["design"][splits == name])

    def digest(self, totals_only: bool = False) -> str:
        """A hash of the counts and labels, whatever types and files they came in."""
        digest = hashlib.sha256(self.designs[["design", *LABELS]].to_csv(index=False).encode())
        digest.update(self.counters[KEYS].to_csv(index=False).encode())
        for name in TOTALS if totals_only else TOTALS + self.counter_names:
            digest.update(name.encode() + counts(self.counters, [name]).tobytes())
        return digest.hexdigest()[:32]

    def design_hashes(self) -> dict[str, str]:
        """For each design, a hash that knows its traces again under any name."""
        rows, designs = pd.factorize(self.counters["design"], sort=True)
        # A column at a time, since a sum over the table would first copy it in a wider type.
        columns = (self.counters[name].to_numpy(np.float64, na_value=np.nan) for name in TOTALS + self.counter_names)
        sums = np.column_stack([np.bincount(rows, np.where(np.isnan(column), 0, column)) for column in columns])
        return {
            design: hashlib.sha256(totals[totals != 0].tobytes()).hexdigest()[:16]
            for design, totals in zip(designs, sums, strict=True)
        }


def _standard_designs(designs: pd.DataFrame) -> pd.DataFrame:
    labels = ["design", *LABELS]
    designs = designs.reindex(columns=labels + [name for name in designs if name not in labels])
    return designs.astype(dict.fromkeys(labels, "str")).sort_values("design", ignore_index=True)


def counts(windows: pd.DataFrame, names: Sequence[str]) -> np.ndarray:
    """Columns as a float matrix, with NaN where a counter was not measured."""
    return windows[list(names)].to_numpy(dtype=np.float64, na_value=np.nan)


def per_cycle(windows: pd.DataFrame, names: Sequence[str]) -> np.ndarray:
    """Counts as rates, which windows of different lengths have in common."""
    return counts(windows, names) / counts(windows, ["cycles"])


def trace_starts(windows: pd.DataFrame) -> np.ndarray:
    """The position of each trace's first window."""
    return np.flatnonzero(~windows[TRACE].duplicated())
