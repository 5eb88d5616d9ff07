"""Set validation architectures aside from the training ones, so that nothing is chosen on the test designs."""

import math

import pandas as pd
from pydantic import Field

from uarchlab.support.digests import in_hash_order
from uarchlab.support.errors import InputError
from uarchlab.support.settings import Settings
from uarchlab.traces.dataset import BUG_FREE, Dataset


class HoldoutSettings(Settings):
    validation_share: float = Field(0.2, gt=0, lt=1, description="of the training architectures, or of their families")


def hold_out(dataset: Dataset, settings: HoldoutSettings) -> tuple[Dataset, Dataset]:
    """The training designs as (to fit on, to validate on).

    A hash of their names picks whole families, so that models of any seed meet the same ones.
    """
    training = dataset.split("train")
    families = training.families
    buggy = families[training.labels["unit"] != BUG_FREE]
    names = in_hash_order(buggy.dropna().unique())
    if len(names) < 2:
        raise InputError(
            "a registered model needs buggy training designs of two or more architectures, so that one can be "
            "set aside for validation; fill in the `architecture` column of the designs table"
        )
    count = min(math.ceil(settings.validation_share * len(names)), len(names) - 1)
    aside = families.isin(names[:count])
    return training.only(families.index[~aside]), training.only(families.index[aside])


def assign_folds(training: Dataset, count: int) -> pd.Series:
    """By design. A fold holds whole families; of a single one, an equal part of each unit's designs."""
    groups = pd.factorize(training.families.fillna(""), sort=True)[0]
    if groups.max() == 0:
        groups = training.labels.groupby("unit").cumcount().to_numpy()
    return pd.Series(groups % count, training.labels.index)
