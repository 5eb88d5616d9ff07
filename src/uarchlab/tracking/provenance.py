"""Where a run comes from."""

import os
import subprocess


def provenance() -> dict[str, str]:
    """Tags for the user, the git commit and the DVC experiment, where there are any."""
    found = {"dvc_experiment": os.environ.get("DVC_EXP_NAME"), "mlflow.user": os.environ.get("USER")}
    found |= {"mlflow.source.name": "uarchlab", "mlflow.source.type": "LOCAL"}
    if commit := _git("rev-parse", "--verify", "--quiet", "HEAD"):
        changed = _git("status", "--porcelain", "--untracked-files=no", "--", ":!dvc.lock", ":!metrics")
        found |= {"mlflow.source.git.commit": commit, "uncommitted_changes": str(bool(changed)).lower()}
    return {key: value for key, value in found.items() if value}


def _git(*arguments: str) -> str:
    try:
        return subprocess.run(["git", *arguments], capture_output=True, text=True, check=False).stdout.strip()
    except FileNotFoundError:
        return ""
