"""The slots of gem5's out-of-order CPU, counted at rename. It follows src/cpu/o3/{rename,iew,fetch,cpu}.cc.

In each cycle the CPU sleeps, or rename is in exactly one state. Those cycles and the instructions renamed are exact.
gem5 does not say why rename was idle or blocked in a given cycle, so the counts of the possible reasons share them.
"""

import numpy as np

from uarchlab.localize.accounting.account import (
    Account,
    Stack,
    added,
    at_most,
    fill_cycles,
    in_order,
    in_proportion,
    ratio,
    total,
)
from uarchlab.localize.accounting.causes import Cause
from uarchlab.localize.pair_rates import Counters, RunRates

NEEDS = ["rename.renamedInsts", "rename.runCycles + rename.unblockCycles", "commit.numCommittedDist::[1-9]*"]
# Each has a bucket for every count from 0 to its stage's width.
_HISTOGRAMS = ["fetch.nisnDist", "commit.numCommittedDist", "numIssuedDist"]

# Rename's idle cycles after a squash: fetch squashes, asks for the line and reads it, and two stages pass it on.
_REFILL_CYCLES = 5
# The default of squashWidth: while the reorder buffer drops so many instructions a cycle, dispatch is blocked.
_SQUASH_WIDTH = 8
# Dispatch counts a full issue queue once, however long it stays so. This is about an L2 hit.
_FULL_QUEUE_CYCLES = 10
# The CPU sleeps only while fetch waits for memory, or while it has no thread. No miss takes longer than this.
_LONGEST_MISS = 1000
_LOAD_MISS_TIME = [
    "dcache.ReadReq.missLatency::total in ticks",
    "ruby.RequestType.LD.miss_latency_hist_seqr::sum",
    "ruby.m_missLatencyHistSeqr::sum",
    # Typical latencies, for tables that hold none.
    "15 dcache.demandMshrMisses::total + 80 l2.demandMisses::total",
]


def account(rates: RunRates, width: int | None) -> Account:
    width = width or _width_in_use(rates)
    count = rates.count
    renamed, retired = count("rename.renamedInsts") / width, _retired(rates) / width
    busy = count("rename.runCycles + rename.unblockCycles")

    supply, stalls = _partly_filled(rates, (busy - renamed).clip(0), width)
    stalls = added(stalls, _blocked(rates))
    starved, restarting = _idle(rates)
    stalls = in_proportion(stalls, total(stalls) + restarting)
    asleep = np.minimum(count("cpu.idleCycles"), _LONGEST_MISS * count("cpu.timesIdled"))
    others = {
        Cause.BAD_SPECULATION: (renamed - retired).clip(0) + count("rename.squashCycles"),
        Cause.INSTRUCTION_CACHE: asleep,
        Cause.SERIALIZATION: count("rename.serializeStallCycles"),
    }
    lost = added(supply, stalls, starved, others)

    # Rename squashes for one cycle each time that commit does, whatever for.
    squashes = {
        Cause.BRANCH_MISPREDICTS: count("commit.branchMispredicts"),
        Cause.MACHINE_CLEARS: count("rename.squashCycles - commit.branchMispredicts").clip(0),
    }
    # Hardware threads count their states side by side, and rename may be wider than the narrowest stage.
    stack = fill_cycles(rates.cpi, retired, lost, squashes)
    misses = {Cause.MEMORY_BOUND: _load_miss_time(rates)}
    # As in the top-down method, memory is to blame only for cycles in which next to nothing was issued.
    exposed = in_order(misses, count("numIssuedDist::0 + numIssuedDist::1"))
    return Account("gem5's O3 CPU, at rename", rates.cpi, stack, misses, exposed, squashes, width=width)


def printed_width(counters: Counters) -> int | None:
    """The narrowest stage's, for a stats.txt: it has every bucket, used or not. A table may have more."""
    return min((max(buckets) for name in _HISTOGRAMS if (buckets := counters.buckets(name))), default=None)


def _width_in_use(rates: RunRates) -> int:
    """The narrower of fetch and commit, by their fullest cycles. Two runs share the wider one's, so that a stage
    that has lost lanes shows as the bottleneck that it is."""
    return max(1, int(fullest_cycles(rates).max(2).min(0).max()))


def fullest_cycles(rates: RunRates) -> np.ndarray:
    """Stages x runs x workloads: the most instructions that fetch and commit passed on in a cycle."""
    stages = filter(None, map(rates.counters.buckets, _HISTOGRAMS[:2]))
    return np.array([((rates.values[..., list(stage.values())] > 0) * list(stage)).max(2) for stage in stages])


