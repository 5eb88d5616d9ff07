"""The verdict without a reference."""

import numpy as np
import pandas as pd
import pytest

from uarchlab.localize.alarm import Alarm
from uarchlab.localize.holdout import HoldoutSettings, hold_out
from uarchlab.localize.selection import Selection
from uarchlab.localize.totals import merge_windows
from uarchlab.support.errors import InputError
from uarchlab.traces.dataset import Dataset
from uarchlab.workflows.load import Model, load_model


def fitted(healthy, buggy):
    is_bug = pd.Series([False] * len(healthy) + [True] * len(buggy))
    return Alarm.fit(pd.Series([*healthy, *buggy], dtype=float), is_bug, len(healthy))


def test_the_limit_is_the_tabulated_tolerance_limit():
    """The one-sided factor for 99% of a normal population, from 5 values and with 90% confidence, is 4.666."""
    alarm = fitted([4, 4, 5, 6, 6], [7, 7, 20, 30])
    assert (alarm.no_bug_limit, alarm.bug_limit) == (7, 9.67)
    assert [alarm.word(odds) for odds in (7, 9, 10)] == ["no-bug", "unfamiliar", "bug"]


@pytest.mark.parametrize("architectures", [4, 12])
def test_scores_that_always_favour_a_bug_rarely_raise_a_false_alarm(architectures):
    random = np.random.default_rng(0)
    alarms = [fitted(random.normal(3, 1, architectures), random.normal(15, 3, 40)) for _ in range(100)]
    healthy, buggy = random.normal(3, 1, 100), random.normal(15, 3, 100)
    assert np.mean([alarm.word(odds) == "bug" for alarm in alarms for odds in healthy]) < 0.02
    assert np.mean([alarm.word(odds) == "bug" for alarm in alarms for odds in buggy]) > 0.9


def test_even_odds_are_never_a_bug():
    assert fitted([-5, -5, -5], [9]).word(0) == "no-bug"


@pytest.mark.parametrize("name", ["prior", "random"])
def test_a_method_whose_scores_do_not_separate_says_so(dataset, name):
    answers = Model.fit(dataset.split("train"), Selection({}), name, {}, 0).locate(dataset.split("test"))
    assert {answer.verdict for answer in answers} == {"unfamiliar"}
    assert "did not separate" in answers[0].reason


def test_a_method_that_separates_tells_both_ways_and_accepts_parameters(model_folder, dataset):
    healthy = dataset.only(["new-0_bug-free", "new-1_bug-free"])
    model, buggy = load_model(model_folder), dataset.only(["new-0_fetch.slow.c"])
    assert [answer.verdict for answer in model.locate(healthy, architecture={"rob": 8})] == ["no-bug", "no-bug"]
    assert model.locate(buggy)[0].verdict == "bug"


@pytest.mark.parametrize(("share", "verdict"), [(0.6, "bug"), (0.4, "unfamiliar")])
def test_without_folds_the_validation_architectures_calibrate_if_there_are_three(dataset, share, verdict):
    training, validation = hold_out(dataset, HoldoutSettings(validation_share=share))
    model = Model.fit(training, Selection({}), "stalls", {}, 0, validation, folds=0)
    (answer,) = model.locate(dataset.only(["old-0_rob.slow.a"]))
    assert (answer.verdict, "and had 2" in answer.reason) == (verdict, verdict == "unfamiliar")


def test_one_fold_is_refused(dataset):
    with pytest.raises(InputError, match="folds must be"):
        Model.fit(dataset, Selection({}), "prior", {}, 0, folds=1)


def test_windows_are_merged_only_where_the_same_counters_were_measured():
    windows = {"design": "a", "workload": list("xxxxy"), "window": [0, 1, 2, 3, 0], "instructions": 2**30}
    table = pd.DataFrame(windows | {"cycles": 1, "misses": [1, 2, None, 4, 5]}).astype({"instructions": "int32"})
    dataset = Dataset.build(table)
    merged = merge_windows(dataset).counters.fillna(-1)[["instructions", "misses"]]
    assert merged.to_numpy().tolist() == [[2**31, 3], [2**30, -1], [2**30, 4], [2**30, 5]]
