"""What a study gives."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

PAPER, RANDOM_PICKS, NETWORK = "svm, k-means picks", "svm, random picks", "ann, k-means picks"
FRUGAL, SEARCH = "completion, half the runs", "search of the whole space"


@dataclass(frozen=True)
class Study:
    """`figures` are the headline numbers, and `curves` is what the plot shows beyond the table.

    A study of a single metric names it in `metric`.
    """

    name: str
    table: pd.DataFrame
    figures: Mapping[str, float]
    curves: pd.DataFrame = field(default_factory=pd.DataFrame)
    metric: str = "edd"


def slug(approach: str) -> str:
    """As part of a metric's name in MLflow."""
    return re.sub(r"\W+", "_", approach)
