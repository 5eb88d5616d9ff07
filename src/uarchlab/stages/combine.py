"""Make the ensemble of one dataset's trained models."""

import json

from uarchlab.localize.paper.combining import combine
from uarchlab.stages.common import model_folder, results_folder, run_stage
from uarchlab.support.outputs import write_json
from uarchlab.tracking.model_folder import read_model
from uarchlab.tracking.packaging import write_model


def main(dataset: str, name: str, *members: str) -> None:
    ensemble = combine([read_model(model_folder(dataset, member)) for member in members])
    write_model(ensemble, model_folder(dataset, name))
    costs = [json.loads((results_folder(dataset, member) / "training_cost.json").read_bytes()) for member in members]
    total = {key: round(sum(cost[key] for cost in costs), 3) for key in costs[0]}
    write_json(results_folder(dataset, name) / "training_cost.json", total)


if __name__ == "__main__":
    run_stage(main)
