"""What a study gives, and how it is written."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.stats import t as student

from uarchlab.codesign.metrics import METRIC_TITLES
from uarchlab.reports.spreadsheets import write_csv
from uarchlab.support.outputs import replacing, write_json

PAPER, RANDOM_PICKS, NETWORK = "svm, k-means picks", "svm, random picks", "ann, k-means picks"
FRUGAL, SEARCH = "completion, half the runs", "search of the whole space"
COLOURS = {
    "constant": "tab:gray",
    NETWORK: "tab:purple",
    RANDOM_PICKS: "tab:brown",
    PAPER: "tab:orange",
    "svm": "tab:olive",
    "gp": "tab:blue",
    FRUGAL: "tab:green",
    SEARCH: "tab:red",
}
_DIGITS = 6


@dataclass(frozen=True)
class Study:
    name: str
    table: pd.DataFrame
    plot: Figure
    figures: Mapping[str, float]


def write_studies(studies: Iterable[Study], folder: Path) -> None:
    """A folder for each. Numbers are rounded, so that their last bits do not depend on the machine."""
    with replacing(folder, "studies") as draft:
        for study in studies:
            figures = {name: _rounded(value) for name, value in study.figures.items() if np.isfinite(value)}
            write_json(draft / study.name / "metrics.json", figures)
            table = study.table.map(lambda cell: _rounded(cell) if isinstance(cell, float) else cell)
            write_csv(table, draft / study.name / "table.csv")
            study.plot.savefig(draft / study.name / "plot.png", metadata={"Software": None})


def _rounded(value: float) -> float:
    return float(f"{value:.{_DIGITS}g}")


def slug(approach: str) -> str:
    """As part of a metric's name in MLflow."""
    return re.sub(r"\W+", "_", approach)


def panels(title: str, names: Sequence[str], width: float = 3.4, height: float = 3.8) -> tuple[Figure, list[Axes]]:
    """A row of panels, titled by metric or as given."""
    figure = Figure(figsize=(max(0.6 + width * len(names), 9), height), layout="constrained")
    figure.suptitle(title)
    row = list(figure.subplots(1, len(names), squeeze=False).ravel())
    for panel, name in zip(row, names, strict=True):
        panel.set_title(METRIC_TITLES.get(name, name), fontsize="medium")
    return figure, row


def add_legend(figure: Figure) -> None:
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=min(len(labels), 4), frameon=False)


def half_width(values: pd.Series) -> float:
    """Of the 95% interval of the mean."""
    return student.ppf(0.975, len(values) - 1) * values.sem() if len(values) > 1 else np.nan
