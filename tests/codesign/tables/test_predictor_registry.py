import shutil
from pathlib import Path

import mlflow
import pandas as pd
import pytest
from logged import logged_runs

import uarchlab
from uarchlab.codesign.predictors.model import set_aside
from uarchlab.support.errors import InputError

PRODUCTION = "models:/predictor-toy/Production"


@pytest.fixture
def cycles_table(toy, tuned_runs):
    return toy.save(Path("table"), tuned_runs.drop(columns="energy"))


@pytest.mark.parametrize("method", ["gp", "svm", "ann", "constant"])
def test_a_stored_predictor_answers_as_a_fresh_one_from_o1_runs_alone(toy, cycles_table, method):
    uarchlab.train_predictor(cycles_table, "model", method)
    assert {path.suffix for path in Path("model").rglob("*")} <= {"", ".json", ".yaml", ".txt"}
    fresh = pd.DataFrame(uarchlab.predict_tuned(cycles_table, "cycles", method)).query("architecture == '007'")
    alone = toy.runs.query("setting == 'O1' and architecture == '007'")
    stored = uarchlab.load_predictor("model").predict(toy.save(Path("new"), alone), "cycles")
    served = mlflow.pyfunc.load_model("model").predict(alone.join(toy.architectures, on="architecture"))
    for answer in (pd.DataFrame(stored), served):
        pd.testing.assert_frame_equal(answer, fresh.reset_index(drop=True))


def test_a_stored_predictor_refuses_what_it_cannot_answer(toy, cycles_table, tuned_runs):
    uarchlab.train_predictor(cycles_table, "model", "svm")
    model = uarchlab.load_predictor("model")
    for number, (runs, metric, cause) in enumerate(
        [
            (tuned_runs, "edd", "predicts cycles, not edd"),
            (tuned_runs.replace("parser", "other"), "cycles", "knows only filter, parser"),
            (tuned_runs.drop(columns="icache_misses"), "cycles", "trained with icache_misses"),
        ]
    ):
        with pytest.raises(InputError, match=cause):
            model.predict(toy.save(Path(str(number)), runs), metric)
    file = Path("model/data/predictor/predictor.json")
    file.write_text(file.read_text().replace('"gamma"', '"gama"'))
    with pytest.raises(InputError, match=r"predictor\.json: gamma"):
        uarchlab.load_predictor("model")


def test_predictors_are_promoted_and_rolled_back_on_validation_architectures(command, toy, cycles_table, empty_store):
    shutil.copytree(empty_store, ".", dirs_exist_ok=True)

    def register(method):
        return uarchlab.train_predictor(cycles_table, "model", method, register="toy")

    constant, gp = register("constant"), register("gp")
    assert (constant.version.stage, gp.version.stage) == ("Production", "Staging")
    assert register("gp").version == gp.version

    tuned = toy.architectures.index[::5]
    _, process = uarchlab.load_predictor("model").fitted["filter"]["cycles"].views[0]
    assert len(process.points) == len(tuned) - len(set_aside(tuned)) == 10

    assert command("models", "promote", "toy").status == 0
    asked = command("codesign", "predict", cycles_table, "--metric", "cycles", "--model", PRODUCTION, "--json")
    assert asked.lines == [vars(row) for row in uarchlab.load_predictor("model").predict(cycles_table, "cycles")]
    refused = command("models", "promote", "predictor-toy", 1)
    assert (refused.status, "is worse than version 2" in refused.err) == (1, True)
    assert command("models", "rollback").status == 0
    assert uarchlab.load_predictor(PRODUCTION).method == "constant"
    assert len(logged_runs("predictor-toy")) == 2
    with pytest.raises(InputError, match="the model's name is predictor-toy"):
        uarchlab.load_predictor("models:/toy/Production")
