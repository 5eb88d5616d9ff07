"""The stages, on a made-up ground truth whose best design and setting are known."""

import json

import mlflow
import numpy as np
import pandas as pd
import pytest

from uarchlab.codesign.studies.accuracy import AccuracySettings, accuracy_studies
from uarchlab.codesign.studies.flags import important_flags
from uarchlab.codesign.studies.ground_truth import GroundTruth
from uarchlab.codesign.studies.searching import SearchSettings, search_cost, whole_space
from uarchlab.codesign.studies.spaces import architecture_space, compiler_space, joint_space, portability
from uarchlab.codesign.studies.study import SEARCH
from uarchlab.reports.codesign.study_files import write_studies
from uarchlab.tracking.runs import TrackedDataset
from uarchlab.tracking.store import open_store
from uarchlab.workflows.codesign import TrainSettings, train_on_plan
from uarchlab.workflows.register import register_codesign
from uarchlab.workflows.stages import PREDICTORS, RUN_TABLE, STUDIES
from uarchsim.inorder import space, timing
from uarchsim.inorder.profile import Profile
from uarchsim.tracing.trace import Kind

RANDOM_SETTINGS = [f"s{number:02}" for number in range(20)]


def profile(scale):
    misses = np.array([scale * 4000 // shape.kib for shape in space.CACHES])
    pipeline = np.full(timing.HIT_CYCLES.max(), scale * 20_000)
    mispredicts = np.array([scale * 12_800 // shape.entries for shape in space.BTBS])
    return Profile(np.full(len(Kind), scale * 1000), scale * 9000, pipeline, misses, misses, 0 * misses, mispredicts)


@pytest.fixture(scope="module")
def truth():
    """Every other random setting has `unroll` on, and does half the work of O1."""
    slow, fast = profile(2), profile(1)
    binaries = {"O1": slow} | {name: slow if number % 2 else fast for number, name in enumerate(RANDOM_SETTINGS)}
    flags = {"unroll": [None, *["on", "off"] * 10], "align": [None, *["on", "on", "off", "off"] * 5]}
    settings = {"program": "p", "setting": [*binaries], "flags": "", "status": "kept", "binary": [*binaries], **flags}
    sample = np.random.default_rng(0).choice(space.DESIGNS, 30, replace=False)
    return GroundTruth({"p": binaries}, pd.DataFrame(settings), sample)


def test_the_studies_of_the_spaces_find_what_was_put_in(truth):
    compiler, architecture, joint = (
        study(truth).figures for study in (compiler_space, architecture_space, joint_space)
    )
    assert compiler["cycles/best"] == pytest.approx(0.5, rel=0.01)
    assert compiler["edd/best"] == pytest.approx(0.125, rel=0.03)
    assert joint["cycles/best"] == pytest.approx(architecture["cycles/best"] / 2, rel=0.01)
    assert portability(truth).table["distance"].abs().max() < 1e-9
    assert important_flags(truth).table[["flag", "value"]].to_numpy().tolist() == [["unroll", "on"]]


def test_the_search_beats_the_sample_and_iterative_search_costs_more(truth):
    for metric, values in truth.tuned_everywhere.items():
        assert np.sort(values[truth.designs]) == pytest.approx(np.sort(truth.sample[0].best(metric)))
    studies = accuracy_studies(truth.samples(1), ["edd"], AccuracySettings(tuned=8, sizes=[4]))
    assert studies[0].figures["edd/svm_k_means_picks/simulations"] == 30 + 8 * 20
    choices = studies[-1].table
    table = whole_space(truth, choices, SearchSettings(share=1, seeds=1)).table.query("metric == 'edd'")
    assert 0 <= table[table["approach"] == SEARCH]["regret"].item() < table[table["approach"] != SEARCH]["regret"].min()
    assert search_cost(truth, choices).figures["edd/completion_half_the_runs/saving"] == pytest.approx(
        31 / 2 * 21 / 95, rel=0.05
    )


def test_register_logs_each_predictor_and_study_once(toy, truth):
    RUN_TABLE.parent.mkdir(parents=True)
    toy.save(RUN_TABLE, toy.runs.drop(columns="energy"))
    train_on_plan(RUN_TABLE, PREDICTORS, TrainSettings(methods=["constant", "gp"], tuned=12, seed=0))
    write_studies([important_flags(truth)], STUDIES / "spaces", "made up")

    for _ in range(2):
        versions = register_codesign(TrackedDataset("builtin", RUN_TABLE, "digest"), PREDICTORS, STUDIES)
        assert [(version.method, version.stage) for version in versions] == [
            ("constant", "Staging"),
            ("gp", "Production"),
        ]
    with open_store() as store:
        runs = {run.info.run_name: run for run in mlflow.search_runs(search_all_experiments=True, output_format="list")}
        study = runs["study-important_flags"]
        files = {file.path for file in store.client.list_artifacts(study.info.run_id)}
        assert len(mlflow.search_runs(search_all_experiments=True)) == 3
    assert files == {"metrics.json", "plot.png", "table.csv"}
    assert study.data.metrics == json.loads((STUDIES / "spaces/important_flags/metrics.json").read_text())
