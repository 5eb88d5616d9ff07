from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from uarchlab.codesign.frugal import spend
from uarchlab.codesign.search import Measurement, search
from uarchlab.codesign.studies.flags import important_value
from uarchlab.codesign.studies.replay import replay
from uarchlab.codesign.studies.searching import iterative_regret
from uarchlab.codesign.studies.study import FRUGAL, PAPER
from uarchlab.support.errors import InputError


def searched(toy, budget, **options):
    runs = toy.runs.set_index(["program", "setting", "architecture"])[["cycles", "energy"]].to_dict("index")
    asked = []

    def simulate(program, setting, design):
        asked.append((program, setting, design))
        return Measurement(**runs[program, setting, toy.architectures.index[design]])

    settings = {program: list(rows["setting"].unique()) for program, rows in toy.runs.groupby("program")}
    return search(toy.architectures, settings, simulate, "edd", budget, **options), asked


@pytest.mark.parametrize("budget", [48, 79, 80, 81, 131, 5000])
def test_the_search_keeps_its_budget_and_asks_for_no_run_twice(toy, budget):
    found, asked = searched(toy, budget)
    assert len(set(asked)) == len(asked) == len(found.runs) <= budget
    assert {(program, setting, found.best) for program, setting in found.settings.items()} <= set(asked)


@pytest.mark.parametrize(("weights", "limit"), [((1, 1), 1000), ((1, 0), 1000), ((1, 3), 40)])
def test_the_search_finds_the_best_design_that_fits(toy, weights, limit):
    area = toy.architectures[["icache_kib", "dcache_kib"]].sum(axis="columns").to_numpy()
    true = np.exp(np.average([np.log(runs.best("edd")) for runs in toy.programs], axis=0, weights=weights))
    named = dict(zip(("filter", "parser"), weights, strict=True))
    found, asked = searched(toy, 200, weights=named, area=area, area_limit=limit)
    assert max(area[design] for _, _, design in asked) <= limit
    assert found.value == pytest.approx(true[area <= limit].min(), rel=0.005)
    assert ((found.low <= true) & (true <= found.high))[area <= limit].mean() > 0.7


@pytest.mark.parametrize(
    ("budget", "options", "cause"),
    [
        (47, {}, "need 48"),
        (99, {"area": np.ones(64), "area_limit": 0.5}, "no design fits"),
        (99, {"weights": {"other": 1}}, "weight for other"),
        (99, {"weights": {"filter": -1}}, "not negative"),
    ],
)
def test_an_impossible_search_is_refused(toy, budget, options, cause):
    with pytest.raises(InputError, match=cause):
        searched(toy, budget, **options)


def test_completion_depends_on_no_run_that_it_has_not_paid_for(toy):
    honest = spend(toy.programs, "cycles", [150, 150])
    hidden = [
        replace(truth, cycles=paid.runs.cycles.fillna(1.0), counters=0 * truth.counters)
        for truth, paid in zip(toy.programs, honest, strict=True)
    ]
    for first, second in zip(honest, spend(hidden, "cycles", [150, 150]), strict=True):
        assert first.runs.simulations <= 150
        assert list(first.estimate.predicted) == list(second.estimate.predicted)


def test_completion_has_half_the_error_of_the_paper_for_half_its_runs(toy):
    paper, ours = (replay(approach, toy.programs, ["edd"], 20, 0)[0] for approach in (PAPER, FRUGAL))
    assert paper.choice["simulations"] == 2 * (64 + 20 * 15) >= 2 * ours.choice["simulations"]
    assert list(paper.scores["cases"]) == [44, 44]
    assert ours.scores["rmae"].mean() < 0.5 * paper.scores["rmae"].mean()
    assert (ours.choice["regret"], ours.choice["rank_of_best"]) == (0, 1)


def test_the_regret_of_iterative_search_is_the_mean_over_all_orders():
    values = np.array([4.0, 2.0, 3.0, 7.0, 3.0])
    slow = np.mean([np.minimum.accumulate(order) for order in permutations(values)], axis=0) / 2 - 1
    assert iterative_regret(values) == pytest.approx(slow)


def test_a_flag_is_important_only_if_the_best_settings_agree():
    switch, number = pd.Series(["on", "off"] * 20), pd.Series([str(2**power) for power in range(4)] * 10)
    assert important_value(switch[:20:2], switch) == ("on", pytest.approx(184_756 / 847_660_528))
    assert important_value(number[1::4], number)[0] == "2"
    assert important_value(switch[:10], switch) is important_value(number[:10], number) is None
