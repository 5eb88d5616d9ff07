from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import GEM5_SET, save_tables

import uarchlab
from uarchlab.localize.evaluation.accuracy import evaluate_on
from uarchlab.localize.evaluation.impact import impacts
from uarchlab.localize.evaluation.ranking import true_ranks, wilson_interval
from uarchlab.localize.evaluation.workload_count import accuracy_by_workload_count
from uarchlab.localize.holdout import HoldoutSettings, hold_out
from uarchlab.localize.model import Localizer
from uarchlab.localize.results import MethodResult
from uarchlab.localize.selection import SelectionSettings, select_counters
from uarchlab.reports.evaluation_files import evaluation_json
from uarchlab.reports.results_page import fill_tables
from uarchlab.support.errors import InputError
from uarchlab.traces.dataset import Dataset
from uarchlab.traces.storage import read_dataset


def test_a_tie_counts_against_and_an_unknown_unit_never_ranks():
    scores = pd.DataFrame(
        [[0.9, 0.1, 0.0], [0.5, 0.5, 0.0], [0.2, 0.2, 0.2], [np.nan, 0, 0], [1, 0, 0]], columns=[*"abc"]
    )
    assert true_ranks(scores, pd.Series([*"aaaaz"])).tolist() == [1, 2, 3, np.inf, np.inf]


def test_the_interval_is_wilsons():
    """Newcombe (1998), table 1."""
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


def test_impact_is_the_mean_loss_of_ipc_against_the_reference():
    rows = [("good", "a", 100), ("good", "b", 100), ("bad", "a", 125), ("bad", "b", 100)]
    rows += [(design, workload, 250) for design in ("other", "alone") for workload in "ab"]
    counters = pd.DataFrame(rows, columns=["design", "workload", "cycles"]).assign(window=0, instructions=100)
    designs = pd.DataFrame(
        [
            ("good", "x", "none", None),
            ("bad", "x", "rob", None),
            ("other", "y", "rob", "bad"),
            ("alone", "z", "rob", None),
        ],
        columns=["design", "architecture", "unit", "reference"],
    )
    expected = {"good": 0, "bad": 0.1, "other": 0.55, "alone": np.nan}
    assert impacts(Dataset.build(counters, designs)).to_dict() == pytest.approx(expected, nan_ok=True)


def test_cases_fall_into_the_three_partitions(model_folder, dataset_folder):
    evaluation = uarchlab.evaluate(model_folder, dataset_folder)
    rows = evaluation.accuracy.query("impact == 'over_1pct' and k == 1 and unit == 'all'").set_index("partition")
    assert rows["cases"].to_dict() == {"all": 20, "seen_variations": 12, "unseen_variations": 6, "unseen_types": 2}
    assert rows.loc["all", ["accuracy", "random", "prior"]].tolist() == [1, 0.3333, 0]
    assert np.diag(evaluation.confusion).tolist() == [6, 6, 8]
    counts = {"buggy_designs": 20, "detected": 20, "bug_free_designs": 2, "false_alarms": 0, "unfamiliar": 0}
    assert evaluation.verdicts == counts
    assert rows["bugs"].to_dict() == {"all": 10, "seen_variations": 6, "unseen_variations": 3, "unseen_types": 1}
    kinds = evaluation.bug_types.query("impact == 'any'").set_index("bug_type")[["unseen", "bugs", "cases"]]
    assert kinds.loc[["rob.slow", "rob.small"]].to_numpy().tolist() == [[False, 3, 6], [True, 1, 2]]
    outcome = MethodResult("cbc", evaluation_json(evaluation), {}, {})
    page = fill_tables("<!-- table: unseen_types -->\n<!-- end -->", {"tiny": [outcome]})
    assert page.splitlines()[3:-1] == ["| tiny | rob.small | 1 | 2 | 2 / 2 |"]


def test_a_model_is_not_evaluated_on_what_it_was_trained_on(model_folder, dataset):
    with pytest.raises(InputError, match="was trained on old-0"):
        evaluate_on(uarchlab.load_model(model_folder), dataset)


def test_nor_on_the_same_traces_under_other_labels(model_folder, dataset):
    with pytest.raises(InputError, match="was trained on old-0_bug-free"):
        evaluate_on(
            uarchlab.load_model(model_folder), Dataset.build(dataset.counters, dataset.designs[["design", "unit"]])
        )


@pytest.mark.parametrize(
    ("column", "value", "cause"),
    [
        ("split", "tets", "its split is tets"),
        ("unit", "rbo", "misspelt"),
        ("design", "other", "has 0 rows"),
        ("reference", "nobody", "not in the dataset"),
    ],
)
def test_a_slip_in_a_label_does_not_change_the_figures_silently(model_folder, dataset, column, value, cause):
    designs = dataset.designs.copy()
    designs.loc[designs["design"] == "new-0_rob.slow.c", column] = value
    with pytest.raises(InputError, match=cause):
        uarchlab.evaluate(model_folder, save_tables(Dataset(dataset.counters, designs), Path("data")))


def test_one_test_design_for_each_unit_is_no_slip(model_folder, dataset):
    few = dataset.only(["new-0_rob.slow.c", "new-0_fetch.slow.c"])
    assert len(uarchlab.evaluate(model_folder, save_tables(few, Path("data"))).cases) == 2


def test_accuracy_against_the_number_of_workloads():
    """Workload `a` is right and sure, and `b` and `c` are wrong, so the answer is right just when `a` is in."""
    index = pd.MultiIndex.from_product([["d"], [*"abc"]], names=["design", "workload"])
    votes = pd.DataFrame({"rob": [1, 0, 0], "lsq": [0, 0.1, 0.1]}, index)
    curve = accuracy_by_workload_count(votes, pd.Series({"d": "rob"}))
    assert curve["mean"].tolist() == pytest.approx([1 / 3, 2 / 3, 1], abs=0.12)
    assert curve[["workloads", "lowest", "highest"]].to_numpy().tolist() == [[1, 0, 1], [2, 0, 1], [3, 1, 1]]


def test_names_stay_text_in_tables_and_plots(model_folder, dataset):
    names = {"new-0_rob.small.a": "=1+1", "fetch": r"$\fetch{$"}
    folder = save_tables(Dataset.build(dataset.counters.replace(names), dataset.designs.replace(names)), Path("data"))
    uarchlab.evaluate(model_folder, folder, "report")
    assert "\n'=1+1," in Path("report/cases.csv").read_text()
    assert Path("report/confusion.png").stat().st_size > 0


def top_1_on_gem5(relabel, trees):
    """On the validation architectures."""
    training, validation = hold_out(read_dataset(GEM5_SET), HoldoutSettings())
    selection = select_counters(training, SelectionSettings())
    training = Dataset.build(training.counters, training.designs.assign(unit=relabel(training.designs["unit"])))
    localizer = Localizer.fit(training, selection, "cbc", {"trees": trees}, seed=0)
    return evaluate_on(localizer, validation).overall.iloc[0]


def test_cbc_locates_real_gem5_bugs():
    result = top_1_on_gem5(lambda units: units, trees=15)
    assert (result["impact"], result["cases"]) == ("over_1pct", 53)
    assert result["accuracy"] >= 0.8


def test_shuffled_labels_bring_cbc_down_to_chance():
    assert top_1_on_gem5(np.random.default_rng(0).permutation, trees=8)["accuracy"] < 0.25
