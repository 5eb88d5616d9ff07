"""The verdict against a reference."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from uarchlab.localize.declarations import with_reference
from uarchlab.localize.slowdown import Tolerance, check_regressions
from uarchlab.localize.stalls.description import description_of
from uarchlab.traces.dataset import Dataset

LOADS = "system.cpu.commitStats0.numLoadInsts"
PHASES = np.array([3.0, 0.5, 1.0, 0.7, 2.0, 0.6, 0.9, 1.5, 0.5, 1.1])


def suite(slowdowns, windows=10, loads=0.3, workloads=None, **measured):
    """Ten windows of 1,000 instructions a workload, whose CPI goes through phases."""
    names = workloads or [f"w{number}" for number in range(len(slowdowns))]
    traces = [
        pd.DataFrame({"window": range(10), "instructions": 1000.0, "cycles": 1000 * PHASES * (1 + slowdown)})
        .assign(design="run", workload=name, **{LOADS: 1000 * loads})
        .head(windows)
        for name, slowdown in zip(names, slowdowns, strict=True)
    ]
    return Dataset.build(pd.concat(traces), measurements=pd.DataFrame({"design": "run", "workload": names, **measured}))


def totals(dataset):
    windows = dataset.counters.groupby(["design", "workload"], as_index=False).sum().assign(window=0)
    return Dataset.build(windows, measurements=dataset.measurements)


def check(after, before, **tolerance):
    joined = with_reference(after, before)
    references = {"run": joined.labels["reference"]["run"]}
    return check_regressions(joined, references, Tolerance(**tolerance), description_of(joined))["run"]


def verdict(after, before, **tolerance):
    return check(after, before, **tolerance).verdict.word


@settings(max_examples=100)
@given(
    tolerance=st.sampled_from([None, 0, 0.5, 5, 20]),
    excess=st.floats(1e-4, 3),
    others=st.lists(st.floats(-0.9, 0.5), max_size=5),
    windows=st.tuples(st.integers(1, 10), st.integers(1, 10)),
    loads=st.sampled_from([0.3, 0.305, 0.6]),
    clock=st.sampled_from([1.0, 0.5, 1.002, 3.0]),
    lost=st.integers(0, 5),
)
def test_no_slower_workload_passes_on_a_deterministic_source(tolerance, excess, others, windows, loads, clock, lost):
    slower = clock * (1 + (1 if tolerance is None else tolerance) / 100 + excess) - 1
    after = suite([slower, *others[lost:]], windows[0], loads, clock_ghz=clock)
    found = check(after, suite([0] * (1 + len(others)), windows[1], clock_ghz=1.0), tolerance=tolerance)
    assert found.verdict.word != "no-bug"
    assert found.workloads["w0"].status == "slower" or loads != 0.3


def test_the_tolerance_is_set_when_asking():
    before = suite([0, 0, 0])
    assert verdict(suite([0.13, -0.03, -0.2]), before) == "bug"
    assert verdict(suite([0.13, -0.03, -0.2]), before, tolerance=15) == "no-bug"
    assert verdict(suite([0.002, 0.002, 0.002]), before) == "bug"
    assert verdict(suite([0.002, 0.002, 0.002]), before, tolerance=0.5) == "no-bug"
    assert verdict(suite([0.008, -0.008, 0]), before) == verdict(before, before, tolerance=0) == "no-bug"


def test_runs_of_unequal_length_are_compared_on_what_they_share():
    found = check(suite([0.27], windows=9), suite([0]))
    assert (found.verdict.word, found.slowdown) == ("bug", pytest.approx(0.27))
    assert check(suite([0], windows=5), suite([0])).slowdown == 0
    assert [verdict(suite([0], windows=kept), suite([0])) for kept in (5, 4)] == ["no-bug", "unfamiliar"]


def test_a_run_cut_inside_a_window_is_no_bug_for_that():
    cut = suite([0], windows=8)
    cut.counters.loc[7, ["instructions", "cycles", LOADS]] = [100, 1200, 30]
    assert verdict(cut, suite([0])) == "unfamiliar"


@pytest.mark.parametrize(("share", "word"), [(0.3, "bug"), (0.9, "bug"), (1.2, "no-bug"), (3, "no-bug")])
def test_runs_that_were_stopped_by_time_are_compared_by_their_rates(share, word):
    before, after = totals(suite([0])), totals(suite([0]))
    after.counters[["instructions", LOADS]] *= share
    assert verdict(after, before) == word


def test_a_run_that_failed_early_is_not_compared_with_a_whole_one():
    failed = totals(suite([4.0]))
    failed.counters[["instructions", "cycles", LOADS]] /= 1000
    found = check(failed, totals(suite([0])))
    assert (found.verdict.word, found.slowdown) == ("unfamiliar", None)
    assert "less than a tenth" in found.verdict.reason


def test_where_clocks_differ_time_is_compared():
    found = check(suite([0.6], clock_ghz=3.0), suite([0], clock_ghz=1.0))
    assert (found.verdict.word, found.slowdown) == ("no-bug", pytest.approx(1.6 / 3 - 1))
    assert "the clocks differ (3 GHz against 1)" in found.verdict.reason
    assert verdict(suite([-0.1], clock_ghz=0.5), suite([0], clock_ghz=1.0)) == "bug"


def test_other_code_and_missing_workloads_are_not_checked():
    found = check(suite([0.5], loads=0.4), suite([0]))
    assert (found.verdict.word, found.unchecked) == ("unfamiliar", ["not checked, since other code or inputs ran: w0"])
    found = check(suite([0]), suite([0, 0, 0]))
    assert found.verdict.word == "unfamiliar"
    assert found.unchecked == ["not checked, since only the reference has them: w1, w2"]
    assert verdict(suite([0.1]), suite([0, 0, 0])) == "bug"


@pytest.mark.parametrize(
    ("slowdown", "error", "word"),
    [(0.02, 0.0013, "bug"), (0.002, 0.0013, "no-bug"), (0.02, 0.007, "no-bug"), (0.02, 0.05, "unfamiliar")],
)
def test_stated_errors_are_the_noise(slowdown, error, word):
    measured = {"format": "perf", "cpi_error": error, "repeats": 10}
    assert verdict(suite([slowdown] * 4, **measured), suite([0] * 4, **measured)) == word


def test_few_repeats_rarely_raise_a_false_alarm():
    random = np.random.default_rng(0)

    def measured():
        runs = random.normal(0, 0.01, (4, 3))
        return suite(runs.mean(1), 1, format="perf", cpi_error=runs.std(1, ddof=1) / 3**0.5, repeats=3)

    assert [verdict(measured(), measured()) for _ in range(50)].count("bug") <= 2


def test_without_evidence_on_a_noisy_source_only_a_gross_change_is_believed():
    before = suite([0, 0], format="perf")
    words = [verdict(suite([slowdown] * 2, format="perf"), before) for slowdown in (-0.2, 0, 0.001, 0.04, 0.2)]
    assert words == ["no-bug", "no-bug", "unfamiliar", "unfamiliar", "bug"]
    assert "cannot be told from noise" in check(suite([0.04] * 2, format="perf"), before).verdict.reason
    assert verdict(suite([0.04] * 2, format="perf"), before, noise=0.5) == "bug"


def test_several_seeds_give_a_simulator_noise():
    seeded = suite([0, 0], format="champsim", cpi_error=0.004, repeats=8)
    assert verdict(suite([0.015, -0.01], format="champsim"), seeded) == "no-bug"
    assert verdict(suite([0.015, -0.01], format="champsim"), suite([0, 0], format="champsim")) == "bug"


def test_a_stall_after_the_last_shared_instruction_does_not_pass():
    windows = suite([0]).counters
    stall = windows.tail(1).assign(window=10, instructions=3.0, cycles=5000.0, **{LOADS: 1.0})
    stalled = Dataset.build(pd.concat([windows, stall]))
    assert (verdict(stalled, suite([0])), verdict(stalled, stalled)) == ("unfamiliar", "no-bug")


def test_the_reason_gives_the_noise_of_the_workload_that_was_not_checked():
    errors = {"format": "perf", "repeats": 10, "cpi_error": [0.001, 0.001, 0.1]}
    found = check(suite([0.04, 0, 0.1], **errors), suite([0, 0, 0], **errors))
    assert "most clearly 4.0% slower, in w0" in found.verdict.reason
    assert "up to 38% cannot be told from noise" in found.workloads["w2"].cause


def test_seeds_do_not_hide_a_loss_that_every_workload_shows():
    seeds = {"format": "gem5", "repeats": 3, "cpi_error": 0.006}
    before = suite([0] * 4, **seeds)
    assert verdict(suite([0.015] * 4, **seeds), before) == "bug"
    assert verdict(suite([0.015, -0.01, 0.005, 0], **seeds), before) == "no-bug"


def test_workloads_that_differ_only_in_letter_case_stay_apart():
    runs = suite([0, 1], workloads=["FFT", "fft"])
    assert verdict(runs, runs) == "no-bug"
