"""A fitted method with its model card: the thing that is trained, stored and asked."""

import copy
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from uarchlab.localize.alarm import Alarm
from uarchlab.localize.calibration import calibrate
from uarchlab.localize.card import FORMAT, ModelCard, describe_training
from uarchlab.localize.method import Method, make_method
from uarchlab.localize.migrations import upgrade_card, upgraded_files
from uarchlab.localize.selection import Selection
from uarchlab.localize.totals import merge_windows
from uarchlab.support.digests import file_digest
from uarchlab.support.errors import InputError, listing
from uarchlab.support.manifests import read_manifest
from uarchlab.support.outputs import write_json
from uarchlab.traces.absence import with_counters
from uarchlab.traces.champsim.migration import to_format_1
from uarchlab.traces.dataset import BUG_FREE, Dataset

CARD_FILE = "localizer.json"
_MOST_FOLDS = 100


@dataclass(frozen=True)
class Localizer:
    card: ModelCard
    method: Method

    @classmethod
    def fit(
        cls,
        training: Dataset,
        selection: Selection,
        name: str,
        settings: Mapping[str, Any] | None,
        seed: int,
        validation: Dataset | None = None,
        folds: int | None = None,
    ) -> Self:
        """Fit the method `name` on every design of `training`. Its alarm is calibrated on `validation`, and by
        cross-validation in so many `folds`."""
        units = set(training.designs["unit"])
        if len(units) < 2:
            raise InputError(f"training needs designs of two or more units (one may be {BUG_FREE}), not {len(units)}")
        method = make_method(name, settings, seed)
        alarms = _train(method, method.fit, training, selection, validation, folds)
        return cls(describe_training(name, method, training, alarms), method)

    def grow(self, training: Dataset, selection: Selection) -> Self:
        """Add the workloads and units of `training` that are new, keeping what the method can of this model."""
        card, units = self.card, set(training.designs["unit"])
        if lost := sorted({*card.workloads} - {*training.workloads} | card.trained_classes - units):
            names = ("bug-free designs" if name == BUG_FREE else name for name in lost)
            raise InputError(f"the dataset must hold what the model was trained on, and lacks {listing(names)}")
        if card.workloads == training.workloads and units == card.trained_classes:
            raise InputError("the dataset has no workload or unit that the model lacks")
        windows = to_format_1(training.counters) if card.trained_format == 1 else training.counters
        training = replace(training, counters=with_counters(windows, self.method.counters))
        method = copy.deepcopy(self.method)
        alarms = _train(method, method.grow, training, selection, None, None)
        return type(self)(describe_training(card.method, method, training, alarms).after(card), method)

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


def _train(
    method: Method,
    fit: Callable[[Dataset, Selection], None],
    training: Dataset,
    selection: Selection,
    validation: Dataset | None,
    folds: int | None,
) -> dict[str, Alarm]:
    if folds is not None and not (folds == 0 or 2 <= folds <= _MOST_FOLDS):
        raise InputError(f"the folds must be 0, or from 2 to {_MOST_FOLDS}, not {folds}")
    if method.reads_selection and not selection.union:
        raise InputError("no counter correlates with IPC by the selection's alpha or more in any workload")
    if not method.reads_windows:
        training, validation = merge_windows(training), validation and merge_windows(validation)
    fit(training, selection)
    return calibrate(method, training, selection, validation, method.alarm_folds(training) if folds is None else folds)
