"""`uarchlab init`. test_install.py runs a new project's pipeline."""

import shutil
from pathlib import Path

import pytest
from dvc.repo import Repo

from uarchlab.support.digests import folder_digest


def test_a_new_project_is_a_dvc_repository_that_reports_to_nobody(command):
    assert command("init", "new/project", "--name", "007").status == 0
    with Repo("new/project") as project:
        assert (project.config["core"]["analytics"], project.config["core"]["check_update"]) == (False, False)
        assert Path(project.scm.root_dir) == Path("new/project").resolve()
        assert "import@007" in {stage.name for stage in project.index.stages}


@pytest.mark.parametrize("mine", [None, "README.md", ".dvc/config"])
def test_nothing_is_overwritten(command, mine):
    if mine:
        Path(mine).parent.mkdir(exist_ok=True)
        Path(mine).write_text("mine")
    else:
        command("init", ".")
    before = folder_digest(Path())
    refused = command("init", ".")
    assert (refused.status, folder_digest(Path())) == (2, before)
    assert (mine or "dvc.yaml") in refused.err


def test_a_layout_that_was_cut_short_is_finished(command):
    command("init", ".")
    Path("dvc.yaml").unlink()
    assert (command("init", ".").status, Path("dvc.yaml").exists()) == (0, True)


def test_too_few_architectures_are_refused_before_training(command, dataset, dataset_folder):
    command("init", ".")
    shutil.copy(dataset_folder / "counters.parquet", "data/runs")
    dataset.designs[["design", "unit"]].to_csv("data/runs/designs.csv", index=False)
    assert "three or more architectures" in command("stage", "import", "own").err


def test_traces_that_select_no_counter_stop_only_the_methods_that_need_one(command, dataset):
    command("init", ".")
    dataset.counters.assign(instructions=900, cycles=1000).to_parquet("data/runs/counters.parquet")
    dataset.designs.to_csv("data/runs/designs.csv", index=False)
    for stage in ("import own", "select own", "train own stalls"):
        assert command("stage", *stage.split()).status == 0
    assert "no counter correlates" in command("train", "data/raw/own", "-o", "model", "--method", "cbc").err
