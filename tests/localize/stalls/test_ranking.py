"""Which unit `stalls` blames."""

import numpy as np
import pytest
from toy_pipeline import DESCRIPTION, design, fit, outcome, run

from uarchlab.traces.dataset import Dataset


def test_a_unit_without_training_bugs_is_found_with_its_evidence(model):
    (answer,) = model.locate(run(bug="front"), architecture={"entries": 64})
    assert outcome([answer]) == ("bug", "front")
    assert sum(suspect.score for suspect in answer.ranking) == pytest.approx(1, abs=1e-4)
    (sign,) = answer.ranking[0].evidence
    assert (sign.meaning, sign.counters) == ("blocked alone", ["front.blocked"])
    for place in sign.workloads:
        # 4,000 cycles in 50,000 instructions.
        assert place.observed - place.expected == pytest.approx(80, abs=1)
        assert place.windows == [2]


def test_a_stall_is_blamed_on_the_stage_where_it_starts(model):
    assert outcome(model.locate(run(bug="back"))) == ("bug", "back")


def test_a_small_queue_is_a_bug_only_if_a_large_one_was_intended(model):
    small = run(entries=36)
    assert model.locate(small, architecture={"entries": 36})[0].verdict == "no-bug"
    assert outcome(model.locate(small, architecture={"Entries": 90})) == ("bug", "queue")
    assert model.locate(small)[0].missing_parameters == ["entries"]


def test_with_two_bugs_both_units_come_first(model):
    windows = design("run", bug="cache")
    windows[["front.blocked", "cycles"]] += 800
    (answer,) = model.locate(Dataset.build(windows), architecture={"entries": 64})
    assert {suspect.unit for suspect in answer.ranking[:2]} == {"front", "cache"}


def test_without_a_description_labels_alone_serve(study):
    (answer,) = fit(study.split("train")).locate(run(bug="cache"))
    assert outcome([answer]) == ("bug", "cache")
    assert {suspect.unit for suspect in answer.ranking} == {"back", "queue", "cache"}
    assert answer.ranking[0].evidence[0].counters == ["cache.misses"]


@pytest.mark.parametrize(
    "kept",
    ["architecture == 'e'", "unit != 'none'", "design in ['e-cache-0.7', 'e-none-0']"],
    ids=["one architecture", "no bug-free design", "two designs"],
)
def test_little_training_data_gives_a_ranking_but_no_verdict(study, kept):
    model = fit(study.only(study.split("train").designs.query(kept)["design"]), description=DESCRIPTION)
    assert outcome(model.locate(run(entries=72, bug="cache", strength=0.7))) == ("unfamiliar", "cache")
    assert outcome(model.locate(run(bug="cache"), run())) == ("bug", "cache")


def test_a_null_cell_does_not_unbalance_an_account(model):
    windows = design("run").reset_index(drop=True)
    windows.loc[windows["window"] == 0, ["front.blocked", "back.blocked", "queue.full"]] = [1500, 1500, 1500]
    whole = model.locate(Dataset.build(windows))[0].verdict
    windows.loc[windows["window"] == 0, "back.blocked"] = np.nan
    (answer,) = model.locate(Dataset.build(windows))
    assert answer.verdict == whole
    assert not [sign for one in answer.ranking for sign in one.evidence if sign.meaning.startswith("blocked")]
