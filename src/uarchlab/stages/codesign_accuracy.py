"""The studies that compare the predictors."""

from uarchlab.codesign.studies.accuracy import AccuracySettings
from uarchlab.stages.codesign_common import STUDIES, TABLE, codesign_section
from uarchlab.stages.common import run_stage
from uarchlab.workflows.codesign_studies import study_accuracy


def main() -> None:
    study_accuracy(TABLE, STUDIES / "accuracy", codesign_section("accuracy", AccuracySettings))


if __name__ == "__main__":
    run_stage(main)
