"""Bring MLflow up to date with the pipeline's outputs.

DVC cannot see into MLflow, and does not run a stage that it restores from its cache. So this one stage
does all the logging, always runs, and adds only what is not there yet.
"""

from pathlib import Path

import yaml

from uarchlab.stages.common import params, run_stage
from uarchlab.support.digests import digest_of
from uarchlab.tracking.local_store import LocalStore


def main() -> None:
    stages = yaml.load(Path("dvc.lock").read_bytes(), yaml.CSafeLoader)["stages"]
    stages.pop("register", None)
    outputs = digest_of([stages, params()])
    store = LocalStore.find()
    if store and store.is_up_to_date(outputs):
        print("MLflow is up to date; `uarchlab models list` shows the registry.")
        return

    # Imported late: MLflow takes longer to start than the rest of an unchanged run.
    from uarchlab.stages.mlflow_inputs import register_codesign, register_localizers

    for dataset in params()["datasets"]:
        print(*register_localizers(dataset, stages[f"import@{dataset}"]["outs"][0]["md5"]), sep="\n")
    if "codesign" in params():
        print(*register_codesign(stages["codesign_simulate"]["outs"][0]["md5"]), sep="\n")
    if store:
        store.mark_up_to_date(outputs)


if __name__ == "__main__":
    run_stage(main)
