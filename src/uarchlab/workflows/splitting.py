"""Divide a dataset's designs into those to train on, to validate on and to test on."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from uarchlab.localize.holdout import HoldoutSettings, hold_out
from uarchlab.support.errors import InputError, listing
from uarchlab.traces.dataset import Dataset
from uarchlab.traces.storage import read_dataset, write_dataset


@dataclass(frozen=True)
class Splits:
    """The designs of `data` that a model is fitted on, and those that decide its promotion."""

    data: Dataset
    training: Dataset
    validation: Dataset | None = None


def read_splits(dataset: Path, holdout: Mapping[str, Any]) -> Splits:
    data = read_dataset(dataset)
    return Splits(data, *hold_out(data, HoldoutSettings.parse(holdout, "holdout")))


def ensure_split(data: Dataset, folder: Path, holdout: Mapping[str, Any]) -> None:
    """Where the designs table has no split, write `data` to `folder` with whole architectures set aside for testing."""
    designs = data.designs
    if (designs["split"] == "test").any():
        return
    if designs["split"].notna().any():
        raise InputError("the designs table has no design whose split is test; mark some, or leave the column out")
    if data.families.nunique() < 3:
        raise InputError(
            "the designs table must name three or more architectures (or families): one to train on, one to "
            "validate on and one to test on. With fewer, `uarchlab train` still makes a model"
        )
    test = hold_out(data, HoldoutSettings.parse(holdout, "holdout"))[1].designs
    split = designs["design"].isin(test["design"]).map({True: "test", False: "train"})
    write_dataset(replace(data, designs=designs.assign(split=split)), folder)
    print(f"The designs table has no split, so these are for testing: {listing(test['architecture'].unique())}")
