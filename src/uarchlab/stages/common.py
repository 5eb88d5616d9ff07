"""What the stages share: `params.yaml`, and where each output lies."""

import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import yaml

from uarchlab.support.digests import file_digest, folder_digest
from uarchlab.support.exits import clean_exit
from uarchlab.support.settings import Settings

Section = TypeVar("Section", bound=Settings)


@cache
def params() -> dict[str, Any]:
    return yaml.safe_load(Path("params.yaml").read_bytes())


def section(name: str, kind: type[Section]) -> Section:
    return kind.parse(params()[name], f"params.yaml: {name}")


def dependencies_digest(stage: str) -> list[str]:
    """Hashes of all that `dvc.yaml` lists for a stage, so that it never resumes from the parts of other inputs."""
    paths = map(Path, yaml.safe_load(Path("dvc.yaml").read_bytes())["stages"][stage]["deps"])
    return [folder_digest(path) if path.is_dir() else file_digest(path) for path in paths]


def run_stage(stage: Callable[..., None]) -> None:
    with clean_exit():
        stage(*sys.argv[1:])


def traces_folder(dataset: str) -> Path:
    return Path("data/raw", dataset)


def selection_file(dataset: str) -> Path:
    return Path("data/processed", dataset, "selected_counters.json")


def model_folder(dataset: str, method: str) -> Path:
    return Path("models", dataset, method)


def results_folder(dataset: str, method: str) -> Path:
    return Path("results", dataset, method)
