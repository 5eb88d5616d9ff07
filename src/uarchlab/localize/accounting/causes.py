"""What a cycle can be spent on, each under its category of the top-down method (Yasin, 2014)."""

from enum import Enum

# The top level, each category with its two parts on the second.
CATEGORIES = {
    "retiring": (),
    "bad_speculation": ("branch_mispredicts", "machine_clears"),
    "frontend_bound": ("fetch_latency", "fetch_bandwidth"),
    "backend_bound": ("memory_bound", "core_bound"),
}


class Cause(Enum):
    """Those named like a category stand for all of it, where the counters tell no more."""

    RETIRING = "useful work", "retiring", None

    BAD_SPECULATION = "bad speculation", "bad_speculation", None
    BRANCH_MISPREDICTS = "mispredicted branches", "bad_speculation", "branch_mispredicts"
    MACHINE_CLEARS = "memory order violations and other flushes", "bad_speculation", "machine_clears"
    MISPREDICTION_PENALTY = "longer to resolve and recover from each misprediction", "bad_speculation", None

    FRONTEND_BOUND = "instruction supply", "frontend_bound", None
    INSTRUCTION_CACHE = "waiting for the instruction cache", "frontend_bound", "fetch_latency"
    INSTRUCTION_TLB = "waiting for the instruction TLB", "frontend_bound", "fetch_latency"
    FETCH_LATENCY = "fetch or decode delivered nothing", "frontend_bound", "fetch_latency"
    FETCH_BANDWIDTH = "fetch or decode delivered less than the width", "frontend_bound", "fetch_bandwidth"

    BACKEND_BOUND = "back-end stalls", "backend_bound", None
    MEMORY_BOUND = "waiting for data from the caches or memory", "backend_bound", "memory_bound"
    DATA_TLB = "waiting for the data TLB", "backend_bound", "memory_bound"
    CORE_BOUND = "waiting for execution units or operands", "backend_bound", "core_bound"
    REORDER_BUFFER = "reorder buffer full", "backend_bound", None
    ISSUE_QUEUE = "issue queue full", "backend_bound", None
    LOAD_QUEUE = "load queue full", "backend_bound", None
    STORE_QUEUE = "store queue full", "backend_bound", "memory_bound"
    REGISTERS = "no free register", "backend_bound", None
    SERIALIZATION = "draining the pipeline for serializing instructions", "backend_bound", "core_bound"
    RENAME_BANDWIDTH = "rename or dispatch passed on less than it was given", "backend_bound", "core_bound"
    WRONG_PATH_STALL = "window full of a wrong path", "backend_bound", None

    def __init__(self, words: str, category: str, subcategory: str | None) -> None:
        self.words, self.category, self.subcategory = words, category, subcategory
