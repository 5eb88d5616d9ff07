"""Made-up stats of gem5's O3 CPU, whose accounts can be worked out on paper."""

from collections import Counter

import numpy as np

from uarchlab.localize.pair_rates import Counters, PairRates

CPU = "system.cpu."


def flat_out(cycles, width=4):
    """Cycles in which every stage passes on its whole width."""
    operations = width * cycles
    empty_buckets = {
        f"{name}::{size}": 0 for name in ("fetch.nisnDist", "commit.numCommittedDist") for size in range(width)
    }
    return {
        **empty_buckets,
        **dict.fromkeys(["numCycles", "rename.runCycles", "decode.runCycles"], cycles),
        **dict.fromkeys([f"fetch.nisnDist::{width}", f"commit.numCommittedDist::{width}"], cycles),
        **dict.fromkeys(["commitStats0.numInsts", "rename.renamedInsts", "decode.decodedInsts"], operations),
    }


def one_at_a_time(cycles):
    """Cycles in which fetch delivers a single instruction."""
    names = "numCycles rename.runCycles decode.runCycles fetch.nisnDist::1 commit.numCommittedDist::1"
    return dict.fromkeys(
        [*names.split(), "commitStats0.numInsts", "rename.renamedInsts", "decode.decodedInsts"], cycles
    )


def squashes(count, wrong_path_cycles=4, mispredicted=True):
    """Each renames a wrong path at the full width of 4, squashes for a cycle, and refills for five."""
    wrong = count * wrong_path_cycles
    return {
        "numCycles": wrong + 6 * count,
        **dict.fromkeys(["rename.runCycles", "decode.runCycles"], wrong),
        **dict.fromkeys(["rename.renamedInsts", "decode.decodedInsts"], 4 * wrong),
        "rename.squashCycles": count,
        "rename.idleCycles": 5 * count,
        "commit.branchMispredicts": count * mispredicted,
    }


def icache_miss(stalled, asleep):
    return {
        "numCycles": stalled + asleep,
        "rename.idleCycles": stalled,
        "fetchStats0.icacheStallCycles": stalled,
        "idleCycles": asleep,
        "timesIdled": asleep // 100,
    }


def blocked(cycles, by="ROB", miss_cycles=0):
    """The clock is 1 GHz."""
    return {
        "numCycles": cycles,
        "rename.blockCycles": cycles,
        f"rename.{by}FullEvents": 1,
        "numIssuedDist::0": cycles,
        "numIssuedDist::8": 0,
        "dcache.demandAccesses::total": 10,
        "dcache.ReadReq.missLatency::total": 1000 * miss_cycles,
    }


def run_of(*phases):
    stats = Counter()
    for phase in phases:
        stats.update(phase)
    return dict(stats)


def dump(stats, number=1):
    ticks = 1000 * stats["numCycles"]
    lines = [
        f"simTicks {ticks}",
        f"finalTick {number * 10**9}",
        "simFreq 1000000000000",
        "system.clk_domain.clock 1000",
    ]
    lines += [f"{CPU}{name} {value}" for name, value in stats.items()]
    rule = "-" * 10
    body = "".join(f"{line} # a count\n" for line in lines)
    return f"\n{rule} Begin Simulation Statistics {rule}\n{body}\n{rule} End Simulation Statistics   {rule}\n"


def write_run(folder, *phases):
    folder.mkdir(parents=True)
    (folder / "stats.txt").write_text(dump(run_of(*phases)))
    return folder


def pair_of(before, after):
    """One workload, from each run's counters."""
    names = sorted({*before, *after})
    values = [[[run.get(name, 0) / run["instructions"] for name in names]] for run in (before, after)]
    return PairRates(Counters(names), ["work"], np.array(values), np.ones((2, 1)))


def counters_of(*phases):
    totals = {"numCycles": "cycles", "commitStats0.numInsts": "instructions"}
    return {totals.get(name, CPU + name): value for name, value in run_of(*phases).items()}
