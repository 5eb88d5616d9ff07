"""Labelled pairs: a buggy design and its reference, as the general model learns from them."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import Field

from uarchlab.localize.declarations import usual_references
from uarchlab.localize.pair_rates import Counters, PairRates
from uarchlab.localize.pairs import pair_traces
from uarchlab.localize.stalls.description import description_of
from uarchlab.localize.stalls.general.fault_table import UNITS, built_in_faults
from uarchlab.localize.stalls.general.features import Findings
from uarchlab.support.digests import in_hash_order
from uarchlab.support.errors import InputError, listing
from uarchlab.support.settings import Settings
from uarchlab.traces.dataset import BUG_FREE, TOTALS, Dataset, counts

# The loss of IPC from which a bug counts, as in all published figures.
LEAST_IMPACT = 0.01


class PairSet(Settings):
    source: Path = Field(description="a dataset")
    family: str | None = Field(None, description="datasets of one family are left out together")
    unit: str | None = Field(None, description="of all its bugs, where its own labels are finer")
    most_per_kind: int | None = Field(None, gt=0, description="a sample of each bug type's designs")


@dataclass(frozen=True)
class Case:
    """`units` all count as right, and the first is the label. `alone` marks a pair cut down to one workload."""

    dataset: str
    family: str
    design: str
    architecture: str
    kind: str
    units: tuple[str, ...]
    part: str | None
    is_test: bool
    alone: bool
    source: str
    findings: Findings

    @cached_property
    def right(self) -> np.ndarray:
        """By fault."""
        return np.array([fault.unit in self.units for fault in self.findings.faults], dtype=bool)

    @cached_property
    def programs(self) -> frozenset[str]:
        """A workload's name, less its SimPoint."""
        return frozenset(workload.partition(".")[0] for workload in self.findings.rates.workloads)


def labelled_cases(name: str, settings: PairSet, dataset: Dataset) -> list[Case]:
    """Two for each bug whose impact counts: with all its workloads, and with a random one of those that lost."""
    description, bugs = description_of(dataset), _bugs(settings, dataset)
    if not (table := built_in_faults(description.name)).faults:
        raise InputError(f"{settings.source}: is not from gem5, ChampSim, perf or the built-in simulator")
    counters = Counters(TOTALS + dataset.counter_names)
    events, random, cases = counts(dataset.counters, counters.names), np.random.default_rng(0), []
    for design, (pairs, _) in pair_traces(dataset, bugs["reference"].to_dict(), description, "the reference").items():
        if not pairs:
            continue
        rates, bug = PairRates.of(pairs, events, counters), bugs.loc[design]
        impacts = 1 - rates.cpi[0] / rates.cpi[1]
        if impacts.mean() > LEAST_IMPACT:
            units, part = (bug["unit"], *bug["also"].split()), bug["part"] or None
            labels = (design, bug["architecture"], bug["bug_type"], units, part, bug["split"] == "test")
            one = rates.take([random.choice(np.flatnonzero(impacts > LEAST_IMPACT))])
            for alone, shown in [(False, rates), (True, one)]:
                findings = Findings.of(shown, table)
                cases.append(Case(name, settings.family or name, *labels, alone, description.name, findings))
    if not cases:
        raise InputError(f"{settings.source}: has no labelled bug that loses {LEAST_IMPACT:.0%} against a reference")
    return cases


def _bugs(settings: PairSet, dataset: Dataset) -> pd.DataFrame:
    """By design: the labels, as text, of the bugs that have a reference."""
    labels = dataset.labels.reindex(columns=["architecture", "split", "unit", "bug_type", "also", "part"])
    labels = labels.astype("str").fillna("").assign(reference=usual_references(dataset))
    labels = labels.assign(also=labels["also"].str.lower().str.replace(",", " "), part=labels["part"].str.lower())
    bugs = labels[~labels["unit"].isin([BUG_FREE, ""]) & labels["reference"].notna()]
    bugs = bugs.assign(bug_type=bugs["bug_type"].where(bugs["bug_type"] != "", bugs.index))
    if settings.unit:
        bugs = bugs.assign(unit=settings.unit)
    if unknown := sorted({*bugs["unit"], *" ".join(bugs["also"]).split()} - {*UNITS}):
        raise InputError(f"{settings.source}: the units must be {listing(UNITS)}, and not {listing(unknown)}")
    if settings.most_per_kind:
        bugs = bugs.loc[in_hash_order(bugs.index)].groupby("bug_type").head(settings.most_per_kind).sort_index()
    return bugs
