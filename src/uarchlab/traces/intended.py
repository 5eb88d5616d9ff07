"""The architectures table, from the simulator's configurations that lie with the runs.

Parameters are the intended ones, and a bug may be a wrong parameter. So only a bug-free design speaks for its
architecture.
"""

import logging
import os
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import pandas as pd

from uarchlab.support.errors import InputError, listing
from uarchlab.traces.architecture_file import find_configuration, read_architecture
from uarchlab.traces.dataset import BUG_FREE, Dataset


def with_configurations(dataset: Dataset, runs: list[tuple[str, Path]]) -> Dataset:
    """`runs` has each file's design and path.

    A bug-free design that names no architecture is one of its own, with the designs whose reference it is.
    """
    labels, folders = dataset.labels, _own_folders(runs)
    if dataset.architectures is not None or labels.index.has_duplicates:
        return dataset
    is_good = (labels["unit"] == BUG_FREE) | (labels["unit"].isna() & labels.index.isin(labels["reference"]))
    found: dict[str, list[dict[str, float | str]]] = defaultdict(list)
    architectures = labels["architecture"].copy()
    for design in labels.index[is_good].intersection(list(folders)):
        if parameters := _parameters(folders[design]):
            if pd.isna(architectures[design]):
                architectures[design] = design
            found[architectures[design]].append(parameters)
    if disputed := [name for name, (first, *others) in found.items() if any(other != first for other in others)]:
        _warn(f"the bug-free designs of {listing(disputed)} have different configurations")
    rows = [{"architecture": name, **given[0]} for name, given in sorted(found.items()) if name not in disputed]
    if not found and folders and _parameters(next(iter(folders.values()))):
        _warn(f"no design with a configuration has the unit {BUG_FREE} in the designs table, and a bug may show in it")
    if not rows:
        return dataset
    architectures = architectures.fillna(labels["reference"].map(architectures.dropna().to_dict()).astype("str"))
    if lacking := sorted(set(architectures.dropna()) - set(found)):
        _warn(f"{listing(lacking)} has no bug-free design with a configuration")
    designs = dataset.designs.assign(architecture=architectures.array)
    return replace(dataset, designs=designs, architectures=pd.DataFrame(rows))


def _own_folders(runs: list[tuple[str, Path]]) -> dict[str, Path]:
    """For each design, the widest folder round its first run that holds no other design's."""
    designs_in = defaultdict(set)
    for design, path in runs:
        for folder in path.parents:
            designs_in[folder].add(design)
    top = Path(os.path.commonpath([path.parent for _, path in runs]))
    folders = {}
    for design, path in reversed(runs):
        if own := [folder for folder in path.parents if designs_in[folder] == {design} and folder.is_relative_to(top)]:
            folders[design] = own[-1]
    return folders


def _parameters(folder: Path) -> dict[str, float | str]:
    try:
        return read_architecture(folder) if find_configuration(folder) else {}
    except InputError as error:
        _warn(str(error))
        return {}


def _warn(cause: str) -> None:
    logging.getLogger(__name__).warning("%s; an architectures table can give the intended parameters", cause)
