"""The studies of what a good design costs to find."""

from uarchlab.codesign.studies.searching import SearchSettings
from uarchlab.stages.codesign_common import STUDIES, TABLE, codesign_section
from uarchlab.stages.common import run_stage
from uarchlab.workflows.codesign_studies import study_search


def main() -> None:
    study_search(TABLE, STUDIES / "accuracy", STUDIES / "search", codesign_section("search", SearchSettings))


if __name__ == "__main__":
    run_stage(main)
