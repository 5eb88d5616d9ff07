"""Which work leaves a run, and where."""

import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from logged import artifacts, logged_runs
from samples import ROOT, save_run

import uarchlab

WITHOUT_A_PROJECT = """
import sys, uarchlab
uarchlab.train(sys.argv[1], "model", "prior")
uarchlab.evaluate("model", sys.argv[1])
uarchlab.train_predictor(sys.argv[2], "predictor", "constant")
sys.exit("mlflow" in sys.modules)
"""


@pytest.fixture
def project(empty_store):
    shutil.copytree(empty_store, ".", dirs_exist_ok=True)


def test_without_a_project_nothing_is_logged_and_mlflow_is_not_imported(dataset_folder, table):
    subprocess.run([sys.executable, "-c", WITHOUT_A_PROJECT, dataset_folder, table], check=True)
    assert sorted(path.name for path in Path().iterdir()) == ["model", "predictor"]


def test_in_a_project_each_command_logs_a_run_and_registers_nothing(project, dataset_folder, table):
    uarchlab.train(dataset_folder, "model", "cbc", settings={"trees": 5})
    evaluation = uarchlab.evaluate("model", dataset_folder)
    uarchlab.train_predictor(table, "predictor", "constant")

    evaluated, trained = logged_runs("localizer-tiny")
    assert (trained.info.run_name, trained.data.params["trees"]) == ("train-cbc", "5")
    assert trained.info.end_time - trained.info.start_time >= 1000 * trained.data.metrics["training_seconds"] > 0
    assert evaluated.data.metrics["1_top1"] == evaluation.overall["accuracy"].iloc[0]
    assert "evaluation/top_k.png" in artifacts(evaluated, "evaluation")
    assert [run.data.params["method"] for run in logged_runs("predictor-tuned")] == ["constant"]
    assert uarchlab.list_models() == []


def test_an_answer_is_logged_only_if_asked(project, command, model_folder, dataset):
    slow = save_run(dataset, "new-0_rob.slow.c", Path("slow"))
    for options in ([], ["--log", "--html", "answer.html"]):
        assert command("locate", model_folder, slow, *options).status == 0
    (run,) = logged_runs("answers")
    assert (run.data.metrics["1_bugs"], run.data.params["model"]) == (1, str(model_folder))
    assert "`rob` 1" in run.data.tags["mlflow.note.content"]
    assert artifacts(run) | artifacts(run, "page") == {"answers.json", "page", "page/answer.html"}


def test_a_server_that_is_down_fails_only_the_logging_that_was_asked_for(command, table, monkeypatch):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{unheard.getsockname()[1]}")
        monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
        train = ["codesign", "train", table, "-o", "predictor", "--method", "constant"]
        plain, registered = command(*train), command(*train, "--register", "toy")
    assert (plain.status, registered.status) == (0, 2)
    assert "the run was not logged" in plain.err


def test_mlflow_is_imported_only_where_its_telemetry_is_off():
    sources = {path.name: path.read_text() for path in (ROOT / "src").rglob("*.py")}
    importers = {name for name, text in sources.items() if "from mlflow" in text or "import mlflow\n" in text}
    assert importers == {"mlflow_api.py", "local_store.py"}
    for name, first in [("mlflow_api.py", "MLFLOW_DISABLE_TELEMETRY"), ("local_store.py", "import mlflow_api")]:
        assert sources[name].index(first) < sources[name].index("from mlflow")
