import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from localize.accounting.o3_runs import blocked, counters_of, flat_out, icache_miss, pair_of, squashes

from uarchlab.localize.accounting.causes import Cause
from uarchlab.localize.accounting.loss import UNEXPLAINED, split_loss
from uarchlab.localize.accounting.top_down import top_down
from uarchlab.localize.pair_rates import PairRates, RunRates

WORK = flat_out(2500)


def lost_cycles(before, after, source="gem5"):
    losses = split_loss(pair_of(before, after), source)
    assert losses[-1].cause == UNEXPLAINED
    cycles = {loss.cause: round(loss.cycles[0] * before["instructions"]) for loss in losses}
    return {cause: lost for cause, lost in cycles.items() if lost}


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ([squashes(10)], [squashes(60)], {Cause.BRANCH_MISPREDICTS: 500}),
        ([squashes(10)], [squashes(10), squashes(30, mispredicted=False)], {Cause.MACHINE_CLEARS: 300}),
        ([squashes(10)], [squashes(10, wrong_path_cycles=24)], {Cause.MISPREDICTION_PENALTY: 200}),
        ([], [icache_miss(100, asleep=300)], {Cause.INSTRUCTION_CACHE: 400}),
        ([], [{"numCycles": 70, "rename.idleCycles": 70}], {Cause.FETCH_LATENCY: 70}),
        ([], [{"numCycles": 90, "rename.serializeStallCycles": 90}], {Cause.SERIALIZATION: 90}),
        ([blocked(500, miss_cycles=400)], [blocked(900, miss_cycles=800)], {Cause.MEMORY_BOUND: 400}),
        ([blocked(500, miss_cycles=400)], [blocked(900, miss_cycles=400)], {Cause.REORDER_BUFFER: 400}),
        ([blocked(500, by="IQ")], [blocked(600, by="ROB")], {Cause.REORDER_BUFFER: 100}),
        ([blocked(500)], [icache_miss(700, asleep=0)], {Cause.INSTRUCTION_CACHE: 200}),
        ([squashes(20)], [squashes(10), blocked(400)], {Cause.BRANCH_MISPREDICTS: -100, Cause.REORDER_BUFFER: 400}),
        ([blocked(900, miss_cycles=800)], [blocked(500, miss_cycles=400)], {Cause.MEMORY_BOUND: -400}),
    ],
)
def test_a_loss_on_gem5_goes_to_what_changed(before, after, expected):
    found = lost_cycles(counters_of(WORK, *before), counters_of(WORK, *after))
    assert found == {cause.words: cycles for cause, cycles in expected.items()}


@pytest.mark.parametrize("stats", [{}, {"rename.blockCycles": 5000}, {"idleCycles": 5000}])
def test_cycles_without_a_counted_reason_stay_unexplained(stats):
    assert lost_cycles(counters_of(WORK), counters_of(WORK, {"numCycles": 5000, **stats})) == {UNEXPLAINED: 5000}


CHAMPSIM = {"instructions": 10_000, "cycles": 20_000, "l1d.total.misses": 500, "branch.mispredictions": 100}


def test_champsims_misses_explain_no_more_than_they_grew_by():
    before = CHAMPSIM | {"l1d.miss_cycles": 5000}
    after = before | {"cycles": 25_000, "l1d.miss_cycles": 6000, "branch.mispredictions": 150}
    expected = {Cause.BRANCH_MISPREDICTS.words: 1000, Cause.MEMORY_BOUND.words: 1000, UNEXPLAINED: 3000}
    assert lost_cycles(before, after, "champsim") == expected


def test_overlapping_misses_do_not_take_the_blame_for_any_loss():
    before = CHAMPSIM | {"l1d.miss_cycles": 200_000}
    assert lost_cycles(before, before | {"cycles": 25_000}, "champsim") == {UNEXPLAINED: 5000}


def test_typical_penalties_are_capped_by_the_loss():
    before = {"instructions": 10_000, "cycles": 20_000, "branch-misses": 10}
    after = before | {"cycles": 20_600, "branch-misses": 110}
    assert lost_cycles(before, after, "perf") == {Cause.BRANCH_MISPREDICTS.words: 600}


def test_intels_metrics_split_a_loss():
    slots = {"topdown-retiring": 400, "topdown-bad-spec": 100, "topdown-fe-bound": 200, "topdown-be-bound": 300}
    before = {"instructions": 400, "cycles": 200, **slots, "topdown-mem-bound": 100}
    after = before | {"cycles": 300, "topdown-be-bound": 800, "topdown-mem-bound": 550}
    assert lost_cycles(before, after, "perf") == {Cause.MEMORY_BOUND.words: 90, Cause.CORE_BOUND.words: 10}


def test_an_unknown_source_explains_nothing():
    assert lost_cycles(CHAMPSIM, CHAMPSIM | {"cycles": 21_000}, "none") == {UNEXPLAINED: 1000}


def test_each_workload_is_accounted_for_by_the_events_that_it_has():
    slots = {"topdown-retiring": 400, "topdown-bad-spec": 0, "topdown-fe-bound": 0, "topdown-be-bound": 0}
    before = {"instructions": 400, "cycles": 100, **slots}
    rates = pair_of(before, before | {"cycles": 200, "topdown-fe-bound": 400}).take([0, 0])
    rates.values[:, 1, rates.counters.matching("topdown-*")] = np.nan
    found = {loss.cause: loss.cycles.tolist() for loss in split_loss(rates, "perf")}
    assert found == {Cause.FRONTEND_BOUND.words: [0.25, 0], UNEXPLAINED: [0, 0.25]}


@given(st.integers(0, 2**32))
def test_any_counts_give_causes_that_add_up_and_shares_of_a_whole(seed):
    stats = counters_of(WORK, squashes(9), icache_miss(5, 500), blocked(7), blocked(9, "IQ"), blocked(3, "SQ"))
    stats |= {f"system.cpu.iew.{name}": 1 for name in ("blockCycles", "iqFullEvents", "lsqFullEvents")}
    one = pair_of(stats, stats)
    random = np.random.default_rng(seed)
    shape = (2, 20, len(one.counters.names))
    values = random.exponential(size=shape) ** 3 * (random.random(shape) > 0.1)
    values[..., one.counters.matching("cycles")] += 0.1
    rates = PairRates(one.counters, list("abcdefghijklmnopqrst"), values, np.ones(shape[:2]))
    assert sum(loss.cycles for loss in split_loss(rates, "gem5")) == pytest.approx(rates.cpi[1] - rates.cpi[0])

    found = top_down(RunRates(rates.counters, rates.workloads, values[:1], rates.clocks[:1]), "gem5")
    assert len(found.top_down) > 5
    for workload, shares in found.top_down.items():
        assert sum(shares.values()) == pytest.approx(1)
        assert all(0 <= share <= 1 for share in (shares | found.second_level[workload]).values())
