"""Against one real server: `uarchlab ui`, on loopback."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import mlflow
import pytest
from product.processes import server

import uarchlab
from uarchlab.support.errors import InputError
from uarchlab.tracking.local_store import LocalStore
from uarchlab.tracking.packaging import write_pyfunc
from uarchlab.tracking.record import Experiment, Record
from uarchlab.tracking.runs import register_runs
from uarchlab.workflows.load import read_address

pytestmark = pytest.mark.filterwarnings("ignore::FutureWarning")


@pytest.fixture(scope="module")
def running(empty_store, tmp_path_factory):
    folder = shutil.copytree(empty_store, tmp_path_factory.mktemp("server") / "project")
    with server("uarchlab", "ui", health="health", cwd=folder) as address:
        yield SimpleNamespace(address=address, store=LocalStore(folder / "mlruns"))


@pytest.fixture
def client(running, monkeypatch):
    """With the store locked, `uarchlab ui` cannot follow a change, so it is a server like any other."""
    monkeypatch.setenv("MLFLOW_TRACKING_URI", running.address)
    with running.store.opened():
        yield mlflow.MlflowClient(running.address, running.address)


class Toy:
    """A registered model whose version N holds the number N, with a lower score than the one before."""

    def __init__(self, client, name):
        self.client, self.name = client, f"localizer-{name}"

    def register(self, *numbers):
        register_runs(Experiment(self.name, "Toys."), [toy_record(number) for number in numbers])

    def set_alias(self, number, alias="production"):
        self.client.set_registered_model_alias(self.name, alias, str(number))

    def set_stage(self, number, stage="Production", archive=False):
        self.client.transition_model_version_stage(self.name, str(number), stage, archive)

    def at(self, ending):
        return read_address(f"models:/{self.name}{ending}", lambda folder: int((folder / "data/toy/n").read_text()))

    def production(self):
        """Asked in each way there is, which must agree."""
        found = [self.at("/Production"), self.at("@production")]
        found += [v.version for v in uarchlab.list_models() if (v.name, v.stage) == (self.name, "Production")]
        found += [int(entry.version) for entry in self.client.get_latest_versions(self.name, ["Production"])]
        found += [int(self.client.get_model_version_by_alias(self.name, "production").version)]
        assert found == found[:1] * 5
        return found[0]

    def roll_back(self):
        return uarchlab.rollback(self.name).version


def toy_record(number):
    def save(folder):
        folder.mkdir(parents=True)
        (folder / "n").write_text(str(number))

    write_pyfunc(folder := Path(f"toy-{number}"), Path("data/toy"), save, "toy", {})
    return Record("toy", "A toy.", 0, model=folder, validation=SimpleNamespace(score=1 / number, digest="cases"))


@pytest.fixture
def toy(client, request):
    model = Toy(client, re.sub(r"\W", "", request.node.name)[-40:])
    client.create_experiment(model.name, f"mlflow-artifacts:/{model.name}")  # the server keeps the files
    model.register(1, 2, 3)
    yield model
    client.delete_registered_model(model.name)


@pytest.mark.parametrize("way", ["alias", "stage", "stage, archiving", "both"])
def test_a_promotion_made_in_mlflow_takes_effect_lasts_and_can_be_undone(toy, way):
    if way in ("alias", "both"):
        toy.set_alias(2)
    if way != "alias":
        toy.set_stage(2, archive="archiving" in way)
    toy.register(1, 2, 3)
    assert toy.production() == 2
    assert (toy.roll_back(), toy.production()) == (1, 1)


@pytest.mark.parametrize("archive", [False, True])
def test_rollback_undoes_two_stage_changes_in_the_order_they_were_made(toy, archive):
    toy.set_stage(3, archive=archive)
    toy.set_stage(2, archive=archive)
    assert [toy.at("@production"), toy.roll_back(), toy.roll_back()] == [2, 3, 1]


@pytest.mark.parametrize("way", ["alias", "stage", "deletion"])
def test_a_version_taken_out_of_production_stays_out(toy, way):
    if way == "stage":
        toy.set_stage(1, "Staging")
    elif way == "deletion":
        toy.client.delete_model_version(toy.name, "1")
    else:
        toy.client.delete_registered_model_alias(toy.name, "production")
    toy.register(1, 2, 3)
    with pytest.raises(InputError, match="no version has this address"):
        toy.at("@production")
    if way != "deletion":
        assert (toy.roll_back(), toy.production()) == (1, 1)


def test_a_moved_staging_alias_holds_until_a_newer_version_comes(toy):
    toy.set_alias(2, "staging")
    toy.register(1, 2, 3)
    assert (toy.at("@staging"), toy.at("/Staging")) == (2, 2)
    toy.register(4)
    assert toy.at("@staging") == 4


@pytest.mark.parametrize(("deleted", "restored"), [(2, 1), (3, 2)])
def test_rollback_passes_over_a_deleted_version(toy, deleted, restored):
    for number in (2, 3):
        uarchlab.promote(toy.name, number, force=True)
    toy.client.delete_model_version(toy.name, str(deleted))
    assert (toy.roll_back(), toy.production()) == (restored, restored)


def test_a_model_of_another_program_is_left_alone(client):
    client.create_registered_model("predictor-theirs")
    client.create_model_version("predictor-theirs", "s3://theirs/model")
    client.set_registered_model_alias("predictor-theirs", "production", "1")
    uarchlab.list_models()
    assert client.get_model_version("predictor-theirs", "1").current_stage == "None"


def test_the_ui_follows_each_change_by_itself(running, monkeypatch):
    """Without it, nothing would say that the stage was changed after the alias."""
    monkeypatch.setenv("MLFLOW_TRACKING_URI", running.address)
    toy = Toy(mlflow.MlflowClient(running.address, running.address), "watched")
    with running.store.opened():
        toy.register(1, 2, 3)
        toy.set_alias(2)
    for _ in range(600):
        if toy.client.get_model_version(toy.name, "2").current_stage == "Production":
            break
        time.sleep(0.1)
    with running.store.opened():
        toy.set_stage(3)
        assert [toy.production(), toy.roll_back()] == [3, 2]


@pytest.mark.parametrize("tracking", ["unset", "mlruns"])
def test_the_registry_may_be_named_apart(client, running, empty_store, monkeypatch, tracking):
    registry = running.address
    if tracking == "mlruns":
        registry = f"sqlite:///{shutil.copy(empty_store / 'mlruns/mlflow.db', Path.cwd() / 'registry.db')}"
    monkeypatch.delenv("MLFLOW_TRACKING_URI")
    shutil.copytree(empty_store, ".", dirs_exist_ok=True)
    monkeypatch.setenv("MLFLOW_REGISTRY_URI", registry)
    toy = Toy(mlflow.MlflowClient(running.address, registry), "apart")
    toy.register(1, 2)
    uarchlab.promote(toy.name, force=True)
    assert [toy.production(), toy.roll_back(), toy.production()] == [2, 1, 1]


def test_the_callers_run_is_left_alone(client, dataset_folder, monkeypatch):
    own = client.create_run("0").info.run_id
    monkeypatch.setenv("MLFLOW_RUN_ID", own)
    trained = uarchlab.train(dataset_folder, "model", "prior", register="inside")
    run = client.get_run(own)
    assert (run.info.status, run.data.params, os.environ["MLFLOW_RUN_ID"]) == ("RUNNING", {}, own)
    assert trained.version.run_id != own
    assert not Path("mlruns").exists()


def test_two_trainings_into_one_folder_each_register_their_own_model(running, dataset_folder, monkeypatch, tmp_path):
    """The first has written its model, and waits for the store, while the second replaces that model."""
    output = tmp_path / "model"
    arguments = ["train", dataset_folder, "-o", output, "--method", "prior", "--register", "race"]
    with running.store.opened():
        first = subprocess.Popen([sys.executable, "-m", "uarchlab", *arguments], cwd=running.store.folder.parent)
        while first.poll() is None and not output.exists():
            time.sleep(0.1)
        monkeypatch.setenv("MLFLOW_TRACKING_URI", running.address)
        uarchlab.train(dataset_folder, output, "random", register="race")
    assert first.wait() == 0
    versions = [version for version in uarchlab.list_models() if version.name == "localizer-race"]
    assert [(version.method, version.stage) for version in versions] == [("random", "Production"), ("prior", "Staging")]
    for version in versions:
        assert uarchlab.load_model(f"models:/localizer-race/{version.version}").card.method == version.method
