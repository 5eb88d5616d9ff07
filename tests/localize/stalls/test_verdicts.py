"""Bug, no bug or unfamiliar: alone, against a reference, and through noise."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from samples import GEM5_SET
from toy_pipeline import DESCRIPTION, WORKLOADS, design, fit, outcome, run

from uarchlab.localize.evaluation.accuracy import evaluate_on
from uarchlab.localize.stalls.parameters import Parameter
from uarchlab.reports.answer_text import show_answer
from uarchlab.support.errors import InputError
from uarchlab.traces.dataset import Dataset
from uarchlab.traces.storage import read_dataset


@pytest.mark.parametrize(
    ("windows", "declared", "reason"),
    [
        (design("run", entries=8), {"entries": 8}, "entries is 8, where the training designs have 32 to 96"),
        (design("run", entries=2), None, "well outside"),
        (design("run").assign(loads=9000, stores=50), {"entries": 64}, "other code"),
        (design("run").query("window < 2 or workload != 'fft'"), {"entries": 64}, "than in training, for fft"),
    ],
)
def test_a_design_unlike_any_in_training_is_unfamiliar(model, windows, declared, reason):
    (answer,) = model.locate(Dataset.build(windows), architecture=declared)
    assert answer.verdict == "unfamiliar"
    assert reason in answer.reason


def test_a_reference_shows_a_bug_that_costs_a_tenth_of_a_percent(model):
    weak = run(bug="front", strength=0.01)
    assert 0.001 < weak.counters["cycles"].sum() / run().counters["cycles"].sum() - 1 < 0.0011
    assert outcome(model.locate(weak, run())) == ("bug", "front")
    assert model.locate(run(), run())[0].verdict == model.locate(run(), weak)[0].verdict == "no-bug"


def test_noise_on_every_count_hides_no_plain_bugs_unit(model):
    def jitter(dataset, seed):
        names, windows = ["cycles", *dataset.counter_names], dataset.counters.copy()
        windows[names] *= np.random.default_rng(seed).lognormal(0, 0.03, (len(WORKLOADS), len(names))).repeat(5, 0)
        return Dataset.build(windows)

    for seed in range(8):
        slow = jitter(run(bug="front", strength=2), 100 + seed)
        assert outcome(model.locate(slow, jitter(run(), seed), noise=3)) == ("bug", "front")


def test_neither_noise_on_gem5s_timing_counts_nor_an_absent_stat_is_a_bug():
    data = read_dataset(GEM5_SET).split("train")
    data = replace(data, counters=data.counters.groupby(["design", "workload"], as_index=False).sum().assign(window=0))
    data = data.only(data.designs.query("variation != 'a'")["design"])
    model, healthy = fit(data), data.only(["skylake-like_bug-free"])
    timing = [name for name in healthy.counters if "ommit" not in name and "." in name] + ["cycles"]
    for seed in range(4):
        windows = healthy.counters.astype(dict.fromkeys(timing, float))
        windows[timing] *= np.random.default_rng(seed).lognormal(0, 0.02, (len(windows), len(timing)))
        noisy = replace(healthy, counters=windows)
        assert model.locate(noisy)[0].verdict == "no-bug"
        assert model.locate(noisy, healthy, noise=2, tolerance=10)[0].verdict == "no-bug"
    older = Dataset.build(healthy.counters.drop(columns="system.cpu.rob.reads"), healthy.designs, healthy.architectures)
    assert model.locate(older)[0].verdict == "no-bug"


def test_a_trace_that_was_cut_short_neither_raises_an_alarm_nor_hides_a_bug(model):
    def phased(bug=None, windows=5):
        table = design("run", bug=bug).query("window < @windows or workload != 'fft'")
        return Dataset.build(table.assign(cycles=table["cycles"] + 20_000 * (table["window"] == 0)))

    (answer,) = model.locate(phased(windows=2), phased())
    assert (answer.verdict, answer.reason.endswith("other: fft")) == ("unfamiliar", True)
    assert model.locate(phased(windows=4), phased())[0].verdict == "no-bug"
    assert outcome(model.locate(phased("back"), phased(windows=2))) == ("bug", "back")


def test_only_workloads_that_the_reference_has_are_compared(model):
    reference = Dataset.build(design("run").query("workload != 'zip'").replace({"workload": {"fft": "FFT"}}))
    (answer,) = model.locate(run(bug="back"), reference)
    assert (*outcome([answer]), answer.missing_workloads) == ("bug", "back", ["zip"])
    with pytest.raises(InputError, match="in common"):
        model.locate(Dataset.build(design("run").query("workload == 'zip'")), reference)


def test_a_reference_in_the_designs_table_is_used_by_locate_and_kept_apart_by_evaluate(model, study):
    testing = study.split("test")
    referred = replace(testing, designs=testing.designs.assign(reference="new-none-0"))
    answer = next(answer for answer in model.locate(referred) if answer.design == "new-back-0.7")
    assert [answer] == model.locate(testing.only([answer.design]), testing.only(["new-none-0"]))
    evaluation = evaluate_on(model, referred)
    pd.testing.assert_frame_equal(evaluation.cases, evaluate_on(model, testing).cases)
    assert (len(evaluation.cases), len(evaluation.regression.cases)) == (9, 8)
    assert evaluation.regression.verdicts["detected"] == 8


def test_a_parameter_that_was_constant_in_training_may_explain_a_bug(study):
    training = study.split("train")
    model = fit(replace(training, architectures=training.architectures.assign(lines=64)), description=DESCRIPTION)
    buggy = run(bug="cache")
    assert outcome(model.locate(buggy, architecture={"entries": 64, "lines": 64})) == ("bug", "cache")
    (answer,) = model.locate(buggy, architecture={"entries": 64, "lines": 32})
    assert (answer.verdict, answer.reason) == ("unfamiliar", "lines is 32, where the training designs have 64")
    assert model.locate(run(), architecture={"entries": 64, "lines": 32})[0].verdict == "no-bug"


def test_a_parameter_that_no_signal_is_given_may_explain_misses_but_no_stall(study):
    training = study.split("train")
    model = fit(
        replace(training, architectures=training.architectures.assign(lines=[64, 128] * 4)), description=DESCRIPTION
    )
    declared = {"entries": 64, "lines": 48}
    assert outcome(model.locate(run(bug="cache"), architecture=declared)) == ("unfamiliar", "cache")
    assert outcome(model.locate(run(bug="back"), architecture=declared)) == ("bug", "back")


def test_no_bug_names_what_it_could_not_see(study):
    model = fit(study.split("train"), description=DESCRIPTION | {"unobserved": ["cache"]})
    (answer,) = model.locate(Dataset.build(design("run").query("workload != 'zip'")))
    assert answer.verdict == "no-bug"
    assert all(
        part in answer.reason for part in ("no counter shows, in cache", "parameters (entries)", "workloads (zip)")
    )


def test_a_unit_without_counters_is_named_and_left_unchecked(study, capsys):
    def padded(windows):
        return windows.assign(**{f"other{number}": 7 for number in range(5)})

    training = study.split("train")
    model = fit(replace(training, counters=padded(training.counters)), description=DESCRIPTION)
    whole, lacking = (
        Dataset.build(padded(design("run"))),
        Dataset.build(padded(design("run").drop(columns="cache.misses"))),
    )
    assert model.locate(whole)[0].unchecked == []
    (alone,), (compared,) = model.locate(lacking), model.locate(lacking, lacking)
    assert alone.units_without_counters == compared.units_without_counters == ["cache"]
    assert (len(alone.unchecked), compared.unchecked) == (1, [])
    show_answer(compared)
    assert "no counters for these units, so a bug there would be missed or misplaced: cache" in capsys.readouterr().out


def test_a_choice_is_familiar_in_any_spelling():
    parameter = Parameter.fit(pd.Series(["tournament", "bimode"], name="predictor"))
    declared = pd.DataFrame({"predictor": ["tournamentbp", "bi-mode", "tage"]}, index=["a", "b", "c"])
    assert list(parameter.out_of_range(declared)) == ["c"]
    assert (parameter.encode(declared) > 0).tolist() == [[False, True], [True, False], [False, False]]


def test_an_undeclared_structure_that_is_smaller_than_any_in_training_is_no_alarm(study):
    def with_occupancy(windows, entries):
        return windows.assign(**{"queue.occupancy": windows["queue.full"] * entries})

    training = study.split("train")
    entries = training.labels["architecture"].map(training.architectures.set_index("architecture")["entries"])
    training = replace(training, counters=with_occupancy(training.counters, training.counters["design"].map(entries)))
    bound = {"count": "queue.full", "scale": "bound", "given": ["queue.occupancy over entries"]}
    signals = [*DESCRIPTION["signals"], {"unit": "queue", "meaning": "full too soon", **bound}]
    model = fit(training, description=DESCRIPTION | {"signals": signals})
    small = Dataset.build(with_occupancy(design("run", entries=28), 28))
    (undeclared,) = model.locate(small)
    assert (undeclared.verdict, undeclared.reason.endswith("declare entries")) == ("unfamiliar", True)
    assert model.locate(small, architecture={"entries": 28})[0].verdict == "no-bug"
    assert outcome(model.locate(small, architecture={"entries": 64})) == ("bug", "queue")
