"""Which folder may import which."""

import ast

import pytest
from samples import ROOT

PACKAGE = ROOT / "src/uarchlab"


def imports(folder):
    """The modules that the files below `folder` import, anywhere in their text."""
    nodes = [node for path in folder.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
    plain = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    return plain | {node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module}


@pytest.fixture(scope="module")
def imported():
    return {folder.name: imports(folder) for folder in PACKAGE.iterdir() if folder.is_dir()}


def users(imported, package):
    return {name for name, modules in imported.items() if any(f"{one}.".startswith(f"{package}.") for one in modules)}


def test_the_simulator_knows_nothing_of_uarchlab():
    assert {"numba", "uarchlab"} & {module.partition(".")[0] for module in imports(ROOT / "simulators")} == {"numba"}


def test_only_tracking_imports_mlflow_and_nothing_imports_dvc(imported):
    assert (users(imported, "mlflow"), users(imported, "dvc")) == ({"tracking"}, set())


def test_the_subjects_do_not_call_the_workflows(imported):
    assert users(imported, "uarchlab.workflows") - {"tracking"} == {"cli", "workflows"}
