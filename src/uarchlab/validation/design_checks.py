"""Checks on each design: its workloads, its label and its split."""

import re
from difflib import get_close_matches

import numpy as np
import pandas as pd

from uarchlab.support.errors import listing
from uarchlab.traces.dataset import BUG_FREE, LABELS, TRACE, Dataset
from uarchlab.validation.checks import Check, Summary
from uarchlab.validation.same_counts import same_counts

_RARE = 3


def summarise_designs(dataset: Dataset) -> Summary:
    traces = dataset.counters[TRACE].drop_duplicates()
    names = pd.Index(sorted({*dataset.designs["design"], *traces["design"]}), name="design")
    labels = dataset.labels[~dataset.labels.index.duplicated()].reindex(names)
    rows = dataset.designs["design"].value_counts().reindex(names, fill_value=0).to_numpy()
    lacks = pd.crosstab(traces["design"], traces["workload"]).reindex(names, fill_value=0) == 0
    listed, words = rows > 0, labels[LABELS].fillna("empty")

    splits = labels["split"]
    bad_split = listed & ~splits.isin(["train", "test"]) & splits.notna().any()
    trained = labels["architecture"][splits == "train"].dropna()
    tested = labels["architecture"][splits == "test"].dropna()
    in_both = labels["architecture"].isin(set(trained) & set(tested))
    dangling = labels["reference"].notna() & ~labels["reference"].isin(names)
    declared = [] if dataset.architectures is None else dataset.architectures["architecture"].tolist()
    unmatched = bool(declared) and not labels["architecture"].isin(declared).any()
    mistyped = _is_misspelt(labels["architecture"]) & ~labels["architecture"].isin(declared) & bool(declared)

    def flag(name: str, rule: str, flags: pd.Series | np.ndarray, cause: str) -> Check:
        """No design may be flagged. `cause` is formatted with the labels of one that is."""
        return Check(name, rule, np.asarray(flags, dtype=int), lambda row: cause.format_map(words.iloc[row]))

    checks = [
        Check(
            "rows_in_designs_table",
            "Each design has exactly one row in the designs table",
            rows,
            lambda row: f"has {rows[row]} rows in the designs table",
            1,
            1,
            counted="its rows",
        ),
        Check(
            "missing_workloads",
            "Each design has a trace of every workload",
            lacks.sum(axis=1).to_numpy(),
            lambda row: f"has no trace of workload {listing(lacks.columns[lacks.iloc[row]])}",
            counted="the workloads that it lacks",
        ),
        flag(
            "no_unit",
            "Each design is labelled with a unit, or with none if it is bug-free",
            listed & labels["unit"].isna(),
            "has no unit; write none for a bug-free design",
        ),
        flag(
            "unknown_unit",
            "No unit is so rare, and so like another, that it seems a typo",
            _is_stray(labels),
            "hardly any other design has its unit, {unit}; is it misspelt?",
        ),
        flag(
            "unknown_split",
            "Each split is train or test, unless no design has one",
            bad_split,
            "its split is {split}; write train or test",
        ),
        flag(
            "architecture_in_both_splits",
            "No architecture is in both train and test",
            in_both,
            "architecture {architecture} is in both splits",
        ),
        flag(
            "unknown_reference",
            "Each reference is a design of this dataset",
            dangling,
            "its reference, {reference}, is not in the dataset",
        ),
        flag(
            "unknown_architecture",
            "No architecture seems a typo for one in the architectures table",
            mistyped,
            "its architecture, {architecture}, is not in the architectures table; is it misspelt?",
        ),
        flag(
            "architectures_unmatched",
            "The architectures table, if there is one, names some design's architecture",
            (names == names[0]) & unmatched,
            "the architectures table names neither its architecture nor any other design's",
        ),
        same_counts(dataset, labels["unit"]),
    ]
    return Summary("designs", "designs", names.to_frame(index=False), checks)


def _is_stray(labels: pd.DataFrame) -> pd.Series:
    """Units are whatever the data names, so an unknown one is a rare one that looks like a typo: it is nearly the
    name of a common one, or its only design is a test design or shares its bug type with another unit."""
    units = labels["unit"]
    designs = units.value_counts()
    contradicted = labels.groupby("bug_type")["unit"].transform("nunique") > 1
    alone = units.isin(designs.index[designs == 1]) & (contradicted | (labels["split"] == "test"))
    return (_is_misspelt(units) | alone) & (units != BUG_FREE)


def _is_misspelt(names: pd.Series) -> pd.Series:
    """Rare, and nearly the name of a common one. Names with numbers, such as `l2` and `l3`, are often that alike."""
    designs = names.value_counts()
    return names.isin(
        [
            name
            for name, count in designs[designs <= _RARE].items()
            if get_close_matches(name, designs.index[designs >= 3 * count], cutoff=0.85) and not re.search(r"\d", name)
        ]
    )
