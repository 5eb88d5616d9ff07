from pathlib import Path

import numpy as np
import pytest
from samples import dump_text

from uarchlab.traces.gem5.reader import read_gem5
from uarchlab.traces.gem5.selection import parse_dumps

OUT_OF_ORDER = {"rob.reads": 5}
IN_ORDER = {"fetch2.intInstructions": 5}
CACHE = {"dcache.replacements": 1}


def cpu(path, instructions, cycles, own=None):
    stats = {"commitStats0.numInsts": instructions, "numCycles": cycles, **(own or {})}
    return {f"{path}.{stat}": value for stat, value in stats.items()}


def read(*dumps, ticks=1000, choice=None):
    times = [{"simTicks": ticks, "finalTick": ticks * (number + 1)} for number in range(len(dumps))]
    Path("stats.txt").write_text("".join(dump_text(time | stats) for time, stats in zip(times, dumps, strict=True)))
    return read_gem5(Path("stats.txt"), choice and parse_dumps(choice))[0]


def totals(reading):
    return reading.windows[["instructions", "cycles"]].to_numpy().tolist()


@pytest.mark.parametrize(
    ("warm_up", "detailed", "own"),
    [
        ("system.cpu", "system.switch_cpus", {}),
        ("system.switch_cpus1", "system.switch_cpus_11", {}),
        ("board.processor.start.core", "board.processor.switch.core", {}),
        ("board.processor.switch.core", "board.processor.start.core", OUT_OF_ORDER),
        ("board.processor.cores0.core", "board.processor.cores1.core", OUT_OF_ORDER),
        ("system.cpu0", "system.cpu2", IN_ORDER),
        ("system.atomic_cpu", "system.o3_cpu", OUT_OF_ORDER),
    ],
)
def test_of_cpus_that_take_turns_the_detailed_one_is_the_run(warm_up, detailed, own):
    alone = cpu(warm_up, 900, 900, CACHE) | cpu(detailed, 0, 0)
    both = cpu(warm_up, 800, 800, CACHE | {"commitStats0.numOps": 850}) | cpu(detailed, 30, 20, own)
    both[f"{detailed}.commitStats0.numOps"] = 35
    reading = read(alone, both)
    assert totals(reading) == [[30, 20]]
    assert reading.windows["system.cpu.commitStats0.numOps"].tolist() == [35]
    assert totals(read(alone, both, choice="1")) == [[900, 900]]


def test_a_timing_cpu_is_told_from_an_atomic_one_by_its_latencies():
    stats = cpu("system.cpu0", 900, 900, {"dcache.demand_miss_latency::cpu1.data": 70}) | cpu("system.cpu1", 30, 90)
    assert totals(read(stats)) == [[30, 90]]


@pytest.mark.parametrize(
    "stats",
    [
        cpu("system.cpu0", 30, 20, OUT_OF_ORDER | CACHE) | cpu("system.cpu1", 10, 20, IN_ORDER | CACHE),
        cpu("system.bigCluster.cpus", 30, 20, OUT_OF_ORDER) | cpu("system.littleCluster.cpus", 10, 20, IN_ORDER),
        cpu("system.cpu0", 99, 99) | cpu("system.switch_cpus0", 40, 20) | cpu("system.switch_cpus1", 0, 20),
    ],
)
def test_cores_that_run_side_by_side_add_up(stats):
    assert totals(read(stats)) == [[40, 40]]


def test_without_a_reset_the_warm_up_s_requests_leave_the_caches_counts():
    misses = {"cpu.data": 500, "switch_cpus.data": 7, "cpu.dcache.prefetcher": 2, "total": 509}
    shared = {f"system.l2.demandMisses::{requestor}": count for requestor, count in misses.items()}
    shared |= {"system.cpu.dcache.replacements": 400, "system.cpu.dcache.blockedCycles::no_mshrs": 3}
    shared["system.cpu.branchPred.BTBHits"] = 600
    detailed = cpu("system.switch_cpus", 30, 20, {"branchPred.BTBHits": 6})
    after_reset = {"system.cpu.dcache.replacements": 4} | detailed
    windows = read(cpu("system.cpu", 900, 900) | detailed | shared, after_reset).windows
    assert windows.iloc[0].dropna().to_dict() == {
        "instructions": 30,
        "cycles": 20,
        "system.cpu.branchPred.BTBHits": 6,
        "system.cpu.dcache.blockedCycles::no_mshrs": 3,
        "system.l2.demandMisses::cpu.data": 7,
        "system.l2.demandMisses::cpu.dcache.prefetcher": 2,
        "system.l2.demandMisses::total": 9,
    }
    np.testing.assert_equal(windows["system.cpu.dcache.replacements"].tolist(), [np.nan, 4])


@pytest.mark.parametrize(
    ("stats", "ghz"),
    [
        (cpu("system.cpu", 9, 4000), 4),
        (cpu("system.cpu", 9, 4000) | {"simFreq": 10**9}, 0.004),
        # Halted for half of the time, so that its cycles are those of the system's clock.
        (cpu("system.cpu", 9, 1000) | {"system.clk_domain.clock": 1000, "system.cpu_clk_domain.clock": 500}, 2),
        (cpu("system.cpu", 9, 3990) | {"system.clk_domain.clock": 1000, "system.fast.clock": 250}, 4),
        (cpu("board.processor.cores.core", 9, 100) | {"board.clk_domain.clock": 400}, 2.5),
        (cpu("system.big.cpus", 9, 100) | {"system.clk_domain.clock": 1000, "system.big.clk_domain.clock": 200}, 5),
        (cpu("system.cpu", 9, 1500) | cpu("system.switch_cpus", 9, 500), 2),
        (
            cpu("system.cpu", 9, 900)
            | cpu("system.switch_cpus", 9, 500, {"power_state.pwrStateResidencyTicks::OFF": 900_000}),
            5,
        ),
    ],
)
def test_the_clock_is_the_measured_cpu_s(stats, ghz):
    assert read(stats, ticks=1_000_000).clock_ghz == pytest.approx(ghz)
