"""Cycle counts worked out on paper, and the all-designs evaluator against the plain simulation."""

import numpy as np
import plain_embedded_core as plain
import pytest
from hypothesis import given
from hypothesis import strategies as st
from simulator.core.handmade import CODE, DATA, Op, trace_of

from uarchsim.errors import SimulationError
from uarchsim.inorder import cacti, costs, space, timing
from uarchsim.inorder.evaluator import Evaluator, evaluate
from uarchsim.inorder.profile import Profile
from uarchsim.programs.catalogue import PROGRAMS
from uarchsim.toolchain.clang import compile_program
from uarchsim.tracing.emulator import Invocation, trace_whole
from uarchsim.tracing.trace import CONTROL_TRANSFERS, INSTRUCTION, STEP, Kind, Trace

MISS = 30 + 16  # of a 32-byte block, as the baseline has
SMALLEST = space.design_number("i4k4w32b-d4k4w32b-b128e1w")
SLOW_DCACHE = space.design_number("i32k32w32b-d128k32w8b-b512e1w")
SLOW_ICACHE = space.design_number("i64k32w32b-d32k32w32b-b512e1w")


def assert_same(profile, trace, design):
    expected = plain.simulate(trace, design)
    assert profile.cycles(design) == expected.cycles
    assert profile.counters(design) == expected.counters()
    assert profile.events(design).writebacks == expected.writebacks
    assert profile.energy(design) == costs.energy(expected)


def events(ops, design=space.BASELINE):
    trace = trace_of(ops)
    assert_same(evaluate(trace), trace, design)
    return plain.simulate(trace, design)


def loop(outcomes, pc=CODE):
    """One branch, run once for each outcome."""
    steps = np.array([(0, pc + 64 if taken else pc + 4) for taken in outcomes], STEP)
    return Trace(trace_of([Op(Kind.BRANCH, pc=pc)]).code, steps)


def crowded_trace(seed, stride, blocks, length=1500):
    """Code and data that crowd into few sets, with loops and reuse at every distance."""
    random = np.random.default_rng(seed)

    def walk(count):
        hops = random.integers(count, size=length) >> random.integers(8, size=length)
        return np.where(random.random(length) < random.random(), np.arange(length) % count, hops)

    def addresses(count):
        return stride * np.arange(count) + 4 * random.integers(random.choice([1, 16]), size=count)

    code, steps = np.zeros(blocks, INSTRUCTION), np.zeros(length, STEP)
    code["pc"], code["size"] = CODE + addresses(blocks), random.choice([2, 4], blocks)
    code["kind"] = random.choice([*Kind, *[Kind.LOAD, Kind.STORE, Kind.BRANCH] * 12], blocks)
    for field in ("destination", "source1", "source2", "source3"):
        code[field] = random.choice([0, 0, 5, 6, 7, 63], blocks)
    steps["instruction"] = walk(blocks)
    ran = code[steps["instruction"]]
    targets = np.where(random.random(length) < 0.3, ran["pc"] + ran["size"], 8 * (random.random(length) < 0.1))
    data = random.choice([0, DATA, 0xFF00_0000]) + addresses(blocks)[walk(blocks)]
    steps["address"] = np.where(np.isin(ran["kind"], CONTROL_TRANSFERS), targets, data)
    return Trace(code, steps)


@given(
    seed=st.integers(0, 1 << 32),
    stride=st.sampled_from([64, 72, 256, 1024, 2048, 4096, 32768]),
    blocks=st.integers(1, 300),
    cuts=st.lists(st.integers(0, 1500), max_size=4),
)
def test_the_evaluator_equals_the_plain_simulation(seed, stride, blocks, cuts):
    trace, evaluator = crowded_trace(seed, stride, blocks), Evaluator()
    for steps in np.split(trace.steps, sorted(cuts)):
        evaluator.feed(Trace(trace.code, steps))
    for design in np.random.default_rng(seed).integers(space.DESIGNS, size=20):
        assert_same(evaluator.profile(), trace, design)


def test_they_agree_on_every_shape_where_the_shapes_differ():
    trace = crowded_trace(seed=4, stride=1024, blocks=260, length=4000)
    profile = evaluate(trace)
    for counts in (profile.icache_misses, profile.dcache_misses, profile.writebacks, profile.mispredicts):
        assert len(set(counts)) >= 4
    for shape in range(len(space.CACHES)):
        assert_same(profile, trace, np.ravel_multi_index((shape, shape, shape % len(space.BTBS)), space.GRID))


