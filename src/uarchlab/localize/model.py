"""A fitted method with its model card: the thing that is trained, stored and asked."""

import copy
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from uarchlab.localize.card import FORMAT, ModelCard, describe_training
from uarchlab.localize.method import Method, make_method
from uarchlab.localize.migrations import upgrade_card, upgraded_files
from uarchlab.localize.selection import Selection
from uarchlab.support.digests import file_digest
from uarchlab.support.errors import InputError, listing
from uarchlab.support.manifests import read_manifest
from uarchlab.support.outputs import write_json
from uarchlab.traces.absence import with_counters
from uarchlab.traces.dataset import BUG_FREE, Dataset

CARD_FILE = "localizer.json"


@dataclass(frozen=True)
class Localizer:
    card: ModelCard
    method: Method

    @classmethod
    def fit(
        cls, training: Dataset, selection: Selection, name: str, settings: Mapping[str, Any] | None, seed: int
    ) -> Self:
        """Fit the method `name` on every design of `training`."""
        units = set(training.designs["unit"])
        if len(units) < 2:
            raise InputError(f"training needs designs of two or more units (one may be {BUG_FREE}), not {len(units)}")
        method = make_method(name, settings, seed)
        _check_selection(method, selection)
        method.fit(training, selection)
        return cls(describe_training(name, method, training), method)

    def grow(self, training: Dataset, selection: Selection) -> Self:
        """Add the workloads and units of `training` that are new, keeping what the method can of this model."""
        card, units = self.card, set(training.designs["unit"])
        if lost := sorted({*card.workloads} - {*training.workloads} | card.trained_classes - units):
            names = ("bug-free designs" if name == BUG_FREE else name for name in lost)
            raise InputError(f"the dataset must hold what the model was trained on, and lacks {listing(names)}")
        if card.workloads == training.workloads and units == card.trained_classes:
            raise InputError("the dataset has no workload or unit that the model lacks")
        training = replace(training, counters=with_counters(training.counters, self.method.counters))
        method = copy.deepcopy(self.method)
        _check_selection(method, selection)
        method.grow(training, selection)
        return type(self)(describe_training(card.method, method, training).after(card), method)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.method.save(folder)
        paths = sorted(path for path in folder.rglob("*") if path.is_file())
        digests = {path.relative_to(folder).as_posix(): file_digest(path) for path in paths}
        write_json(folder / CARD_FILE, {"format": FORMAT, **self.card.model_dump(), "files": digests})

    @classmethod
    def load(cls, folder: Path) -> Self:
        """The files are checked first, since XGBoost can crash on a damaged one."""
        manifest = read_manifest(folder / CARD_FILE, FORMAT)
        digests = manifest.pop("files", {})
        stored_format = int(json.loads((folder / CARD_FILE).read_bytes())["format"])
        card = ModelCard.parse(upgrade_card(manifest, stored_format), folder / CARD_FILE)
        method = make_method(card.method, card.settings, card.seed)
        try:
            if changed := [name for name, digest in dict(digests).items() if file_digest(folder / name) != digest]:
                raise ValueError(f"{listing(changed)} changed since it was written")
            with upgraded_files(folder, stored_format) as current:
                method.load(current)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"{folder}: the model is damaged ({str(error).splitlines()[0]})") from error
        return cls(card, method)


def _check_selection(method: Method, selection: Selection) -> None:
    if method.reads_selection and not selection.union:
        raise InputError("no counter correlates with IPC by the selection's alpha or more in any workload")
