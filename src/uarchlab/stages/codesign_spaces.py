"""The studies of the architecture, compiler and joint spaces."""

from uarchlab.stages.codesign_common import STUDIES, TABLE
from uarchlab.stages.common import run_stage
from uarchlab.workflows.codesign_studies import study_spaces


def main() -> None:
    study_spaces(TABLE, STUDIES / "spaces")


if __name__ == "__main__":
    run_stage(main)