def test_they_agree_on_a_real_program(tmp_path):
    whole, _ = trace_whole(Invocation(compile_program([PROGRAMS["engine"].source], tmp_path / "engine", ["-O1"])))
    trace = Trace(whole.code, whole.steps[:300_000])
    for design in (space.BASELINE, SMALLEST):
        assert_same(evaluate(trace), trace, design)


def test_all_designs_at_once_are_the_same_as_one_at_a_time():
    profile = evaluate(crowded_trace(seed=1, stride=1024, blocks=200))
    cycles, energy = Profile.from_record(profile.to_record()).cycles(), profile.energy()
    assert len(cycles) == 288_000
    for design in (0, space.BASELINE, space.DESIGNS - 1):
        assert (cycles[design], energy[design]) == (profile.cycles(design), profile.energy(design))


def test_scheduling_hides_the_load_use_interlock():
    load, use, other = Op(Kind.LOAD, writes=5, address=DATA), Op(reads=(5,)), Op()
    assert events([load, use, other, other]).cycles == 4 + 2 + 2 * MISS
    assert events([load, other, other, use]).cycles == 4 + 2 * MISS
    assert events([load, other, other, use], SLOW_DCACHE).cycles == 4 + 2 + MISS + (30 + 4)


def test_a_multiply_delays_its_user_and_a_divide_delays_everything():
    assert events([Op(Kind.MULTIPLY, writes=5), Op(reads=(5,))]).cycles == 2 + 2 + MISS
    assert events([Op(Kind.MULTIPLY, writes=5), Op()]).cycles == 2 + MISS
    assert events([Op(Kind.DIVIDE, writes=5), Op()]).cycles == 20 + 1 + MISS


def test_one_block_too_many_for_a_set_misses_every_time_and_is_written_back():
    stores = [Op(Kind.STORE, address=DATA + 1024 * (number % 5)) for number in range(15)]
    small, large = events(stores, SMALLEST), events(stores)
    assert (small.dcache_misses, small.writebacks, large.dcache_misses, large.writebacks) == (15, 15, 5, 5)
    assert small.cycles == 15 + 2 * MISS + 15 * (MISS + 16)


def test_a_loop_branch_is_mispredicted_when_first_taken_and_at_each_exit():
    trace = loop([False, *[True, True, True, False] * 2])
    assert evaluate(trace).counters(space.BASELINE)["mispredicts"] == 3
    assert evaluate(trace).cycles(np.array([space.BASELINE, SLOW_ICACHE])).tolist() == [9 + MISS + 12, 9 + MISS + 15]


def test_the_energy_of_one_instruction():
    core, fetch, fill = 4 + 10 + 2, 33.872, 1000 + 32 * 40 + 8 * 33.812
    standing = (1 + MISS) * (30 + (2 * 2.2153 + 0.216) / 0.733)
    assert costs.energy(events([Op(reads=(5,))])) * 1e12 == pytest.approx(core + fetch + fill + standing)


def test_the_baseline_is_that_of_table_i():
    assert [int(value) for value in space.parameters(space.BASELINE).values()] == [32, 32, 32, 32, 32, 32, 512, 1]
    assert costs.area(space.BASELINE) == pytest.approx(1 + 2 * 0.3295 + 0.0317)
    assert cacti.BTB_FIGURES["access_ns"].max() * timing.CLOCK_MHZ <= 1000
    with pytest.raises(SimulationError, match="i3k4w8b"):
        space.design_number("i3k4w8b-d4k4w8b-b128e1w")


def test_shapes_without_a_layout_are_estimated_and_marked():
    assert cacti.CACHE_FIGURES["estimated"].sum() + cacti.BTB_FIGURES["estimated"].sum() == 21
    assert costs.is_estimated(space.design_number("i4k64w64b-d4k4w8b-b128e1w"))
    assert not costs.is_estimated(space.BASELINE)
    layouts = cacti.read_layouts()
    for shape in [(8192, 16, 32), (16384, 64, 8), (1024, 8, 4)]:
        known = layouts[shape]
        assert cacti.estimate(shape, layouts) == pytest.approx(known, rel=0.5)
