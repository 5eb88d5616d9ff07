"""The versioned manifests of stored datasets and models."""

import json
from pathlib import Path
from typing import Any

from uarchlab.support.errors import InputError


def read_manifest(path: Path, newest_format: int) -> dict[str, Any]:
    """The JSON object in `path`, less its `format`, which must be one that this release knows."""
    try:
        content = json.loads(path.read_bytes())
        version = int(content.pop("format"))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: is damaged ({error})") from error
    if version > newest_format:
        raise InputError(f"{path}: has format {version}; this uarchlab reads up to {newest_format}. Upgrade it")
    return content


def require_model(folder: Path, manifest: Path, kind: str) -> None:
    """Refuse a `folder` that lacks the `manifest` which every model of this `kind` has."""
    if not (folder / manifest).is_file():
        cause = f"is not {kind}: it has no {manifest}" if folder.exists() else "no such model"
        raise InputError(f"{folder}: {cause}")
