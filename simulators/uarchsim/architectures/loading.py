"""Find an architecture by name, or read it from a YAML file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from uarchsim.architectures.architecture import Architecture
from uarchsim.architectures.presets import PRESETS
from uarchsim.errors import SimulationError
from uarchsim.spelling import suggestion
from uarchsim.typed_yaml import read_yaml


def load_architecture(name_or_file: str | Path) -> Architecture:
    """The preset of that name, or else the architecture in that YAML file (by default named after it)."""
    if isinstance(name_or_file, str) and name_or_file in PRESETS:
        return PRESETS[name_or_file].architecture
    if not (file := Path(name_or_file)).exists() or file.is_dir():
        hint = f"{suggestion(str(file), PRESETS)}. Presets: {', '.join(PRESETS)}"
        raise SimulationError(f"{file}: no such file or preset{hint}")
    parameters = {"architecture": file.stem} | read_yaml(file, "parameter: value")
    try:
        return Architecture.model_validate(parameters)
    except ValidationError as error:
        raise SimulationError(f"{file}: {'; '.join(map(_explain, error.errors()))}") from None


def _explain(problem: Mapping[str, Any]) -> str:
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        return f"unknown parameter {key}{suggestion(key, Architecture.model_fields)}"
    if problem["type"] == "missing":
        return f"{key} is missing"
    return f"{key}: {problem['msg']}" if key else problem["msg"].removeprefix("Value error, ")
