"""The layering of the sources, and that `dvc.yaml` lists the ones each stage uses."""

import pytest
import yaml
from samples import ROOT

from uarchlab.support.imports import imported_modules, source_files

STAGES = yaml.safe_load((ROOT / "dvc.yaml").read_text())["stages"]
# These decide whether a stage ends with an error, and where its output goes; never what is in it.
INERT = (
    "uarchlab.support.settings",
    "uarchlab.support.resumable",
    "uarchlab.support.cluster",
    "uarchlab.support.portable",
    "uarchlab.stages.common",
)
# Imported by a file that the stage shares with another, for a part that it does not run.
NOT_RUN = {
    "trace": ("uarchsim.programs", "uarchsim.toolchain"),
    "combine": ("uarchlab.files", "uarchlab.localize", "uarchlab.traces"),
    "compare": ("uarchlab.traces",),
    "evaluate": ("uarchlab.validation",),
    "evaluate_ensemble": ("uarchlab.validation",),
}


@pytest.mark.parametrize("name", sorted(STAGES.keys() - {"register"}))
def test_a_stage_lists_the_sources_it_imports_and_no_others(name):
    stage = STAGES[name].get("do", STAGES[name])
    used = source_files(stage["cmd"].split()[0].replace("${stage}", "uarchlab.stages"))
    used = {module: path.resolve() for module, path in used.items()}
    listed = [ROOT / path for path in stage["deps"] if path.startswith(("src/", "simulators/"))]
    unlisted = [module for module, path in used.items() if not any(map(path.is_relative_to, listed))]
    assert [module for module in unlisted if not module.startswith(INERT + NOT_RUN.get(name, ()))] == []
    assert [entry for entry in listed if not any(path.is_relative_to(entry) for path in used.values())] == []


def test_a_method_depends_on_the_shared_code_that_it_uses_and_no_more():
    trees, networks = (source_files(f"uarchlab.localize.methods.{name}") for name in ("cbc", "cbc_cnn"))
    assert "uarchlab.localize.paper.boosting" in trees.keys() - networks.keys()
    assert "uarchlab.localize.paper.network_training" in networks.keys() - trees.keys()


def test_the_simulator_knows_nothing_of_uarchlab():
    imported = {module for path in (ROOT / "simulators").rglob("*.py") for module in imported_modules(path)}
    assert {"numba", "uarchlab"} & {module.partition(".")[0] for module in imported} == {"numba"}


def test_only_tracking_imports_mlflow_and_nothing_imports_dvc():
    users = {
        (module.partition(".")[0], path.parent.name)
        for path in (ROOT / "src").rglob("*.py")
        for module in imported_modules(path)
        if module.partition(".")[0] in ("mlflow", "dvc")
    }
    assert users == {("mlflow", "tracking")}
