import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from samples import save_run

COMMANDS = ["", "inspect", "import", "validate", "train", "evaluate", "locate", "ui", "models"]
COMMANDS += ["grow", "combine", "simulate", "init"]
COMMANDS += ["models list", "models promote", "models rollback"]


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example(command, name):
    assert f"Example: uarchlab {name}" in command(*name.split(), "--help").out


def imported_by(*arguments):
    run = [sys.executable, "-X", "importtime", "-m", "uarchlab", *arguments]
    log = subprocess.run(run, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


def test_commands_import_only_what_they_need(model_folder, dataset_folder):
    assert {"typer", "numpy", "pydantic"} & imported_by("--help") == {"typer"}
    assert {"pandas", "mlflow", "great_expectations"} & imported_by("locate", model_folder, dataset_folder) == {
        "pandas"
    }


def test_training_trees_does_not_import_tensorflow(dataset_folder):
    assert {"xgboost", "tensorflow"} & imported_by("train", dataset_folder, "-o", "m", "--method", "cbc") == {"xgboost"}


@pytest.mark.parametrize(("options", "status"), [([], 0), (["--fail-on-bug"], 1)])
def test_a_reader_that_stops_early_leaves_the_exit_status_alone(model_folder, dataset_folder, options, status):
    reader, writer = os.pipe()
    os.close(reader)
    run = [sys.executable, "-m", "uarchlab", "locate", model_folder, dataset_folder, "--json", *options]
    finished = subprocess.run(run, stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (finished.returncode, "Error" in finished.stderr) == (status, False)


def test_from_raw_runs_to_an_answer(command, dataset):
    for design in dataset.designs.query("architecture in ['old-0', 'old-1', 'old-2', 'new-0']")["design"]:
        save_run(dataset, design, Path("runs", design))
    dataset.designs.query("architecture in ['old-0', 'old-1', 'old-2', 'new-0']").to_csv(
        "runs/designs.csv", index=False
    )
    trace = dataset.only(["new-0_bug-free"]).counters.query("workload == 'fft'")

    (found,) = command("inspect", "runs/new-0_bug-free/fft/stats.txt.gz", "--json").lines
    assert (found["format"], found["windows"], found["counters"]) == ("gem5", 8, dataset.counter_names)
    assert [found["instructions"], found["cycles"]] == trace[["instructions", "cycles"]].sum().tolist()
    assert command("import", "runs", "-o", "data", "--json").lines[0]["designs"] == 32
    assert command("validate", "data", "--json").lines[0]["failures"] == []
    assert command("train", "data", "-o", "model", "--set", "noise=0.01", "--json").lines[0]["designs"] == 21
    assert command("evaluate", "model", "data", "--json").lines[0]["accuracy"][0]["cases"] == 10
    assert "unseen types" in command("evaluate", "model", "data").out
    assert len(command("locate", "model", "data", "--json").lines) == 32

    shutil.rmtree("runs/new-0_fetch.slow.c/crc")
    (answer,) = command("locate", "model", "runs/new-0_fetch.slow.c", "--json").lines
    assert (answer["verdict"], answer["ranking"][0]["unit"]) == ("bug", "fetch")
    assert "which the run lacks: crc" in command("locate", "model", "runs/new-0_fetch.slow.c").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("inspect absent.txt", "absent.txt: No such file"),
        ("inspect .", "Is a directory"),
        ("import absent -o out", "absent: no such folder"),
        ("validate .", "has no counters table"),
        ("validate {data} --limit highest=3", "highest: Extra inputs"),
        ("train {data} -o out --method svm", "there is no method 'svm'"),
        ("train {data} -o out --method cbc --set trees=0", "trees: Input should be greater"),
        ("train {data} -o out --set beta=1", "stalls selects no counters"),
        ("train {data} -o out --method cbc --set beta=2", "beta: Input should be less"),
        ("train {data} -o {data}", "would be lost"),
        ("train {data} -o out --register a'b", "cannot name a registered model"),
        ("locate {data} {data}", "is not a uarchlab model"),
        ("locate {model} .", "holds no runs"),
        ("locate models:/localizer-gem5/Production {data}", "holds no registry yet"),
        ("models list", "holds no registry yet"),
    ],
)
def test_bad_input_gives_one_message_and_writes_nothing(command, dataset_folder, model_folder, arguments, message):
    finished = command(*(word.format(data=dataset_folder, model=model_folder) for word in arguments.split()), "--json")
    assert (finished.status, finished.out, finished.err.count("\n")) == (2, "", 1)
    assert message in finished.err
    assert not list(Path().iterdir())


def test_a_damaged_model_is_a_clear_error(command, model_folder, dataset_folder):
    shutil.copytree(model_folder, "model")
    Path("model/data/localizer/block-0.ubj").write_bytes(b"{L")
    assert "the model is damaged" in command("locate", "model", dataset_folder).err
