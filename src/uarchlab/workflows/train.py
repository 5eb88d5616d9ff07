"""Make a localizer: train one on a stored dataset and register it if asked, grow one, or combine several."""

import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from uarchlab.localize.answers.coverage import align
from uarchlab.localize.cost import stopwatch
from uarchlab.localize.holdout import HoldoutSettings, hold_out
from uarchlab.localize.method import BEST_METHOD, Method, make_method
from uarchlab.localize.paper import combining
from uarchlab.localize.results import TRAINING_COST_FILE
from uarchlab.localize.selection import Selection, SelectionSettings, select_counters
from uarchlab.localize.stalls.description import Description
from uarchlab.localize.totals import merge_windows
from uarchlab.support.errors import InputError, listing
from uarchlab.support.outputs import check_replaceable, write_json
from uarchlab.traces.dataset import Dataset
from uarchlab.traces.storage import read_dataset
from uarchlab.tracking.local_store import is_tracked
from uarchlab.tracking.model_folder import write_model
from uarchlab.tracking.packaging import KIND
from uarchlab.tracking.record import Version, checked_name
from uarchlab.validation.trace_checks import Limits
from uarchlab.workflows.load import Model, load_model
from uarchlab.workflows.localizer_records import localizer_experiment, results_record, training_record
from uarchlab.workflows.logging import log_model, name_after
from uarchlab.workflows.splitting import Splits

Options = Mapping[str, Any] | None


@dataclass(frozen=True)
class Trained:
    model: Model
    version: Version | None = None


def train(
    dataset: str | Path,
    output: str | Path,
    method: str | None = None,
    *,
    settings: Options = None,
    selection: Options = None,
    description: str | Path | None = None,
    limits: Options = None,
    seed: int = 0,
    register: str | None = None,
    folds: int | None = None,
) -> Trained:
    """Validate `dataset`, fit on its training designs and write the model to `output`.

    `description` is a YAML file that says what the counters mean. In a project, or with a tracking server, the work
    is logged as an MLflow run. With `register`, validation architectures are first set aside, and the model becomes a
    version of `localizer-<register>`.
    `folds` of cross-validation calibrate the alarm; unless it is given, a slow method has none.
    """
    started = time.perf_counter()
    method, holdout, output = method or BEST_METHOD, HoldoutSettings(), Path(output)
    thresholds = SelectionSettings.parse(selection, "selection")
    if description is not None:
        settings = {**(settings or {}), "description": Description.read(Path(description))}
    unfitted = make_method(method, settings, seed)  # a bad name or setting fails here, before the long work
    if selection and not unfitted.reads_selection:
        raise InputError(f"the method {method} selects no counters, so {listing(selection)} would do nothing")
    if register is not None:
        register = checked_name(register)

    data = _validated(Path(dataset), limits, output)
    fitted_on = data if unfitted.reads_windows else merge_windows(data)  # before any design's windows are copied
    if register is None:
        splits = Splits(data, fitted_on.split("train"))
    else:
        training, held_out = hold_out(fitted_on, holdout)
        splits = Splits(data, training, data.only(held_out.designs["design"]))
    model, cost = fit_model(
        splits, _select(unfitted, splits.training, thresholds), method, settings, seed, output, folds
    )
    if register is None and not is_tracked():
        return Trained(model)

    experiment = localizer_experiment(register or name_after(Path(dataset)), Path(dataset), data.digest())
    with tempfile.TemporaryDirectory() as scratch:
        results, copy = Path(scratch), Path(scratch, "model")
        write_model(model, copy)  # another process may have replaced `output` by now
        record = training_record(copy, thresholds.model_dump(), cost)
        if register is not None:
            from uarchlab.workflows.evaluate import write_results

            write_json(results / TRAINING_COST_FILE, cost)
            write_results(model, copy, splits, register, results)
            record = results_record(copy, results, thresholds.model_dump() | holdout.model_dump())
        return Trained(model, log_model(experiment, replace(record, seconds=time.perf_counter() - started)))


def fit_model(
    splits: Splits,
    selection: Selection,
    method: str,
    settings: Options,
    seed: int,
    output: Path,
    folds: int | None = None,
) -> tuple[Model, dict[str, float]]:
    """The model, which is written to `output`, and what fitting it cost."""
    with stopwatch("training") as cost:
        model = Model.fit(splits.training, selection, method, settings, seed, splits.validation, folds)
    write_model(model, output)
    return model, cost


def grow(
    model: str | Path, dataset: str | Path, output: str | Path, *, selection: Options = None, limits: Options = None
) -> Trained:
    """Add to `model` the workloads and units that are new in `dataset`, and write the result to `output`."""
    earlier, thresholds = load_model(model), SelectionSettings.parse(selection, "selection")
    training = _validated(Path(dataset), limits, Path(output)).split("train")
    align(training, earlier.card, earlier.method.counters)  # refuses counters from another source
    grown = earlier.grow(training, _select(earlier.method, training, thresholds))
    write_model(grown, Path(output))
    return Trained(grown)


def combine(models: Sequence[str | Path], output: str | Path) -> Model:
    """Write the ensemble of `models` to `output`. Nothing is fitted again."""
    ensemble = combining.combine([load_model(model) for model in models])
    write_model(ensemble, Path(output))
    return Model(ensemble.card, ensemble.method)


def _select(method: Method, training: Dataset, thresholds: SelectionSettings) -> Selection:
    return select_counters(training, thresholds) if method.reads_selection else Selection({})


def _validated(dataset: Path, limits: Options, output: Path) -> Dataset:
    check_replaceable(output, KIND)
    checked = Limits.parse(limits, "limits")
    data = read_dataset(dataset)
    from uarchlab.validation.suite import validate_dataset

    validate_dataset(data, checked).require_success(dataset)
    if (data.designs["split"] == "test").all():
        raise InputError(f"{dataset}: has no design whose split is train")
    return data
