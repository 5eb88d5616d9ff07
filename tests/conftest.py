import json
import os
import sys
from dataclasses import dataclass

import pytest
from hypothesis import settings
from samples import make_dataset, save_tables
from toy_simulator import table, toy, tuned_runs  # noqa: F401 (fixtures)

import uarchlab
import uarchlab.tracking.mlflow_api  # turns MLflow's telemetry off before a test imports it
from uarchlab.cli.main import main
from uarchlab.support.start_up import collect_less_often
from uarchlab.tracking.store import open_store

collect_less_often()
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each of a hundred processes compiles our sources again

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

# The files that compile a kernel or the C library come first, one to each worker, so that nothing is compiled twice.
# The longest follow, so that neither worker is left with one at the end.
FIRST = [
    "core/test_bugs",
    "inorder/test_embedded_core",
    "pipeline/",
    "product/",
    "scale/",
    "test_programs",
    "localize/",
]


def pytest_configure(config):
    config.option.loadscopereorder = False  # xdist would start with the files that have the most tests


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: next((rank for rank, part in enumerate(FIRST) if part in item.nodeid), len(FIRST)))


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """No test can reach the project's registry, or a server that the environment names."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("MLFLOW_TRACKING_URI", raising=False)
    monkeypatch.delenv("MLFLOW_REGISTRY_URI", raising=False)
    monkeypatch.delenv("UARCHLAB_SCHEDULER", raising=False)


@pytest.fixture(scope="session")
def dataset():
    return make_dataset()


@pytest.fixture(scope="session")
def dataset_folder(dataset, tmp_path_factory):
    return save_tables(dataset, tmp_path_factory.mktemp("data") / "tiny")


@pytest.fixture(scope="session")
def model_folder(dataset_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / "cbc"
    uarchlab.train(dataset_folder, folder, "cbc", settings={"trees": 20})
    return folder


@pytest.fixture(scope="session")
def empty_store(tmp_path_factory):
    """A folder with a new `mlruns/`, to copy: MLflow takes seconds to make one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("store"))
        patch.delenv("MLFLOW_TRACKING_URI", raising=False)
        with open_store(create=True):
            return folder


@dataclass
class Finished:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def command(capsys, monkeypatch):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["uarchlab", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as ending:
            main()
        return Finished(ending.value.code, *capsys.readouterr())

    return run
