"""The co-design paper's studies. `table` is the folder that `make_ground_truth` wrote."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from uarchlab.codesign.metrics import METRICS
from uarchlab.codesign.studies.accuracy import AccuracySettings, accuracy_studies
from uarchlab.codesign.studies.flags import important_flags
from uarchlab.codesign.studies.ground_truth import ORIGIN, GroundTruth
from uarchlab.codesign.studies.searching import SearchSettings, search_cost, whole_space
from uarchlab.codesign.studies.spaces import architecture_space, compiler_space, joint_space, portability
from uarchlab.codesign.studies.study import StudyResult
from uarchlab.reports.codesign.study_files import write_studies


def study_spaces(table: Path, output: Path) -> None:
    """What the architecture and the compiler can each gain, and both together."""
    truth = GroundTruth.read(table)
    studies = [architecture_space, compiler_space, important_flags, joint_space, portability]
    write_studies((study(truth) for study in studies), output, ORIGIN)


def study_accuracy(table: Path, output: Path, settings: AccuracySettings) -> None:
    """The predictors side by side."""
    samples = GroundTruth.read(table).samples(settings.seeds)
    write_studies(accuracy_studies(samples, METRICS, settings), output, ORIGIN)


def study_search(table: Path, accuracy: Path, output: Path, settings: SearchSettings) -> None:
    """What a good design costs to find. `accuracy` is the output of `study_accuracy`."""
    truth, choices = GroundTruth.read(table), pd.read_csv(accuracy / "best_design/table.csv")
    studies: list[Callable[..., StudyResult]] = [search_cost, partial(whole_space, settings=settings)]
    write_studies((study(truth, choices) for study in studies), output, ORIGIN)
