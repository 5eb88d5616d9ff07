"""Fit one method on one dataset."""

from uarchlab.localize.cost import stopwatch
from uarchlab.localize.holdout import HoldoutSettings, hold_out
from uarchlab.localize.model import Localizer
from uarchlab.localize.selection import Selection
from uarchlab.stages.common import (
    model_folder,
    params,
    results_folder,
    run_stage,
    section,
    selection_file,
    traces_folder,
)
from uarchlab.support.outputs import write_json
from uarchlab.traces.storage import read_dataset
from uarchlab.tracking.packaging import write_model


def main(dataset: str, method: str) -> None:
    training, _ = hold_out(read_dataset(traces_folder(dataset)), section("holdout", HoldoutSettings))
    selection = Selection.load(selection_file(dataset))
    with stopwatch("training") as cost:
        localizer = Localizer.fit(training, selection, method, params()["methods"][method], params()["seed"])
    write_model(localizer, model_folder(dataset, method))
    write_json(results_folder(dataset, method) / "training_cost.json", cost)


if __name__ == "__main__":
    run_stage(main)
