"""What a release stored opens whole, and gives that release's answers. make.py made the archive."""

import json
import shutil
import tarfile
from pathlib import Path

import mlflow
import pandas as pd
import pytest

import uarchlab
from uarchlab.traces.storage import read_dataset
from uarchlab.tracking.store import open_store


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    with tarfile.open(Path(__file__).with_name("555596e.tar.xz")) as archive:
        archive.extractall(folder := tmp_path_factory.mktemp("stored"), filter="data")
    return folder


@pytest.fixture(autouse=True)
def project(unpacked, own_folder):
    shutil.copytree(unpacked, ".", dirs_exist_ok=True)


def answers(start):
    stored = json.loads(Path("answers.json").read_bytes())
    found = {line: list(map(json.loads, text.splitlines())) for line, text in stored.items() if line.startswith(start)}
    assert found
    return found.items()


@pytest.mark.parametrize("name", ["gem5", "pipeline", "champsim"])
def test_a_dataset_keeps_every_table(name):
    dataset = read_dataset(Path("datasets", name))
    for file in Path("datasets", name).glob("*.parquet"):
        stored = pd.read_parquet(file)
        pd.testing.assert_frame_equal(getattr(dataset, file.stem)[stored.columns], stored, check_dtype=False)


@pytest.mark.parametrize("model", ["/cbc ", "/cbc-cnn", "/p2bc", "/ensemble", "/prior", "/stalls", "/champsim", ":/"])
def test_a_localizer_gives_the_same_rankings(command, model):
    for line, expected in answers(f"locate models{model}"):
        finished = command(*line.split(), "--json")
        assert finished.status == 0, finished.err
        for now, then in zip(finished.lines, expected, strict=True):
            # Only `stalls` had an alarm; the other methods called nearly every design `bug`.
            verdict = (
                then["verdict"] if "stalls" in line or "champsim" in line or "--reference" in line else "unfamiliar"
            )
            assert (now["design"], now["verdict"]) == (then["design"], verdict), line
            assert [entry["unit"] for entry in now["ranking"]] == [entry["unit"] for entry in then["ranking"]], line
            scores = [entry["score"] for entry in then["ranking"]]
            assert [entry["score"] for entry in now["ranking"]] == pytest.approx(scores, abs=1e-5), line


def test_a_predictor_gives_the_same_predictions(command):
    for line, expected in answers("codesign predict"):
        now, then = pd.DataFrame(command(*line.split(), "--json").lines), pd.DataFrame(expected)
        pd.testing.assert_frame_equal(now[then.columns], then, rtol=1e-6, atol=0, obj=line)


def test_mlflow_still_finds_the_loaders_that_models_name():
    assert mlflow.pyfunc.load_model("models/cbc").get_raw_model().card.method == "cbc"
    assert mlflow.pyfunc.load_model("models/gp").get_raw_model().method == "gp"


def test_the_registry_keeps_its_versions_runs_and_history(command):
    ((_, [versions]),) = answers("models list")
    for now, then in zip(command("models", "list", "--json").lines[0], versions, strict=True):
        assert then.items() <= now.items()

    client = mlflow.MlflowClient(f"sqlite:///{Path.cwd()}/mlruns/mlflow.db")
    run = client.get_run(versions[0]["run_id"])
    assert (run.data.params["trees"], run.data.metrics["over_1pct/top1"]) == ("5", 1)
    assert "evaluation/top_k.png" in [entry.path for entry in client.list_artifacts(run.info.run_id, "evaluation")]
    assert run.info.artifact_uri.startswith(Path.cwd().as_uri())

    assert uarchlab.rollback("tiny").version == 1
    assert uarchlab.load_model("models:/localizer-tiny@production").card.method == "cbc"
    assert uarchlab.train("datasets/gem5", "new", "random", register="tiny").version.version == 4


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(("way", "number"), [("alias", 1), ("alias", 3), ("stage", 3)])
def test_a_promotion_that_the_release_ignored_takes_effect(way, number):
    with open_store() as store:
        if way == "alias":
            store.client.set_registered_model_alias("localizer-tiny", "production", str(number))
        else:
            store.client.transition_model_version_stage("localizer-tiny", str(number), "Production", True)
    for ending in ("/Production", "@production"):
        assert uarchlab.load_model(f"models:/localizer-tiny{ending}").card.method == {1: "cbc", 3: "p2bc"}[number]
    assert uarchlab.rollback("tiny").version == 2
