import numpy as np
import pandas as pd
import pytest

from uarchlab.localize.model import Localizer
from uarchlab.localize.paper.ipc_model import IpcModel, IpcSettings, folds_of_families
from uarchlab.localize.selection import SelectionSettings, select_counters
from uarchlab.support.errors import InputError

FOLDS = np.repeat([0, 1, 2], 40)


def windows(offsets=(0, 0, 0)):
    """IPC follows `stalls`, plus an offset for each architecture that only `hint` gives away."""
    random = np.random.default_rng(0)
    stalls = random.uniform(0, 600, len(FOLDS))
    instructions = 2000 - 2 * stalls + random.normal(0, 80, len(FOLDS)) + np.take(offsets, FOLDS)
    counts = {"stalls": stalls, "issued": 1.1 * instructions, "hint": FOLDS}
    return pd.DataFrame({"cycles": 1000, "instructions": instructions, **counts})


def test_stage_one_drops_what_restates_ipc_and_learns_from_the_rest():
    model = IpcModel.fit(windows(), FOLDS, ["issued", "stalls"], IpcSettings(), seed=0)
    assert model.counters == ["stalls"]
    assert 0.04 < model.rrmse < 0.1


def test_stage_two_sees_the_errors_of_models_that_never_met_the_architecture():
    table = windows(offsets=(0, 0, 1000))
    model = IpcModel.fit(table, FOLDS, ["stalls", "hint"], IpcSettings(counter_share=1), seed=0)
    assert model.errors(table, FOLDS)[FOLDS == 2].mean() == pytest.approx(-1, abs=0.1)
    assert model.errors(table, (FOLDS + 1) % 3)[FOLDS == 2].mean() == pytest.approx(0, abs=0.1)


def test_a_family_shares_a_fold():
    folds = folds_of_families({"b-server": "b", "a": "a", "b": "b", "a-mobile": "a"}, count=2)
    assert folds == {"a": 0, "a-mobile": 0, "b": 1, "b-server": 1}


def test_without_bug_free_designs_the_cause_is_named(dataset):
    buggy = dataset.only(dataset.designs.query("unit != 'none'")["design"])
    with pytest.raises(InputError, match="p2bc needs bug-free training designs"):
        Localizer.fit(buggy, select_counters(buggy, SelectionSettings()), "p2bc", {}, seed=0)
