"""`uarchlab init`. test_install.py runs a new project's pipeline."""

import shutil
from pathlib import Path

import pytest
import yaml
from dvc.repo import Repo
from samples import ROOT, WORKLOADS, gem5_text

from uarchlab.support.digests import folder_digest
from uarchlab.traces.storage import read_dataset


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


def test_the_stages_of_a_project_of_the_first_release_write_what_it_declares(command, dataset_folder):
    command("init", ".")
    for name in ("dvc.yaml", "params.yaml"):
        shutil.copy(ROOT / f"tests/stored/init/{name}.txt", name)
    shutil.copytree(dataset_folder, "data/runs", dirs_exist_ok=True)
    with Repo() as project:
        *stages, register = project.index.stages
    assert (len(stages), register.cmd) == (7, "uarchlab stage register")
    for stage in stages:
        assert command(*stage.cmd.split()[1:]).status == 0
        assert [out.def_path for out in stage.outs if not Path(out.def_path).exists()] == []


def test_a_dataset_takes_the_options_of_import(command, dataset):
    command("init", ".")
    designs = dataset.designs[dataset.designs["unit"] == "none"]
    designs.to_csv("data/runs/designs.csv", index=False)
    for (design, workload), trace in dataset.only(designs["design"]).counters.groupby(["design", "workload"]):
        Path(f"data/runs/{workload}@{design}.txt").write_text(gem5_text(trace))
    options = {"source": "data/runs", "layout": "{workload}@{design}.txt", "dumps": 2}
    Path("params.yaml").write_text(yaml.safe_dump({"datasets": {"own": options}, "holdout": {}}))
    assert command("stage", "import", "own").status == 0
    assert len(read_dataset(Path("data/raw/own")).counters) == len(designs) * len(WORKLOADS)


@pytest.mark.parametrize(
    ("words", "cause"),
    [("trian", "there is no stage trian"), ("import", "argument: 'dataset'"), ("import mine", "has no datasets.mine")],
)
def test_a_mistyped_stage_is_refused(command, words, cause):
    command("init", ".")
    refused = command("stage", *words.split())
    assert (refused.status, cause in refused.err) == (2, True)
