"""The real pipeline, on a small dataset, in a copy of the project."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import yaml
from dvc.repo import Repo
from logged import logged_runs
from samples import ROOT, SMALL, SYMPTOMS, save_run, save_tables

import uarchlab
from uarchlab.support.digests import folder_digest


def run(*command, status=0):
    environment = {key: value for key, value in os.environ.items() if not key.startswith(("DVC_", "GIT_"))}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    finished = subprocess.run(command, env=environment, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert finished.returncode == status, finished.stdout
    return finished.stdout


def stages_in(log):
    return set(re.findall(r"Running stage '(.*?)'", log))


def stages_run(*options):
    return stages_in(run("dvc", "repro", *options))


def make_project(**changes):
    for name in ("src", "simulators", "data/external/programs"):
        shutil.copytree(ROOT / name, name)
    for name in ("Makefile", ".gitignore", ".dvcignore", ".dvc/config", ".dvc/.gitignore", "docs/results.md"):
        Path(name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, name)
    pipeline, params = (yaml.safe_load((ROOT / name).read_text()) for name in ("dvc.yaml", "params.yaml"))
    if "codesign" not in changes:
        pipeline["stages"] = {name: stage for name, stage in pipeline["stages"].items() if "codesign" not in name}
        pipeline["stages"]["register"]["deps"] = ["results", "experiments"]
        del params["codesign"]
    if "general" not in changes:
        del pipeline["stages"]["general"], params["general"]
    Path("dvc.yaml").write_text(yaml.safe_dump(pipeline))
    Path("params.yaml").write_text(yaml.safe_dump(params | changes))
    run("git", "init")
    run("git", "config", "user.name", "test")
    run("git", "config", "user.email", "test@example.org")
    commit()


def commit():
    run("git", "add", "--all")
    run("git", "commit", "--no-gpg-sign", "--message", "Run")


def stale_after_editing(*folders):
    for path in (path for folder in folders for path in Path("src/uarchlab", folder).rglob("*.py")):
        path.write_text(path.read_text() + "# edited\n")
    with Repo() as project:
        return {name.partition("@")[0] for name in project.status()}


def versions():
    return [(version.method, version.stage) for version in uarchlab.list_models()]


def test_from_a_fresh_project_to_a_registered_model(dataset, tmp_path, monkeypatch):
    slow = save_run(dataset, "new-0_rob.slow.c", tmp_path / "slow")
    (tmp_path / "project").mkdir()
    monkeypatch.chdir("project")
    source = str(save_tables(dataset, Path("data/external/tiny")))
    make_project(datasets={"tiny": {"source": source}}, methods={"cbc": {"trees": 10}, "prior": {}}, ensembles=[])

    assert len(stages_run("register")) == 7
    assert versions() == [("cbc", "Production"), ("prior", "Staging")]
    lock = yaml.safe_load(Path("dvc.lock").read_text())["stages"]
    for logged in logged_runs("localizer-tiny"):
        assert logged.data.tags["mlflow.source.git.commit"] == run("git", "rev-parse", "HEAD").strip()
        assert logged.inputs.dataset_inputs[0].dataset.digest == lock["import@tiny"]["outs"][0]["md5"]
    assert Path("data_docs/tiny/index.html").exists()
    assert "over_1pct.top1" in run("dvc", "metrics", "show")
    run("dvc", "plots", "show")
    assert "cbc on tiny" in Path("dvc_plots/index.html").read_text()
    assert set(run("git", "status", "--short").split()) == {"??", "dvc.lock", "metrics/"}
    commit()
    assert "MLflow is up to date" in run(sys.executable, "-m", "uarchlab", "stage", "register")

    # Moved, and rerun unchanged but for the models, which come back from DVC's cache.
    monkeypatch.chdir((tmp_path / "project").rename(tmp_path / "moved"))
    shutil.rmtree("models")
    assert stages_run("register") == {"register"}
    assert (len(versions()), len(logged_runs("localizer-tiny"))) == (2, 3)

    # An experiment in a temporary copy reruns what its parameter affects, and logs to the project's registry.
    log = run("dvc", "exp", "run", "--temp", "--name", "fewer", "--set-param", "methods.cbc.trees=5", "register")
    assert stages_in(log) == {
        "evaluate@tiny-cbc",
        "compare@tiny",
        "register",
    }
    assert versions() == [("cbc", "Production"), ("prior", "Staging"), ("cbc", "Staging")]
    assert logged_runs("localizer-tiny")[0].data.tags["dvc_experiment"] == "fewer"
    assert uarchlab.load_model("models:/localizer-tiny/3").card.settings["trees"] == 5

    # A colleague's clone gets every output from a remote.
    run("dvc", "remote", "add", "--default", "team", tmp_path / "remote")
    run("dvc", "push")
    commit()
    run("git", "clone", ".", tmp_path / "clone")
    monkeypatch.chdir(tmp_path / "clone")
    run("dvc", "pull", "--with-deps", "compare@tiny")
    for outputs in ("data/raw", "models", "results", "experiments"):
        assert folder_digest(Path(outputs)) == folder_digest(tmp_path / "moved" / outputs)

    # With no mlruns/, those outputs are enough to fill the registry.
    assert stages_run("register") == {"register"}
    assert not (tmp_path / "project").exists()
    (answer,) = uarchlab.load_model("models:/localizer-tiny@production").locate(slow)
    assert answer.ranking[0].unit == "rob"

    # A corrupt trace stops the run before training.
    counters = pd.read_parquet("data/external/tiny/counters.parquet")
    counters.loc[9, SYMPTOMS["rob"]] = -4
    counters.to_parquet("data/external/tiny/counters.parquet")
    log = run("dvc", "repro", "register", status=255)
    assert f"design {counters['design'][9]}, workload fft, counter {SYMPTOMS['rob']}: is negative in window 1" in log
    assert "evaluate@" not in log


def test_make_run_goes_from_c_programs_to_an_ensemble_and_the_codesign_studies(empty_store):
    own = {"sum": {"sources": ["data/external/programs/sum.c"], "arguments": ["9000"]}}
    architectures = ["nehalem-memory", "k10-memory", "ivybridge-memory", "skylake-memory"]
    make_project(
        programs={"built_in": ["sparse"], "own": own},
        simpoints={"interval": 40_000, "warm_up": 10_000, "clusters": 2, "keep": 1, "seed": 0},
        studies={"memory": {"window_cycles": 4000, "architectures": architectures}},
        datasets={"tiny": {"source": "data/simulated/memory"}},
        methods={name: SMALL[name] for name in ("cbc", "p2bc")},
        general={"datasets": {"tiny": {"source": "data/simulated/memory", "unit": "memory"}}},
        codesign={
            "simulate": {"programs": ["adpcm"], "small_inputs": True, "settings": 3, "architectures": 30},
            "train": {"methods": ["gp"], "tuned": 8, "seed": 0},
            "accuracy": {"tuned": 8, "sizes": [], "seeds": 1},
            "search": {"share": 0.2, "seeds": 1},
        },
    )
    Path("data/external/programs/sum.c").write_text(
        "#include <stdlib.h>\nvolatile int cells[1 << 20];\n"
        "int main(int count, char **words) { for (int i = atoi(words[1]); i; i--) cells[i * i % (1 << 20)]++; }\n"
    )
    shutil.copytree(empty_store, ".", dirs_exist_ok=True)
    Path(".venv").symlink_to(sys.prefix)
    log = run("make", "run", "--assume-old=setup")
    stages = yaml.safe_load(Path("dvc.lock").read_text())["stages"]
    assert {name.partition("@")[0] for name in stages} == yaml.safe_load(Path("dvc.yaml").read_text())["stages"].keys()
    assert log.count("Running stage") == len(stages)
    assert {path.parts[1] for path in Path("studies").glob("*/*/plot.png")} == {"spaces", "accuracy", "search"}
    assert uarchlab.load_predictor("models:/predictor-builtin/Production").method == "gp"

    runs = {logged.info.run_name: logged for logged in logged_runs("localizer-tiny")}
    assert [method for method, _ in versions()] == ["general", "cbc", "p2bc", "ensemble", "gp"]
    assert runs["ensemble"].data.tags["member.p2bc"] == runs["p2bc"].info.run_id
    assert runs["p2bc"].data.metrics.keys() - runs["cbc"].data.metrics.keys() == {"ipc_rrmse"}
    assert runs["ensemble"].data.metrics.keys() == runs["cbc"].data.metrics.keys()
    assert len(list(Path("experiments/tiny").glob("*.png"))) == 5

    design = uarchlab.simulate("data/simulated/workloads", "ryzen7-memory", window_cycles=4000).dataset
    (answer,) = uarchlab.load_model("models:/localizer-tiny/3").locate(design)
    assert (len(answer.ranking), answer.missing_workloads) == (3, [])

    run(sys.executable, "-m", "uarchlab", "stage", "results_page")
    page = Path("docs/results.md").read_text()
    assert page.count("| tiny | ensemble |") == 1
    assert "| gem5 | ensemble |" not in page

    assert stale_after_editing("support", "cli", "tracking") == {"register"}
    drawing = {"compare", "codesign_spaces", "codesign_accuracy", "codesign_search"}
    assert stale_after_editing("reports") == {"register", *drawing}
    assert stale_after_editing("localize/paper") == {
        "register",
        *drawing,
        "general",
        "select",
        "evaluate",
        "evaluate_ensemble",
    }

    params = yaml.safe_load(Path("params.yaml").read_text())
    params["methods"]["prior"] = {}
    Path("params.yaml").write_text(yaml.safe_dump(params))
    assert "evaluate@tiny-prior" in stages_run("--dry")
