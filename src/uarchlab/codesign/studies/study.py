"""What a study gives."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import pandas as pd

PAPER, RANDOM_PICKS, NETWORK = "svm, k-means picks", "svm, random picks", "ann, k-means picks"
FRUGAL, SEARCH = "completion, half the runs", "search of the whole space"


@dataclass(frozen=True)
class StudyResult:
    """`figures` are the headline numbers, and `curves` is what the plot shows beyond the table.

    A study of a single metric names it in `metric`, and one that compares approaches times them in `seconds`.
    """

    name: str
    table: pd.DataFrame
    figures: Mapping[str, float]
    curves: pd.DataFrame = field(default_factory=pd.DataFrame)
    metric: str = "edd"
    seconds: Mapping[str, float] = field(default_factory=dict)


def slug(approach: str) -> str:
    """As part of a metric's name in MLflow."""
    return re.sub(r"\W+", "_", approach)
