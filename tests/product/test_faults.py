"""Kills, full disks and simultaneous writers. FAULT_STRIDE=1 tries every moment of the longer jobs too."""

import os
import shutil
import signal
from itertools import count
from pathlib import Path

import pytest
from product import jobs
from product.processes import start

import uarchlab
from uarchlab.localize.evaluation.accuracy import score_holdout
from uarchlab.support.digests import folder_digest
from uarchlab.traces.storage import write_dataset
from uarchlab.tracking.model_folder import read_model
from uarchlab.tracking.store import open_store

STRIDE = int(os.environ.get("FAULT_STRIDE", "17"))
NAME = "localizer-tiny"


def kills(original, job, *arguments, stride=1, **options):
    """Work in a copy of `original` in which `job` was killed; and again for later moments, until it finishes."""
    top = Path.cwd()
    for moment in count(stride // 2, stride):
        os.chdir(shutil.copytree(original, top / f"copy-{moment}"))
        status, errors = start(job, *arguments, kill_at=moment, **options)()
        if status == 0:
            assert moment >= stride
            return
        assert status == -signal.SIGKILL, errors
        yield


def hidden():
    return list(Path().rglob(".partial-*"))


@pytest.fixture(params=["dataset", "model"])
def output(request, dataset, dataset_folder, model_folder, tmp_path):
    """A job that replaces `out`, with the digests of the old and the new one."""
    if request.param == "dataset":
        job = write_dataset, dataset
        write_dataset(dataset.split("test"), Path("original/out"))
    else:
        job = jobs.copy_model, model_folder
        uarchlab.train(dataset_folder, "original/out", "prior")
    job[0](job[1], Path("expected"))
    return (*job, Path("out")), folder_digest(Path("original/out")), folder_digest(Path("expected"))


def test_a_kill_leaves_the_old_output_or_the_new(output, tmp_path):
    (job, *arguments), old, new = output
    seen = set()
    for _ in kills(tmp_path / "original", job, *arguments, stride=STRIDE // 4 + 1 if job is write_dataset else STRIDE):
        seen.add(folder_digest(Path("out")))
        job(*arguments)
        assert (folder_digest(Path("out")), hidden()) == (new, [])
    assert {old} <= seen <= {old, new}


@pytest.mark.parametrize("can_exchange", [True, False])
def test_no_moment_loses_the_old_output(tmp_path, can_exchange):
    """Where folders cannot be swapped in one step, it is the next writer that puts the old one back."""
    jobs.write_folder(Path("original/out"), "old")
    seen = set()
    for _ in kills(tmp_path / "original", jobs.write_folder, Path("out"), "new", can_exchange):
        if not can_exchange:
            with pytest.raises(TypeError):
                jobs.write_folder(Path("out"), None)
        seen.add(Path("out/a").read_text() + Path("out/b").read_text())
    assert seen == {"oldold", "newnew"}


def test_a_full_disk_keeps_the_old_output(output, monkeypatch):
    job, old, _ = output
    sizes = {path.stat().st_size for path in Path("expected").rglob("*") if path.is_file()}
    monkeypatch.chdir("original")
    for room in sorted({size - 1 for size in sizes} | {max(sizes) // 2}):
        status, errors = start(*job, room=room)()
        assert (status, errors) == (2, "error: out: File too large\n")
        assert (folder_digest(Path("out")), hidden()) == (old, [])


def test_two_writers_of_one_output_take_turns():
    writers = [start(jobs.write_often, Path("out"), text) for text in "xy"]
    assert [finish() for finish in writers] == [(0, "")] * 2
    assert (Path("out/a").read_text(), hidden()) == (Path("out/b").read_text(), [])


@pytest.fixture(scope="module")
def trial(model_folder, dataset):
    return model_folder, score_holdout(read_model(model_folder), dataset.split("test"))


def registry():
    """Stages, aliases and history as MLflow reads them after uarchlab has. Every version must load."""
    versions = uarchlab.list_models()
    for version in versions:
        uarchlab.load_model(f"models:/{version.name}/{version.version}")
    with open_store() as store:
        assert all(store.client.get_run(version.run_id).info.status == "FINISHED" for version in versions)
        entries = store.client.search_model_versions(order_by=["version_number"])
        models = store.client.search_registered_models()
        return [entry.current_stage for entry in entries], [(model.aliases, model.tags) for model in models]


def logged():
    with open_store() as store:
        experiments = [experiment.experiment_id for experiment in store.client.search_experiments()]
        runs, models = store.client.search_runs(experiments), store.client.search_logged_models(experiments)
        return [run.info.status for run in runs], [model.status for model in models]


def test_after_a_killed_registration_the_rerun_gives_the_same_registry(empty_store, trial):
    for _ in kills(empty_store, jobs.register, *trial, stride=STRIDE):
        registry()
        jobs.register(*trial)
        stages, [(aliases, _)] = registry()
        assert (stages, aliases) == (["Production"], {"production": 1})
        assert logged() == (["FINISHED"], ["READY"])


@pytest.mark.parametrize("job", [uarchlab.promote, uarchlab.rollback])
def test_a_promotion_or_rollback_happens_whole_or_not_at_all(empty_store, trial, job, tmp_path):
    os.chdir(shutil.copytree(empty_store, "original"))
    for score in (0.1, 0.2):
        jobs.register(trial[0], trial[1].model_copy(update={"score": score}))
    if job is uarchlab.rollback:
        uarchlab.promote()
    before = registry()
    seen = [registry() for _ in kills(tmp_path / "original", job, changes={"commit"}, stride=STRIDE // 8 + 1)]
    after = registry()
    assert after != before
    assert after in seen
    assert all(state in (before, after) for state in seen)


def test_a_new_store_outlives_a_kill_a_full_disk_and_two_pipelines_at_once(trial):
    assert start(jobs.register, *trial, kill_at=12)()[0] == -signal.SIGKILL
    assert hidden()
    status, errors = start(jobs.register, *trial, room=100_000)()
    assert (status, errors.count("\n"), Path("mlruns/mlflow.db").exists()) == (2, 1, False)
    assert "mlflow.db: cannot be used" in errors

    pipelines = [start(jobs.register, *trial, name) for name in ("tiny", "tiny", "other")]
    assert [finish()[0] for finish in pipelines] == [0] * 3
    assert (registry()[0], logged()[0], hidden()) == (["Production"] * 2, ["FINISHED"] * 2, [])


def test_a_full_disk_leaves_the_registry_as_it_was(empty_store, trial):
    os.chdir(shutil.copytree(empty_store, "project"))
    before = registry()
    status, errors = start(jobs.register, *trial, room=Path("mlruns/mlflow.db").stat().st_size // 2)()
    assert (status, errors.count("\n"), registry()) == (2, 1, before), errors
    jobs.register(*trial)
    assert logged() == (["FINISHED"], ["READY"])
