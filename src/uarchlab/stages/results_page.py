"""`make results`: bring the tables and the figure of `docs/results.md` up to date with the pipeline.

It is not in `dvc.yaml`, since a run must leave the docs alone.
"""

import shutil
from pathlib import Path

from uarchlab.reports.results_page import fill_tables
from uarchlab.stages.common import params, run_stage
from uarchlab.stages.outcomes import read_outcomes
from uarchlab.support.outputs import write_text


def main() -> None:
    page = Path("docs/results.md")
    results = {dataset: read_outcomes(dataset) for dataset in params()["datasets"]}
    write_text(page, fill_tables(page.read_text(encoding="utf-8"), results))
    for figure in page.parent.glob("top_k-*.png"):
        shutil.copyfile(Path("experiments", figure.stem.removeprefix("top_k-"), "top_k.png"), figure)


if __name__ == "__main__":
    run_stage(main)
