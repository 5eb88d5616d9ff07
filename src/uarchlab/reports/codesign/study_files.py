"""A folder for each co-design study: its table, its plot and its headline figures."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from uarchlab.codesign.studies.study import Study
from uarchlab.reports.codesign.study_plots import plot_study
from uarchlab.reports.spreadsheets import write_csv
from uarchlab.support.outputs import replacing, write_json


def write_studies(studies: Iterable[Study], folder: Path, origin: str) -> None:
    """`origin` names the simulator in the plots' titles."""
    with replacing(folder, "studies") as draft:
        for study in studies:
            figures = {name: _rounded(value) for name, value in study.figures.items() if np.isfinite(value)}
            write_json(draft / study.name / "metrics.json", figures)
            table = study.table.map(lambda cell: _rounded(cell) if isinstance(cell, float) else cell)
            write_csv(table, draft / study.name / "table.csv")
            plot_study(study, origin).savefig(draft / study.name / "plot.png", metadata={"Software": None})


def _rounded(value: float) -> float:
    """To six digits, since the last bits depend on the machine."""
    return float(f"{value:.6g}")
