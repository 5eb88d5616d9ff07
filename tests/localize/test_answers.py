from dataclasses import replace
from pathlib import Path

import pytest
from samples import SYMPTOMS, save_run

import uarchlab
from uarchlab.support.errors import InputError
from uarchlab.traces.dataset import Dataset

DESIGN = "new-0_rob.slow.c"


@pytest.fixture(scope="module")
def model(model_folder):
    return uarchlab.load_model(model_folder)


@pytest.fixture
def windows(dataset):
    return dataset.only([DESIGN]).counters


def test_reset_dumps_cumulative_dumps_and_the_table_give_one_answer(model, dataset):
    (expected,) = model.locate(dataset.only([DESIGN]))
    assert (expected.verdict, expected.ranking[0].unit) == ("bug", "rob")
    for name in ("reset", "cumulative"):
        run = save_run(dataset, DESIGN, Path(name), cumulative=name == "cumulative")
        assert model.locate(run) == [replace(expected, design=name)]


def test_a_healthy_design_has_no_bug(model, dataset):
    assert model.locate(dataset.only(["new-1_bug-free"]))[0].verdict == "no-bug"


def test_workloads_match_in_any_letter_case_and_unknown_ones_are_named(model, windows):
    (answer,) = model.locate(
        Dataset.build(windows.rename(columns=str.lower).replace({"workload": {"fft": "FFT", "crc": "other"}}))
    )
    assert (answer.missing_workloads, answer.unknown_workloads) == (["crc"], ["other"])
    assert answer.ranking == model.locate(Dataset.build(windows.query("workload != 'crc'")))[0].ranking


def test_an_absent_gem5_stat_is_zero(model, windows):
    rare = {workload: [] for workload in model.card.workloads}
    lenient = replace(model, card=model.card.model_copy(update={"expected_counters": rare}))
    absent, zero = windows.drop(columns=SYMPTOMS["rob"]), windows.assign(**{SYMPTOMS["rob"]: 0})
    assert lenient.locate(Dataset.build(absent)) == lenient.locate(Dataset.build(zero))
    assert lenient.locate(Dataset.build(absent)) != lenient.locate(Dataset.build(windows))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (
            lambda table: table.rename(columns=lambda name: name.replace("cpu", "core")),
            "another source or version: .*rename.ROBFullEvents",
        ),
        (lambda table: table.assign(workload="x" + table["workload"]), "has none of the model's workloads"),
        (lambda table: table.assign(cycles=-table["cycles"]), "counter cycles: is negative"),
    ],
)
def test_a_run_that_cannot_be_answered_is_refused(model, windows, change, cause):
    with pytest.raises(InputError, match=cause):
        model.locate(Dataset.build(change(windows)))
