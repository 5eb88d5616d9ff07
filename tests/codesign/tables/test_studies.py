"""The stages, on a made-up ground truth whose best design and setting are known."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from logged import artifacts, logged_runs

from uarchlab.codesign.studies.accuracy import AccuracySettings, accuracy_studies
from uarchlab.codesign.studies.flags import important_flags
from uarchlab.codesign.studies.ground_truth import GroundTruth
from uarchlab.codesign.studies.searching import SearchSettings, search_cost, whole_space
from uarchlab.codesign.studies.spaces import architecture_space, compiler_space, joint_space, portability
from uarchlab.codesign.studies.study import SEARCH, slug
from uarchlab.reports.codesign.study_files import write_studies
from uarchlab.tracking.runs import register_runs
from uarchlab.workflows.codesign import TrainSettings, train_on_plan
from uarchlab.workflows.codesign_records import predictor_experiment, predictor_records, study_records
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
    studies = list(accuracy_studies(truth.samples(1), ["edd"], AccuracySettings(tuned=8, sizes=[4])))
    assert studies[0].figures["edd/svm_k_means_picks/simulations"] == 30 + 8 * 20
    choices = studies[-1].table
    table = whole_space(truth, choices, SearchSettings(share=1, seeds=1)).table.query("metric == 'edd'")
    assert 0 <= table[table["approach"] == SEARCH]["regret"].item() < table[table["approach"] != SEARCH]["regret"].min()
    assert search_cost(truth, choices).figures["edd/completion_half_the_runs/saving"] == pytest.approx(
        31 / 2 * 21 / 95, rel=0.05
    )


def test_register_logs_each_predictor_study_and_method_once(toy, truth, empty_store):
    shutil.copytree(empty_store, ".", dirs_exist_ok=True)
    RUN_TABLE.parent.mkdir(parents=True)
    toy.save(RUN_TABLE, toy.runs.drop(columns="energy"))
    train_on_plan(RUN_TABLE, PREDICTORS, TrainSettings(methods=["constant", "gp"], tuned=12, seed=0))
    write_studies([important_flags(truth)], STUDIES / "spaces", "made up")
    methods = next(accuracy_studies(truth.samples(1), ["edd"], AccuracySettings(tuned=8, sizes=[])))
    write_studies([methods], STUDIES / "accuracy", "made up")

    for _ in range(2):
        records = [*study_records(STUDIES), *predictor_records(PREDICTORS)]
        versions = register_runs(predictor_experiment("builtin", RUN_TABLE, "digest"), records)
        assert [(version.method, version.stage) for version in versions] == [
            ("constant", "Staging"),
            ("gp", "Production"),
        ]
    logged = logged_runs("predictor-builtin")
    runs = {run.info.run_name: run for run in logged}
    assert len(logged) == len(runs) == 4 + len(methods.table)
    for row in methods.table.itertuples():
        metrics = runs[f"method-{slug(row.approach)}"].data.metrics
        assert (metrics["1_error"], metrics["3_top3"]) == pytest.approx((row.rmae, row.top3), rel=1e-5)
    study = runs["study-important_flags"]
    assert artifacts(study) == {"metrics.json", "plot.png", "table.csv"}
    assert study.data.metrics == json.loads((STUDIES / "spaces/important_flags/metrics.json").read_text())
