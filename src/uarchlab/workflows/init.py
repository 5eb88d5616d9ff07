"""Lay out a DVC project for a user's own data, whose stages run from the installed package."""

import json
import shlex
import shutil
import subprocess
import sysconfig
from pathlib import Path

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined

from uarchlab.localize.holdout import HoldoutSettings
from uarchlab.localize.method import BEST_METHOD, make_method
from uarchlab.localize.selection import SelectionSettings
from uarchlab.support.errors import InputError, listing
from uarchlab.support.outputs import write_text
from uarchlab.tracking.record import checked_name
from uarchlab.validation.trace_checks import Limits

# Each file's template. dvc.yaml comes last, so that a layout that was cut short can be finished.
_FILES = {
    ".dvc/config": "dvc-config",
    ".dvc/.gitignore": "dvc-gitignore",
    ".dvcignore": "dvcignore",
    ".gitignore": "gitignore",
    "README.md": "README.md",
    "params.yaml": "params.yaml",
    "dvc.yaml": "dvc.yaml",
}
RUNS = Path("data/runs")


def init(folder: str | Path, name: str = "own") -> Path:
    """Make `folder` a git repository and a DVC project that registers `localizer-<name>`. No file is overwritten."""
    folder, name = Path(folder), checked_name(name)
    if not shutil.which("git"):
        raise InputError("git is not installed, and a DVC project needs it")
    texts = _render(name)
    present = [file for file in texts if (folder / file).exists() or (folder / file).is_symlink()]
    if "dvc.yaml" in present or any((folder / file).read_bytes() != texts[file].encode() for file in present):
        raise InputError(f"{folder}: has {listing(present)} already; choose another folder")

    (folder / RUNS).mkdir(parents=True, exist_ok=True)
    if (git := _git(folder, "init", "--quiet")).returncode:
        raise InputError(f"{folder}: `git init` failed: {git.stderr.strip()}")
    for file, text in texts.items():
        write_text(folder / file, text)
    if _git(folder, "rev-parse", "--verify", "HEAD").returncode:
        _commit_first(folder)
    return folder


def _commit_first(folder: Path) -> None:
    """`dvc exp run` needs a commit to start from. It holds the new files alone."""
    anonymous = ["-c", "user.name=uarchlab", "-c", "user.email=uarchlab@localhost"]
    author = anonymous if _git(folder, "var", "GIT_AUTHOR_IDENT").returncode else []
    _git(folder, "add", "--force", *_FILES)
    _git(folder, *author, "commit", "--no-gpg-sign", "--message", "Lay out the project", *_FILES)


def _git(folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(["git", *arguments], cwd=folder, capture_output=True, text=True, check=False)


def _render(name: str) -> dict[str, str]:
    settings = {
        "methods": {BEST_METHOD: make_method(BEST_METHOD, None, 0).settings.model_dump(mode="json")},
        "validation": Limits().model_dump(),
        "holdout": HoldoutSettings().model_dump(),
        "selection": SelectionSettings().model_dump(),
    }
    values = {
        "name": name,
        "runs": RUNS,
        "sections": {key: yaml.safe_dump({key: value}, sort_keys=False) for key, value in settings.items()},
        "uarchlab": json.dumps(f'PATH="$PATH":{shlex.quote(sysconfig.get_path("scripts"))} uarchlab'),
    }
    templates = Environment(
        loader=PackageLoader("uarchlab.workflows"), undefined=StrictUndefined, keep_trailing_newline=True
    )
    return {file: templates.get_template(f"{template}.jinja").render(values) for file, template in _FILES.items()}
