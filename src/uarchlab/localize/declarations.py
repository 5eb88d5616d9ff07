"""What a user declares about a run beside its counters: a known-good run, and the intended parameters."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from uarchlab.support.errors import InputError, listing
from uarchlab.traces.dataset import BUG_FREE, Dataset
from uarchlab.traces.joining import join_windows


def with_reference(run: Dataset, reference: Dataset) -> Dataset:
    """`run` with the one design of `reference` added, as the reference of all the others."""
    names = reference.counters["design"].unique()
    if len(names) != 1:
        raise InputError(f"the reference must be one design, and holds {len(names)}: {listing(names)}")
    name, designs = f"the reference {names[0]}", _all_designs(run)
    while name in designs["design"].to_numpy():
        name += "'"
    # Each spells a workload as the run does.
    spelling = {workload.lower(): workload for workload in run.workloads}
    respelt = {own: spelling.get(own.lower(), own) for own in {*reference.workloads} - {*run.workloads}}
    windows = reference.counters.assign(design=name).replace({"workload": respelt})
    designs = pd.concat([designs.assign(reference=name), pd.DataFrame({"design": [name]})], ignore_index=True)
    measured = reference.measured.reset_index().assign(design=name).replace({"workload": respelt})
    measurements = pd.concat([run.measured.reset_index(), measured], ignore_index=True)
    return Dataset.build(join_windows([run.counters, windows]), designs, run.architectures, measurements)


def with_architecture(run: Dataset, parameters: Mapping[str, float | str]) -> Dataset:
    """`run` with every design declared to have `parameters`."""
    architectures = pd.DataFrame([{**parameters, "architecture": "declared"}])
    return replace(run, designs=_all_designs(run).assign(architecture="declared"), architectures=architectures)


def declarations(run: Dataset) -> pd.DataFrame:
    """A designs table with nothing that gives the answer away."""
    designs = _all_designs(run)[["design", "architecture", "reference"]].drop_duplicates()
    if len(repeated := designs["design"][designs["design"].duplicated()]):
        raise InputError(f"the designs table has rows that disagree for {listing(repeated.unique())}")
    workloads = run.counters.groupby("design")["workload"].unique().map(set)
    for design, reference in designs[["design", "reference"]].dropna().to_numpy():
        if reference not in workloads:
            raise InputError(f"{design}: its reference, {reference}, has no traces")
        if not workloads[design] & workloads[reference]:
            raise InputError(f"{design}: has no workload in common with {reference}")
    return designs


def declared_parameters(run: Dataset) -> pd.DataFrame:
    """By design, as lower-case text; null where nothing is declared."""
    if run.architectures is None:
        return pd.DataFrame(index=run.labels.index)
    table = run.architectures.astype("str").apply(lambda column: column.str.lower()).drop_duplicates()
    table = table.rename(columns=str.lower).dropna(subset="architecture").set_index("architecture")
    if table.index.has_duplicates:
        raise InputError(f"the architectures table has two rows for {table.index[table.index.duplicated()][0]}")
    return table.reindex(run.labels["architecture"].str.lower()).set_axis(run.labels.index)


def are_declared(given: int, needed: int) -> bool:
    """A design counts as declared if it gives most of the parameters that a method reads."""
    return 2 * given > needed


def usual_references(dataset: Dataset) -> pd.Series:
    """By design: its `reference`, or else the bug-free design of its architecture."""
    designs, labels = dataset.designs, dataset.labels
    bug_free = designs[designs["unit"] == BUG_FREE].groupby("architecture")["design"].first()
    return labels["reference"].fillna(labels["architecture"].map(bug_free.to_dict()).astype("str"))


def _all_designs(run: Dataset) -> pd.DataFrame:
    """A row for each design that has traces, whether the designs table lists it or not."""
    return run.counters[["design"]].drop_duplicates().merge(run.designs, on="design", how="left")