def _retired(rates: RunRates) -> np.ndarray:
    """Micro-operations, from the histogram that every version has."""
    buckets = rates.counters.buckets("commit.numCommittedDist")
    return np.nan_to_num(rates.values[..., list(buckets.values())]) @ np.array(list(buckets))


def _full_events(rates: RunRates) -> Stack:
    return {
        Cause.REORDER_BUFFER: rates.count("rename.ROBFullEvents"),
        Cause.ISSUE_QUEUE: rates.count("rename.IQFullEvents"),
        Cause.LOAD_QUEUE: rates.count("rename.LQFullEvents"),
        Cause.STORE_QUEUE: rates.count("rename.SQFullEvents"),
        Cause.REGISTERS: rates.count("rename.fullRegistersEvents"),
    }


def _partly_filled(rates: RunRates, empty: np.ndarray, width: int) -> tuple[Stack, Stack]:
    """The empty slots of the cycles in which rename ran: those of the front end, and those of the back end.

    Each `FullEvent` is one such cycle, cut short. In the others, rename got groups of the size that decode made.
    """
    events = _full_events(rates)
    unhindered = (rates.count("rename.runCycles + rename.unblockCycles") - total(events)).clip(0)
    group = ratio(rates.count("decode.decodedInsts"), rates.count("decode.runCycles + decode.unblockCycles"))
    supply = np.minimum(empty, unhindered * (1 - group / width).clip(0))
    stalls = at_most(events, empty - supply)
    # Rename is unblocking while it works off instructions that it could not pass on when they came.
    behind = np.minimum(empty - supply - total(stalls), rates.count("rename.unblockCycles"))
    return {Cause.FETCH_BANDWIDTH: supply}, stalls | {Cause.RENAME_BANDWIDTH: behind}


def _blocked(rates: RunRates) -> Stack:
    """Rename stays blocked while dispatch is, or while the reorder buffer or the issue queue is full. For the other
    structures it tries again in every cycle."""
    count, events = rates.count, _full_events(rates)
    blocked = count("rename.blockCycles")
    reasons = {
        Cause.BAD_SPECULATION: count("commit.commitSquashedInsts") / _SQUASH_WIDTH,
        Cause.ISSUE_QUEUE: _FULL_QUEUE_CYCLES * count("iew.iqFullEvents"),
    }
    by_dispatch = in_proportion(reasons, np.minimum(blocked, count("iew.blockCycles")))
    # Dispatch finds the load or store queue full where rename thought that it had room. Stores stay in theirs longest.
    lsq_full = np.minimum(blocked - total(by_dispatch), count("iew.lsqFullEvents"))
    loads = lsq_full * ratio(events[Cause.LOAD_QUEUE], events[Cause.LOAD_QUEUE] + events[Cause.STORE_QUEUE])
    behind = count("iew.unblockCycles - iew.iqFullEvents - iew.lsqFullEvents")
    claims = {Cause.LOAD_QUEUE: loads, Cause.STORE_QUEUE: lsq_full - loads, Cause.RENAME_BANDWIDTH: behind}
    by_dispatch |= in_order(claims, blocked - total(by_dispatch))
    window = {cause: events[cause] for cause in (Cause.REORDER_BUFFER, Cause.ISSUE_QUEUE)}
    window[Cause.STORE_QUEUE] = np.minimum(events[Cause.LOAD_QUEUE], events[Cause.STORE_QUEUE])
    return added(by_dispatch, in_proportion(window, (blocked - total(by_dispatch)).clip(0)))


def _idle(rates: RunRates) -> tuple[Stack, np.ndarray]:
    """The cycles in which rename was given nothing, and apart from them those that only follow its own stalls: the
    stages before it restart one by one, which takes about as long as decode needs to empty its skid buffer."""
    count = rates.count
    idle = count("rename.idleCycles")
    claims = {
        Cause.BAD_SPECULATION: _REFILL_CYCLES * count("rename.squashCycles"),
        Cause.INSTRUCTION_CACHE: count("fetchStats0.icacheStallCycles + fetch.icacheWaitRetryStallCycles"),
        Cause.INSTRUCTION_TLB: count("fetch.tlbCycles"),
        Cause.BACKEND_BOUND: np.minimum(count("decode.unblockCycles"), count("rename.unblockCycles")),
    }
    starved = at_most(claims, idle)
    starved[Cause.FETCH_LATENCY] = (idle - total(starved)).clip(0)
    return starved, starved.pop(Cause.BACKEND_BOUND)


def _load_miss_time(rates: RunRates) -> np.ndarray:
    if not rates.first_measured(["dcache.demandAccesses::total", *_LOAD_MISS_TIME]):
        return rates.count("lsq0.loadToUse::sum")  # with no cache, every load goes to memory
    return rates.count(rates.first_measured(_LOAD_MISS_TIME) or _LOAD_MISS_TIME[-1])
