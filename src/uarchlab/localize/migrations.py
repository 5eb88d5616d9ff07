"""Bring a stored localizer of an earlier format up to the current one. The user's folder is never changed."""

import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from uarchlab.localize.paper.networks import Networks

Json = dict[str, Any]
# The log odds that calibration gives `stalls` on the built-in core, for designs that declare no parameters.
_UNDECLARED_LIMIT = 4.46


def upgrade_card(card: Json, stored_format: int) -> Json:
    """Format 1 has no calibration. `stalls` had an alarm at even odds, which holds only for declared designs."""
    if stored_format > 1:
        return card
    alarms: Json = {"undeclared": {"bug_limit": _UNDECLARED_LIMIT}, "declared": {}}
    if card.get("method") != "stalls":
        alarms = {name: {"failure": "an earlier release trained it, and calibrated no alarm"} for name in alarms}
    return card | {"trained_format": 1, "alarms": alarms}


@contextmanager
def upgraded_files(folder: Path, stored_format: int) -> Iterator[Path]:
    """Yields a folder with the method's files in the current format."""
    stalls = list(folder.rglob("stalls.json"))
    networks = [*folder.rglob("block-*.npy"), *folder.rglob("classifiers-*.npy")]
    if stored_format > 1 or not stalls + networks:
        yield folder
        return
    with TemporaryDirectory() as temporary:
        copy = shutil.copytree(folder.resolve(), Path(temporary, "localizer"), copy_function=os.symlink)
        for path in stalls + networks:
            text = _stalls(path) if path in stalls else _networks(path)
            target = copy / path.relative_to(folder).with_suffix(".json")
            target.parent.chmod(0o700)  # the copy of a read-only folder is read-only
            target.unlink(missing_ok=True)
            target.write_text(text, encoding="utf-8")
        yield copy


def _networks(path: Path) -> str:
    """Format 1 has the arrays one after another, behind one with the numbers of convolutions and of weights."""
    with path.open("rb") as file:
        convolutions, count = np.load(file, allow_pickle=False)
        centre, scale, *weights = (np.load(file, allow_pickle=False) for _ in range(count + 2))
    return Networks(weights=weights, convolutions=int(convolutions), centre=centre, scale=scale).model_dump_json()


def _stalls(path: Path) -> str:
    """Format 1 has the same values under other names."""
    names = {"owners": "type_units", "norms": "statistics", "probes": "signal_models", "judges": "classifiers"}
    fitted = _renamed(json.loads(path.read_bytes()), names)
    for model in fitted["signal_models"]:
        for key in ("plain", "declared"):
            model[key] = model[key] and _renamed(model[key], {"lines": "coefficients", "tolerance": "error_model"})
    fitted["classifiers"] = {
        situation: {"unit": {"weights": weights["ranking"]}, "bug": {"weights": weights["alarm"]}}
        for situation, weights in fitted["classifiers"].items()
    }
    return json.dumps(fitted)


def _renamed(values: Json, names: Mapping[str, str]) -> Json:
    return {names.get(key, key): value for key, value in values.items()}
