"""Tune the compiler for the built-in programs, on every design of the embedded core."""

from pathlib import Path

from uarchlab.codesign.tuning.ground_truth import GroundTruthSettings, make_ground_truth
from uarchlab.stages.common import params, run_stage


def main() -> None:
    study = GroundTruthSettings.parse(params()["codesign"]["simulate"], "params.yaml: codesign.simulate")
    make_ground_truth(study, Path("data/codesign/builtin"))


if __name__ == "__main__":
    run_stage(main)
