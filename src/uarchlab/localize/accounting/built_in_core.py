"""The slots of the built-in out-of-order core, counted at rename, which is busy, idle or blocked in each cycle."""

import numpy as np

from uarchlab.localize.accounting.account import Account, Stack, added, at_most, fill_cycles, in_order, ratio, total
from uarchlab.localize.accounting.causes import Cause
from uarchlab.localize.pair_rates import RunRates

NEEDS = ["rename.active_cycles", "fetch.active_cycles"]

_USUAL_WIDTH = 4


def account(rates: RunRates, width: int | None) -> Account:
    count, assumes = rates.count, ""
    if not width:
        width, is_certain = _width_in_use(rates)
        assumes = "" if is_certain else f"a width of {width}"
    retired = np.minimum(count("instructions") / width, rates.cpi)
    empty = (count("rename.active_cycles") - retired).clip(0)

    # A wait is counted from the cycle in which it began, whose empty slots are its doing too.
    stalls = {
        Cause.BAD_SPECULATION: count("rename.squash_cycles"),
        Cause.REORDER_BUFFER: count("rob.full_cycles"),
        Cause.ISSUE_QUEUE: count("issue.queue_full_cycles"),
        Cause.LOAD_QUEUE: count("lsq.load_full_cycles"),
        Cause.STORE_QUEUE: count("lsq.store_full_cycles"),
        Cause.REGISTERS: count("registers.full_cycles"),
        Cause.SERIALIZATION: count("rename.serialize_cycles"),
    }
    blocked = count("rename.blocked_cycles")
    cut_short = ratio((total(stalls) - blocked).clip(0), count("rename.active_cycles - rename.full_width_cycles"))
    held_back = empty * cut_short.clip(0, 1)
    lost = added(at_most(stalls, blocked + held_back), _idle(rates), {Cause.FETCH_BANDWIDTH: empty - held_back})

    squashes = {
        Cause.BRANCH_MISPREDICTS: count("branch.mispredicts + decode.resteers"),
        Cause.MACHINE_CLEARS: count("lsq.order_violations"),
    }
    stack = fill_cycles(rates.cpi, retired, lost, squashes)
    misses = {Cause.MEMORY_BOUND: count("l1d.mshr_occupancy + l1d.mshr_wait_cycles")}
    exposed = in_order(misses, count("commit.head_wait_cycles.memory"))
    method = "the built-in core, at rename"
    return Account(method, rates.cpi, stack, misses, exposed, squashes, width=width, assumes=assumes)


def _idle(rates: RunRates) -> Stack:
    """The simulator fetches no wrong path, so rename is idle where a real core would rename one. Once that path would
    have filled the window, a real core would be stalled by its back end."""
    count = rates.count
    idle, wrong_path = count("rename.idle_cycles"), count("fetch.wrong_path_cycles")
    fetching = np.minimum(wrong_path, count("fetch.squashed_instructions") * count("fetch.active_cycles"))
    claims = {
        Cause.BAD_SPECULATION: fetching + count("fetch.squash_cycles"),
        Cause.WRONG_PATH_STALL: wrong_path - fetching,
        Cause.INSTRUCTION_CACHE: count("fetch.icache_stall_cycles"),
        Cause.FETCH_LATENCY: count(
            "fetch.idle_cycles - fetch.wrong_path_cycles - fetch.squash_cycles - fetch.icache_stall_cycles"
        ).clip(0),
    }
    starved = at_most(claims, idle)
    return added(starved, {Cause.FETCH_LATENCY: (idle - total(starved)).clip(0)})


def _width_in_use(rates: RunRates) -> tuple[int, bool]:
    """A stage passes on the width in a full cycle, and between one instruction and one fewer in any other. That
    bounds the width from both sides. Returns it, and whether the bounds leave no other."""
    lowest, highest = 1.0, np.inf
    for stage in ("fetch", "decode", "rename", "commit"):
        active, full = rates.count(f"{stage}.active_cycles"), rates.count(f"{stage}.full_width_cycles")
        lowest = max(lowest, ratio(1 + active - full, active).max())
        highest = min(highest, ((1 - active + full)[full > 0] / full[full > 0]).min(initial=np.inf))
    # The first and last cycles of a run are counted in part.
    lowest, highest = np.ceil(lowest - 0.01), np.floor(highest + 0.01)
    return int(max(lowest, min(_USUAL_WIDTH, highest))), bool(lowest == highest)
