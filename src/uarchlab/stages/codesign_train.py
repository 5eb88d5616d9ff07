"""Fit the predictors that are registered, and score them on validation architectures that no plan can pick."""

from uarchlab.stages.codesign_common import PREDICTORS, TABLE, codesign_section
from uarchlab.stages.common import run_stage
from uarchlab.workflows.codesign import TrainSettings, train_on_plan


def main() -> None:
    train_on_plan(TABLE, PREDICTORS, codesign_section("train", TrainSettings))


if __name__ == "__main__":
    run_stage(main)
