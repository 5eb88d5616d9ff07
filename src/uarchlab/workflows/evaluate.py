"""Evaluate a stored model on a stored dataset."""

from pathlib import Path

from uarchlab.localize.evaluation.accuracy import Evaluation, evaluate_on
from uarchlab.reports.evaluation_files import write_evaluation
from uarchlab.support.errors import InputError
from uarchlab.traces.dataset import Dataset
from uarchlab.traces.storage import read_dataset
from uarchlab.validation.checks import Failure
from uarchlab.validation.design_checks import summarise_designs
from uarchlab.validation.report import describe
from uarchlab.workflows.load import load_model

_SLIPS = (
    "rows_in_designs_table",
    "unknown_split",
    "unknown_reference",
    "unknown_architecture",
    "architectures_unmatched",
)


def evaluate(model: str | Path, dataset: str | Path, output: str | Path | None = None) -> Evaluation:
    """Evaluate on the test designs. Tables and plots go to the folder `output`, if one is given."""
    localizer, data = load_model(model), read_dataset(Path(dataset))
    if slips := _label_slips(data, localizer.card.units):
        raise InputError(f"{dataset}: the labels cannot be used\n{describe(slips)}")
    evaluation = evaluate_on(localizer, data.split("test"))
    if output:
        write_evaluation(evaluation, f"{localizer.card.method} on {Path(dataset).resolve().name}", Path(output))
    return evaluation


def _label_slips(data: Dataset, units: list[str]) -> list[Failure]:
    """Those that would silently drop a case, or turn it into a miss."""
    known = set(data.designs["design"][data.designs["unit"].isin(units)])
    return [
        failure
        for failure in summarise_designs(data).all_failures()
        if failure.check in _SLIPS or (failure.check == "unknown_unit" and failure.design not in known)
    ]
