"""Score designs of architectures that a method was not fitted on, and fit its alarms to those scores."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from uarchlab.localize.alarm import FEWEST_ARCHITECTURES, Alarm
from uarchlab.localize.holdout import assign_folds
from uarchlab.localize.method import Method
from uarchlab.localize.selection import Selection
from uarchlab.support.errors import InputError
from uarchlab.support.progress import progress
from uarchlab.traces.dataset import BUG_FREE, Dataset


def calibrate(
    method: Method, training: Dataset, selection: Selection, validation: Dataset | None, folds: int
) -> dict[str, Alarm]:
    """The fitted `method`'s alarm for `undeclared` designs, and for `declared` ones if it reads parameters.

    The scores are those of `validation`, and of `training` by cross-validation in so many `folds`.
    """
    parts = [training] * (folds > 0) + [validation] * (validation is not None)
    situations = ["undeclared", *["declared"] * bool(method.parameters)]
    labels = pd.concat([training.labels[:0], *(part.labels.assign(family=part.families) for part in parts if part)])
    # Where all designs are of one architecture, each is a sample of its own.
    names = labels.index.to_series()
    samples = names if training.families.nunique() < 2 and not validation else labels["family"].fillna(names)
    samples = samples[labels["unit"] == BUG_FREE]
    if samples.nunique() < FEWEST_ARCHITECTURES:
        return dict.fromkeys(situations, Alarm.without_data(samples.nunique()))

    tables = [pd.DataFrame(columns=situations, dtype=float)]
    if validation:
        tables.append(_log_odds(method, validation, training.workloads, situations))
    tables += _cross_validate(method, training, selection, folds, situations)
    table = pd.concat(tables).dropna()
    is_bug, architectures = labels["unit"][table.index] != BUG_FREE, samples.reindex(table.index).nunique()
    return {situation: Alarm.fit(table[situation], is_bug, architectures) for situation in situations}


def _cross_validate(
    method: Method, training: Dataset, selection: Selection, folds: int, situations: list[str]
) -> Iterator[pd.DataFrame]:
    assigned = assign_folds(training, max(folds, 1))
    for fold in progress(range(folds), "Calibrating the alarm", folds):
        rest, aside = training.only(assigned.index[assigned != fold]), training.only(assigned.index[assigned == fold])
        if rest.designs["unit"].nunique() < 2 or aside.designs.empty:
            continue
        refitted = type(method)(method.settings, method.seed)
        with suppress(InputError):  # the other folds may be too little for the method
            refitted.fit(rest, selection)
            yield _log_odds(refitted, aside, rest.workloads, situations)


def _log_odds(method: Method, designs: Dataset, workloads: list[str], situations: list[str]) -> pd.DataFrame:
    """By design and situation. A design that the method finds unfamiliar raises no alarm, and is left out."""
    windows = designs.counters[designs.counters["workload"].isin(workloads)]
    run = Dataset(windows, designs.designs.assign(reference=None), designs.architectures)
    columns = {}
    for situation in situations:
        scores = method.score_run(run if situation == "declared" else replace(run, architectures=None))
        columns[situation] = scores.bug_log_odds.drop(list(scores.unfamiliar))
    return pd.DataFrame(columns)
