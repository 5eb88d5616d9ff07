"""A folder for each co-design study: its table, its plot and its headline figures."""

import time
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from uarchlab.codesign.studies.study import StudyResult
from uarchlab.localize.findings import rounded
from uarchlab.reports.codesign.study_plots import plot_study
from uarchlab.reports.spreadsheets import write_csv
from uarchlab.support.outputs import replacing, write_json

_DIGITS = 6  # the last bits depend on the machine


def write_studies(studies: Iterable[StudyResult], folder: Path, origin: str) -> None:
    """`origin` names the simulator in the plots' titles. `seconds.json` has the time that each study took."""
    seconds: dict[str, float] = {}
    start = time.perf_counter()
    with replacing(folder, "studies") as draft:
        for study in studies:
            figures = {name: rounded(value, _DIGITS) for name, value in study.figures.items() if np.isfinite(value)}
            write_json(draft / study.name / "metrics.json", figures)
            table = study.table.map(lambda cell: rounded(cell, _DIGITS) if isinstance(cell, float) else cell)
            write_csv(table, draft / study.name / "table.csv")
            plot_study(study, origin).savefig(draft / study.name / "plot.png", metadata={"Software": None})
            seconds |= {study.name: time.perf_counter() - start, **study.seconds}
            start = time.perf_counter()
        write_json(draft / "seconds.json", seconds)
