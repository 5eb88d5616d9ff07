from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from simulator.core.handmade import Op, architecture_with, count, random_trace, totals, trace_of

from uarchsim.architectures import load_architecture
from uarchsim.bugs import BUG_TYPES, BUGS, CORE_BUG_TYPES, MEMORY_BUG_TYPES, STRENGTH_LIMITS, Bug, find_bug
from uarchsim.errors import SimulationError
from uarchsim.programs.catalogue import PROGRAMS
from uarchsim.simulation import simulate, simulate_each
from uarchsim.toolchain.clang import compile_program
from uarchsim.tracing.emulator import Invocation
from uarchsim.tracing.simpoints import choose_workloads
from uarchsim.tracing.trace import Kind, Workload

VARIED_PROGRAMS = (
    "spelling",
    "fft",
    "connect4",
    "rotate",
    "routing",
    "primes",
    "raytrace",
    "dijkstra",
    "lists",
)


@pytest.fixture(scope="module")
def cycles_of(tmp_path_factory):
    @cache
    def workload(name):
        executable = tmp_path_factory.mktemp("programs") / name
        compile_program([PROGRAMS[name].source], executable)
        return choose_workloads(name, Invocation(executable), interval=100_000, warm_up=100_000, count=1, seed=0)[0]

    @cache
    def cycles(program, architecture, *bugs):
        return totals(simulate(workload(program), load_architecture(architecture), bugs))["cycles"]

    return cycles


@pytest.mark.parametrize("bug", BUGS.values(), ids=BUGS)
def test_every_bug_slows_some_program(bug, cycles_of):
    architecture = "nehalem-memory" if BUG_TYPES[bug.bug_type] in MEMORY_BUG_TYPES else "sandybridge-like"
    assert any(
        cycles_of(program, architecture, bug) > 1.002 * cycles_of(program, architecture) for program in VARIED_PROGRAMS
    )


@pytest.mark.parametrize("bug_type", BUG_TYPES.values(), ids=BUG_TYPES)
def test_a_bug_of_strength_zero_changes_nothing(bug_type):
    architecture = architecture_with(l1d_kib=2, l2_kib=8, rob=24, iq=8, lq=6, int_regs=44, prefetcher="spp")
    calls = [Op(Kind.CALL, address=8192, pc=4096), Op(Kind.RETURN, address=4100), Op(Kind.JUMP, address=4096)]
    workloads = [Workload("", trace, 0, 1.0) for trace in (random_trace(0, 20_000), trace_of(calls * 200))]

    def windows(*bugs):
        return np.concatenate([simulate(workload, architecture, bugs) for workload in workloads])

    strength = next(name for name in ("cycles", "percent", "every") if name in bug_type.strengths)
    bug = bug_type.bugs[0]
    assert not np.array_equal(windows(bug), windows())
    np.testing.assert_array_equal(windows(replace(bug, **{strength: 0})), windows())


def test_stalls_cost_what_their_strengths_say_and_add_up():
    chain = [Op(Kind.MULTIPLY, writes=5, reads=(5,))] * 12
    slow_unit = Bug("execute", "execute.slow_class", instructions="multiply", every=3, cycles=5)
    slow_write = Bug("registers", "registers.slow_register_write", register=5, every=2, cycles=7)
    healthy = count(chain)["cycles"]
    assert count(chain, bugs=[slow_unit])["cycles"] == healthy + 4 * 5
    assert count(chain, bugs=[slow_unit, slow_write])["cycles"] == healthy + 4 * 5 + 6 * 7
    assert count(chain, bugs=[replace(slow_unit, instructions="load")])["cycles"] == healthy


def test_lost_entries_act_as_a_smaller_structure():
    workload = Workload("random", random_trace(0), 0, 1.0)
    buggy = simulate(workload, architecture_with(rob=40), [Bug("rob", "rob.entries_lost", percent=75)])
    np.testing.assert_array_equal(buggy, simulate(workload, architecture_with(rob=10)))


@pytest.mark.parametrize("stage", ["decode", "commit"])
def test_a_stalled_stage_is_blocked_and_so_is_everything_before_it(stage):
    ops, bug = [Op()] * 2000, Bug(stage, f"{stage}.slow_class", every=8, cycles=6)
    counters = count(ops, bugs=[bug])
    stages = ("fetch", "decode", "rename", "commit")
    blocked = [name for name in stages if counters[f"{name}.blocked_cycles"] > counters["cycles"] / 2]
    assert blocked[: stages.index(stage) + 1] == list(stages[: stages.index(stage) + 1])
    assert ("rename" in blocked) == (stage == "commit")


def test_the_catalogue_has_the_papers_shape():
    assert list(Counter(bug_type.unit for bug_type in CORE_BUG_TYPES).values()) == [2] * 11
    seen = Counter(tuple(bug.seen for bug in bug_type.bugs) for bug_type in CORE_BUG_TYPES)
    assert seen == {(True, True, False): 16, (False, False, False): 6}
    assert Counter(bug_type.unit for bug_type in MEMORY_BUG_TYPES) == {
        "replacement": 2,
        "prefetcher": 2,
        "other": 3,
    }
    assert all(bug_type.seen for bug_type in MEMORY_BUG_TYPES)


@pytest.mark.parametrize("bug", BUGS.values(), ids=BUGS)
def test_a_description_names_every_strength_that_is_set(bug):
    default = Bug(bug.unit, bug.bug_type)
    changed = {name for name in (*STRENGTH_LIMITS, "instructions") if getattr(bug, name) != getattr(default, name)}
    assert changed <= set(BUG_TYPES[bug.bug_type].strengths) <= {*STRENGTH_LIMITS, "instructions"}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: find_bug("rob.entries_lots.a"), r"did you mean rob.entries_lost.a\?"),
        (lambda: Bug("lsq", "rob.entries_lost"), "must start with its unit"),
        (lambda: Bug("rob", "rob.entries_lost", percent=101), "percent must be a number from 0 to 100"),
        (lambda: Bug("rob", "rob.crowded_stall", cycles=-1), "cycles must be a whole number"),
        (lambda: Bug("rob", "rob.crowded_stall", every=1.5), "every must be a whole number"),
        (lambda: Bug("commit", "commit.slow_class", instructions="loads"), "did you mean load"),
        (lambda: count([Op()], bugs=[Bug("rob", "rob.haunted")]), "unknown bug type rob.haunted"),
        (lambda: count([Op()], bugs=BUG_TYPES["rob.entries_lost"].bugs), "at most one bug of type"),
    ],
)
def test_bad_bugs_are_refused(make, message):
    with pytest.raises(SimulationError, match=message):
        make()


def test_designs_that_share_a_warm_up_count_as_they_do_alone():
    workload = Workload("random", random_trace(0, 12_000), warm_up=9_000, weight=1.0)
    architecture = architecture_with(prefetcher="spp", l1d_kib=4, l2_kib=32)
    designs = [[bug_type.bugs[-1]] for bug_type in BUG_TYPES.values()] + [[]]
    for bugs, windows in zip(designs, simulate_each(workload, architecture, designs, 1000), strict=True):
        assert np.array_equal(windows, simulate(workload, architecture, bugs, 1000)), bugs
