"""`mlflow models serve` on loopback answers as the commands do."""

import json
import shutil
import urllib.error
import urllib.request
from pathlib import Path

import mlflow
import pandas as pd
import pytest
from mlflow.exceptions import MlflowException
from product.processes import server
from samples import TESTING, TRAINING, save_run, save_tables

import uarchlab

DESIGNS = ["new-0_bug-free", "new-0_rob.slow.c", "new-1_fetch.slow.c"]


def post(address, body, kind="application/json"):
    request = urllib.request.Request(f"{address}/invocations", body, {"Content-Type": kind})
    with urllib.request.urlopen(request) as response:
        return json.load(response)["predictions"]


def as_json(table, **params):
    return json.dumps(
        {"dataframe_split": json.loads(table.to_json(orient="split", double_precision=15)), "params": params}
    ).encode()


@pytest.fixture
def serve(empty_store, monkeypatch):
    shutil.copytree(empty_store, ".", dirs_exist_ok=True)

    def serving(address):
        monkeypatch.setenv("MLFLOW_TRACKING_URI", "sqlite:///mlruns/mlflow.db")
        return server("mlflow", "models", "serve", "--model-uri", address, "--env-manager", "local", health="ping")

    return serving


def test_a_registered_localizer_is_served(serve, command, dataset):
    intended = pd.DataFrame({"architecture": TRAINING + TESTING, "rob": [32, 64, 96, 128, 192, 48, 160]})
    intended.to_csv(save_tables(dataset, Path("data")) / "architectures.csv")
    uarchlab.train("data", "model", register="tiny")
    run, model = dataset.only(DESIGNS), "models:/localizer-tiny@production"
    expected = command("locate", model, save_tables(run, Path("run")), "--json").lines
    assert [answer["design"] for answer in expected] == DESIGNS

    # As gem5 names the stats of two cores, which add up to the same counts.
    raw = run.counters.rename(columns=lambda name: name.replace("system.cpu.", "system.cpu0."))
    raw["system.cpu1.rename.ROBFullEvents"] = raw["system.cpu0.rename.ROBFullEvents"] // 2
    raw["system.cpu0.rename.ROBFullEvents"] -= raw["system.cpu1.rename.ROBFullEvents"]

    good, slow = (save_run(dataset, design, Path(design)) for design in DESIGNS[:2])
    Path("intended.yaml").write_text("rob: 48")
    pair = dataset.only(DESIGNS[:2]).counters
    declared = {
        ("--reference", good): pair.assign(reference=pair["design"].map({slow.name: good.name})),
        ("--architecture", "intended.yaml"): pair.assign(**{"architecture.rob": 48}),
    }
    with serve(model) as address:
        assert post(address, as_json(run.counters)) == expected
        for option, request in declared.items():
            assert (
                post(address, as_json(request))[1:]
                == command("locate", model, slow, *option, "--json").lines
                != expected[1:2]
            )
        assert post(address, raw.to_csv().encode(), "text/csv") == expected
        with pytest.raises(urllib.error.HTTPError) as refusal:
            post(address, as_json(run.counters.drop(columns="cycles")))
        assert refusal.value.code == 400
        assert "counters: has no column named cycles" in json.load(refusal.value)["message"]


def test_a_registered_predictor_is_served(serve, command, toy, tuned_runs, table):
    uarchlab.train_predictor(table, "model", "svm", register="toy")
    model = "models:/predictor-toy/Production"
    runs = tuned_runs.join(toy.architectures, on="architecture")
    runs["icache_misses"] = runs["icache_misses"].where(runs["setting"] == "O1")

    def expected(metric, *options):
        return command("codesign", "predict", table, "--model", model, "--metric", metric, "--json", *options).lines

    with serve(model) as address:
        assert post(address, runs.to_csv().encode(), "text/csv") == expected("cycles") != []
        served = post(address, as_json(runs, metric="ed", include_tuned=True))
    pd.testing.assert_frame_equal(pd.DataFrame(served), pd.DataFrame(expected("ed", "--all")))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows.to_numpy(), "expected a table"),
        (lambda rows: rows.drop(columns="design"), "no column named design"),
        (lambda rows: rows.assign(design=7), "send it as text"),
        (lambda rows: rows.assign(reference=rows["workload"]), "disagree in reference"),
        (lambda rows: rows.assign(cycles=[*rows["cycles"][1:], "many"]), "many"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(model_folder, dataset, change, message):
    with pytest.raises(MlflowException, match=message):
        mlflow.pyfunc.load_model(model_folder).predict(change(dataset.only(DESIGNS).counters))
