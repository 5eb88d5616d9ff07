"""uarchlab in a new environment outside the checkout, from a wheel and from a git URL."""

import json
import os
import re
import shutil
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path

import pytest
import yaml
from logged import logged_runs
from numba.core.caching import UserProvidedCacheLocator
from product.processes import environment, run
from samples import ROOT, save_run

import uarchlab
from uarchlab.localize.method import BEST_METHOD

UV = shutil.which("uv", path=environment()["PATH"])
PACKAGES = {"uarchlab": ROOT / "src/uarchlab", "uarchsim": ROOT / "simulators/uarchsim"}
SUM = "volatile int cells[4000];\nint main(void) { for (int i = 0; i < 4000; i++) cells[i] += i; }\n"


class Installation:
    def __init__(self, folder):
        self.folder, self.python = folder, folder / "environment/bin/python"
        self.libraries = Path(sysconfig.get_path("purelib", "venv", {"base": folder / "environment"}))
        self.variables = environment(self.python) | {"XDG_CACHE_HOME": str(folder / "cache")}
        # zig keys its build of the C library on the sources' path, so with these it is not built again.
        zig = dict(re.findall(r'(\w+_dir) = "(.*)"', run(sys.executable, "-m", "ziglang", "env")))
        self.variables |= {
            "ZIG_GLOBAL_CACHE_DIR": zig["global_cache_dir"],
            "ZIG_LIB_DIR": os.path.realpath(zig["lib_dir"]),
        }
        for name in ("PYTHONPATH", "NUMBA_CACHE_DIR"):
            self.variables.pop(name, None)
        run(UV, "venv", "--python", sys.executable, folder / "environment")

    def install(self, source):
        run(UV, "pip", "install", "--python", self.python, "--constraint", ROOT / "requirements.txt", source)

    def borrow_compiled_code(self):
        """Python and Numba each check such a file against its source, and take a minute to make them again."""
        ours = sysconfig.get_path("purelib")
        for folder, _, names in os.walk(ours):
            if (
                folder.endswith("__pycache__")
                and (there := self.libraries / os.path.relpath(folder, ours)).parent.exists()
            ):
                there.mkdir(exist_ok=True)
                for name in names:
                    with suppress(OSError):
                        os.link(f"{folder}/{name}", there / name)
        for compiled in PACKAGES["uarchsim"].rglob("*.nb[ic]"):
            source = self.libraries / compiled.parent.relative_to(ROOT / "simulators")
            cache = self.folder / "cache/uarchlab/numba" / UserProvidedCacheLocator.get_suitable_cache_subpath(source)
            cache.mkdir(parents=True, exist_ok=True)
            shutil.copy(compiled, cache)

    def files(self):
        return {name: contents(self.libraries / name) for name in PACKAGES}

    def command(self, *arguments):
        return json.loads(run(self.python.with_name("uarchlab"), *arguments, "--json", env=self.variables))


def contents(folder, ignored=(".pyc",)):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix not in ignored)
    return {path.relative_to(folder): path.read_bytes() for path in files if path.name != ".DS_Store"}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """What a commit of the working tree would hold, of the files that a build reads."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("src", "simulators"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for words in ("init", "add --all", "commit --no-gpg-sign --message Sources"):
        run(*git, *words.split())
    return folder


@pytest.fixture(scope="module")
def installed(repository, tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("installed"))
    run(UV, "build", "--python", sys.executable, "--wheel", "--out-dir", installation.folder, repository)
    installation.install(next(installation.folder.glob("*.whl")))
    installation.borrow_compiled_code()
    return installation


@pytest.fixture(scope="module")
def sources():
    return {name: contents(folder, (".pyc", ".nbi", ".nbc")) for name, folder in PACKAGES.items()}


def simulate_and_explore(installed):
    Path("sum.c").write_text(SUM)
    simulated = installed.command("simulate", "sum.c", "--architecture", "skylake-like")
    assert (simulated["exit_status"], simulated["cycles"]) == (0, uarchlab.simulate("sum.c", "skylake-like").cycles)
    installed.variables["LOKY_MAX_CPU_COUNT"] = "1"
    installed.command("codesign", "explore", "sum.c", "--settings", "3", "-o", "study")
    assert "<img" in Path("study/report.html").read_text()


def test_from_a_wheel_it_simulates_and_explores(installed, sources):
    simulate_and_explore(installed)
    assert installed.files() == sources


def test_from_a_wheel_it_compares_with_no_training(installed, sources):
    shutil.copytree(ROOT / "examples/stale-history", "runs")
    answer = installed.command("compare", "runs/before", "runs/after", "--html", "page.html")
    assert (answer["verdict"], answer["ranking"][0]["unit"]) == ("bug", "branch")
    assert "direction-predictor" in Path("page.html").read_text()
    assert installed.files() == sources


def test_from_a_wheel_a_new_project_trains_and_locates(installed, sources, dataset, empty_store, monkeypatch):
    installed.command("init", "my project", "--name", "chip")
    monkeypatch.chdir("my project")
    shutil.copytree(empty_store, ".", dirs_exist_ok=True)
    designs = dataset.designs.query("architecture in ['old-0', 'old-1', 'old-2', 'old-3']")
    dataset.only(designs["design"]).counters.to_csv("data/runs/counters.csv", index=False)
    designs.drop(columns="split").to_csv("data/runs/designs.csv", index=False)

    # The environment is not activated.
    variables = installed.variables | {"PATH": os.defpath}
    assert "these are for testing: old-" in run(installed.python.with_name("dvc"), "repro", env=variables)
    assert json.loads(Path(f"metrics/chip/{BEST_METHOD}.json").read_text())["validation_score"] == 1
    assert yaml.safe_load(Path("params.yaml").read_text())["methods"].keys() == {BEST_METHOD}
    untracked = set(run("git", "ls-files", "--others", "--exclude-standard").split())
    assert {name for name in untracked if name.startswith(("data", "m"))} == {
        "data/runs/designs.csv",
        f"metrics/chip/{BEST_METHOD}.json",
    }

    slow = save_run(dataset, "new-0_rob.slow.c", Path("../slow"))
    assert installed.command("locate", "models:/localizer-chip/Production", slow)["ranking"][0]["unit"] == "rob"

    # One stage as an experiment, though the user has committed nothing.
    experiment = ["exp", "run", "--name", "other", "--set-param", "seed=1", f"evaluate@chip-{BEST_METHOD}"]
    run(installed.python.with_name("dvc"), *experiment, env=variables)
    newest = logged_runs("localizer-chip")[0]
    assert (newest.info.run_name, newest.data.params["seed"]) == (f"{BEST_METHOD}-other", "1")
    assert installed.files() == sources


def test_from_a_git_url_it_does_all_that_too(installed, repository, sources, dataset_folder, dataset):
    run(UV, "pip", "uninstall", "--python", installed.python, "uarchlab")
    installed.install(f"uarchlab @ git+{repository.as_uri()}")
    assert "vcs_info" in next(installed.libraries.glob("uarchlab-*/direct_url.json")).read_text()
    simulate_and_explore(installed)
    installed.command("train", dataset_folder, "-o", "model")
    slow = save_run(dataset, "new-0_rob.slow.c", Path("slow"))
    assert installed.command("locate", "model", slow)["ranking"][0]["unit"] == "rob"
    assert installed.files() == sources
