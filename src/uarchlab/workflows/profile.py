"""`make paper`: lay out a profile of `params.yaml` as a DVC project of its own, in `profiles/<name>`.

There its outputs, lock file and registry stand beside the default ones, and a killed run can go on.
"""

import shutil
import subprocess
import sys
from copy import deepcopy
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

import yaml

from uarchlab.support.errors import InputError, listing

_FOLDERS = ("src", "simulators", "data/external")
_FILES = ("dvc.yaml", ".dvcignore")


def with_profile(defaults: dict[str, Any], name: str) -> dict[str, Any]:
    """Each key of a profile is the dotted path of a value, which it replaces whole."""
    values = deepcopy(defaults)
    profiles = values.pop("profiles", {})
    if name not in profiles:
        raise InputError(f"params.yaml: has no profile {name}; choose from {listing(profiles)}")
    for key, value in profiles[name].items():
        *parents, last = key.split(".")
        try:
            holder = reduce(getitem, parents, values)
            del holder[last]
        except (KeyError, TypeError) as error:
            raise InputError(f"params.yaml: profiles.{name} sets {key}, which has no default to replace") from error
        holder[last] = value
    return values


def lay_out_profile(defaults: dict[str, Any], name: str) -> None:
    values, project = with_profile(defaults, name), Path("profiles", name)
    for folder in _FOLDERS:
        shutil.rmtree(project / folder, ignore_errors=True)
        shutil.copytree(folder, project / folder)
    for file in _FILES:
        shutil.copyfile(file, project / file)
    (project / "params.yaml").write_text(
        f"# Written from profiles.{name} in ../../params.yaml; make changes there.\n"
        + yaml.safe_dump(values, sort_keys=False, default_flow_style=None)
    )
    (project / ".dvc").mkdir(exist_ok=True)
    shutil.copyfile(".dvc/config", project / ".dvc/config")
    subprocess.run([sys.executable, "-m", "dvc", "config", "--local", "core.no_scm", "true"], cwd=project, check=True)
