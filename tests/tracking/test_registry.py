import shutil
from dataclasses import asdict
from pathlib import Path

import mlflow
import pytest
from logged import logged_runs
from samples import make_dataset, save_tables

import uarchlab
from uarchlab.support.errors import CheckError, InputError
from uarchlab.traces.dataset import Dataset
from uarchlab.tracking.local_store import LocalStore
from uarchlab.tracking.store import open_store

NAME = "localizer-tiny"


def register(data, method="cbc", **options):
    settings = {"trees": 10} if method == "cbc" else {}
    return uarchlab.train(data, "model", method, settings=settings, register="tiny", **options).version


@pytest.fixture(scope="module")
def first_project(dataset_folder, empty_store, tmp_path_factory):
    folder = shutil.copytree(empty_store, tmp_path_factory.mktemp("first") / "my project")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.delenv("MLFLOW_TRACKING_URI", raising=False)
        register(dataset_folder)
        register(dataset_folder, "prior")
    return folder.rename(folder.with_name("gone"))


@pytest.fixture(autouse=True)
def moved_project(first_project, own_folder, monkeypatch):
    """Each test has a copy of a project that is no longer where it was made."""
    monkeypatch.chdir(shutil.copytree(first_project, "moved project"))


def stages():
    return [version.stage for version in uarchlab.list_models()]


def served(address):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MLFLOW_TRACKING_URI", LocalStore.find().uri)
        return mlflow.pyfunc.load_model(address)


def production_method():
    """Asked in each way there is, which must agree."""
    addresses = [f"models:/{NAME}@production", f"models:/{NAME}/Production"]
    methods = {uarchlab.load_model(address).card.method for address in addresses}
    methods |= {served(address).get_raw_model().card.method for address in addresses}
    (method,) = methods
    return method


def test_the_first_version_fills_production_and_an_unchanged_one_adds_nothing(dataset_folder, first_project):
    assert production_method() == "cbc"
    assert register(dataset_folder).version == 1
    assert stages() == ["Production", "Staging"]
    assert len(logged_runs(NAME)) == 2
    register(dataset_folder, seed=1)
    assert not first_project.with_name("my project").exists()


def test_designs_with_references_are_registered_from_inside_a_users_own_run(dataset):
    designs = dataset.designs.assign(reference=dataset.designs["architecture"] + "_bug-free")
    names = {name: name.replace("bug-free", "sound") for name in designs["design"]}  # last in the order of names
    referred = Dataset.build(dataset.counters.replace({"design": names}), designs.replace(names))
    folder = save_tables(referred, Path("referred"))
    with open_store() as store:
        uri = store.uri
    mlflow.set_tracking_uri(uri)
    try:
        with mlflow.start_run() as own:
            assert uarchlab.train(folder, "model", register="referred").version.stage == "Production"
            assert mlflow.active_run() is own
    finally:
        mlflow.set_tracking_uri(None)


def test_a_worse_version_needs_force_and_rollback_undoes_it(command):
    refused = command("models", "promote")
    assert (refused.status, stages()) == (1, ["Production", "Staging"])
    assert "version 2 (prior) is worse than version 1 (cbc)" in refused.err

    assert command("models", "promote", "tiny", 2, "--force", "--json").lines[0]["stage"] == "Production"
    assert (stages(), production_method()) == (["Archived", "Production"], "prior")
    assert command("models", "rollback").status == 0
    assert (stages(), production_method()) == (["Production", "Staging"], "cbc")
    assert "no promotion to undo" in command("models", "rollback").err
    assert "Production" in command("models", "list").out


def test_an_equal_version_is_promoted_and_rollbacks_go_back_in_order(dataset_folder):
    for seed in (1, 2):
        assert register(dataset_folder, seed=seed).stage == "Staging"
        uarchlab.promote()
    assert stages() == ["Archived", "Staging", "Archived", "Production"]
    uarchlab.promote(version=3)
    assert [uarchlab.rollback().version for _ in range(3)] == [4, 3, 1]


def test_scores_from_different_validation_designs_are_not_compared():
    register(save_tables(make_dataset(seed=1), Path("other")))
    with pytest.raises(CheckError, match="not validated on the same designs"):
        uarchlab.promote()


def test_a_run_holds_what_is_needed_to_compare_and_reuse_it(dataset):
    with open_store() as store:
        version = store.client.get_model_version(NAME, "1")
        run = store.client.get_run(version.run_id)
        curve = store.client.get_metric_history(run.info.run_id, "top_k/over_1pct")
        artifacts = {entry.path for entry in store.client.list_artifacts(run.info.run_id, "evaluation")}
    assert {"method": "cbc", "trees": "10", "alpha": "0.7"}.items() <= run.data.params.items()
    assert sorted(point.step for point in curve) == [1, 2, 3, 4, 5]
    assert run.data.metrics["over_1pct/top1"] == 1
    assert sorted(run.data.metrics)[:4] == ["0_validation_score", "1_top1", "2_top3", "3_cases"]
    assert run.info.end_time - run.info.start_time >= 1000 * run.data.metrics["training_seconds"] > 0
    assert "fitted on 28 designs" in version.description
    assert run.inputs.dataset_inputs[0].dataset.digest == dataset.digest()
    assert {"evaluation/top_k.png", "evaluation/confusion.png", "evaluation/cases.csv"} <= artifacts

    design = dataset.only(["new-0_rob.slow.c"])
    (answer,) = uarchlab.load_model(f"models:/{NAME}/1").locate(design)
    assert served(f"models:/{NAME}/1").predict(design.counters).to_dict("records") == [asdict(answer)]


@pytest.mark.parametrize("address", [f"{NAME}/9", f"{NAME}/Archived", f"{NAME}@best", "nobody/Production", ""])
def test_an_address_with_no_model_is_a_clear_error(address):
    with pytest.raises(InputError):
        uarchlab.load_model(f"models:/{address}")
