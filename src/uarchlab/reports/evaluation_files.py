"""Write an evaluation as a folder of tables and plots."""

import json
from pathlib import Path
from typing import Any

from uarchlab.localize.evaluation.accuracy import Evaluation
from uarchlab.localize.results import EVALUATION_FILE
from uarchlab.reports.plots import plot_confusion, plot_top_k
from uarchlab.reports.spreadsheets import write_csv
from uarchlab.support.outputs import replacing, write_json


def evaluation_json(evaluation: Evaluation) -> dict[str, Any]:
    """An infinite rank, of a unit that the model does not know, is null."""
    return {
        "accuracy": evaluation.accuracy.to_dict("records"),
        "bug_types": evaluation.bug_types.to_dict("records"),
        "verdicts": evaluation.verdicts,
        "confusion": evaluation.confusion.to_dict("index"),
        "workload_curve": evaluation.workload_curve.to_dict("records"),
        "cases": json.loads(evaluation.cases.to_json(orient="records")),
        "regression": evaluation.regression and evaluation_json(evaluation.regression),
    }


def headline(evaluation: Evaluation) -> dict[str, dict[str, float]]:
    """The few figures that fit a line of `dvc metrics show`."""
    return {
        level: {"cases": int(rows["cases"].iloc[0])}
        | {f"top{row.k}": row.accuracy for row in rows.itertuples() if row.k in (1, 3)}
        for level, rows in list(evaluation.overall.groupby("impact", sort=False))[:2]
    }


def write_evaluation(evaluation: Evaluation, title: str, folder: Path) -> None:
    with replacing(folder, "evaluation") as draft:
        write_json(draft / EVALUATION_FILE, evaluation_json(evaluation))
        write_csv(evaluation.accuracy, draft / "accuracy.csv")
        write_csv(evaluation.bug_types, draft / "bug_types.csv")
        write_csv(evaluation.cases.round(6), draft / "cases.csv")
        if evaluation.regression:
            write_csv(evaluation.regression.accuracy, draft / "regression_accuracy.csv")
            write_csv(evaluation.regression.cases.round(6), draft / "regression_cases.csv")
        write_csv(evaluation.confusion.reset_index(names="unit with the bug"), draft / "confusion.csv")
        plot_top_k(evaluation.accuracy.assign(method="model"), title).savefig(draft / "top_k.png", dpi=110)
        plot_confusion(evaluation.confusion, title).savefig(draft / "confusion.png", dpi=110)
