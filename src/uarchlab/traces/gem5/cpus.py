"""Tell the CPUs that were measured from those that took a turn on the same core to fast-forward or warm up."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from uarchlab.traces.gem5.components import L1D, split_component
from uarchlab.traces.gem5.dumps import Dumps

# A core's committed instructions, by gem5 version and CPU model; `N` is a hardware thread. `simInsts` will not do:
# some versions reset it with the other stats and some do not.
_INSTRUCTION_STATS = [
    "commitStatsN.numInsts",
    "committedInsts",
    "committedInsts::total",
    "exec_context.thread_N.numInsts",
    "thread_N.numInsts",
    "numInsts",
    "num_insts",
]
_MOST_THREADS = 16
# The names that gem5's own scripts and its standard library give to the CPUs that they switch to, the last turn first.
_LATER_TURNS = [re.compile(r"\.switch_cpus_1\d*$"), re.compile(r"switch_cpus\d*$|\.switch\d*\.core$")]


class Detail(IntEnum):
    KVM = 0
    ATOMIC = 1
    TIMING = 2
    IN_ORDER = 3
    OUT_OF_ORDER = 4


# How the stats start that only one CPU model has.
_OWN_STATS = {
    Detail.OUT_OF_ORDER: ("rename.", "rob.", "iew.", "decode.", "commit.", "fetch.", "lsq0."),
    Detail.IN_ORDER: ("fetch2.", "tickCycles", "discardedOps", "numDiscardedOps"),
    Detail.KVM: ("numVMExits",),
}


@dataclass(frozen=True)
class Cpu:
    """`path` is its full name; `instructions` are the stats that add up to what it committed."""

    path: str
    instructions: tuple[str, ...]

    @property
    def cycles(self) -> str:
        return f"{self.path}.numCycles"

    @property
    def requestor(self) -> str:
        """How the memory system's vectors start its elements."""
        return self.path.partition(".")[2] + "."

    @property
    def cluster(self) -> str:
        return self.path.removesuffix(".core").rpartition(".")[0]

    @property
    def vector(self) -> tuple[str, int]:
        """What it shares with the other cores' CPUs of the same turn."""
        return self.path.removesuffix(".core").rstrip("0123456789"), turn_of(self.path)


def turn_of(cpu: str) -> int:
    """Which turn the CPU takes on its core, from 0, as far as its name tells."""
    return next((len(_LATER_TURNS) - rank for rank, name in enumerate(_LATER_TURNS) if name.search(cpu)), 0)


def find_cpus(dumps: Dumps) -> list[Cpu]:
    """A checker repeats the work of its core, and is no CPU itself."""
    paths = [stat.removesuffix(".numCycles") for stat in dumps.rows if stat.endswith(".numCycles")]
    return [Cpu(path, _instruction_stats(dumps, path)) for path in paths if not re.search(r"\.checker\d*\b", path)]


def _instruction_stats(dumps: Dumps, cpu: str) -> tuple[str, ...]:
    """The first alias that counted the CPU's instructions, for each thread; one can be present and zero."""
    for alias in _INSTRUCTION_STATS:
        threads = dict.fromkeys(f"{cpu}.{alias.replace('N.', f'{thread}.')}" for thread in range(_MOST_THREADS))
        stats = tuple(stat for stat in threads if stat in dumps.rows)
        if any(dumps[stat].any() for stat in stats):
            return stats
    return ()


def measured_cpus(cpus: list[Cpu], events: Dumps) -> list[Cpu]:
    """All of `cpus` if they ran side by side. If they took turns, the most detailed that ran, and of those the last."""
    if len(cpus) == 1 or not _take_turns(cpus, events.rows):
        return cpus
    ran = [cpu for cpu in cpus if any(np.any(events[stat]) for stat in cpu.instructions)]
    if len(ran) > 1:
        ranks = _ranks(cpus, events.rows)
        best = {cpu.cluster: max(ranks[other] for other in ran if other.cluster == cpu.cluster) for cpu in ran}
        ran = [cpu for cpu in ran if ranks[cpu] == best[cpu.cluster]]
    if len({cpu.vector for cpu in cpus}) == 1:
        return ran or cpus
    # An idle core still counts its cycles.
    vectors = {cpu.vector for cpu in ran}
    return [cpu for cpu in cpus if cpu.vector in vectors] or cpus


def _take_turns(cpus: list[Cpu], stats: Collection[str]) -> bool:
    """Their names say so, or they are too many to have a data cache each, and are not all of one model."""
    if any(turn_of(cpu.path) for cpu in cpus):
        return True
    places = (split_component(stat.partition("::")[0].partition(".")[2]) for stat in stats)
    caches = {instance for instance, component, _ in places if component == L1D}
    return len(caches) < len(cpus) and len(set(_ranks(cpus, stats).values())) > 1


def _ranks(cpus: list[Cpu], stats: Collection[str]) -> dict[Cpu, tuple[Detail, int]]:
    """Only a CPU in timing mode waits for a miss, so only that has a latency among a cache's stats."""
    own: dict[str, list[str]] = defaultdict(list)
    paths = {cpu.path for cpu in cpus}
    for depth in {path.count(".") + 1 for path in paths}:
        for stat in stats:
            *parents, rest = stat.split(".", depth)
            own[".".join(parents)].append(rest)
    latencies = (stat.partition("::") for stat in stats if "issLatency::" in stat or "miss_latency::" in stat)
    waited = {element.removesuffix("inst").removesuffix("data") for _, _, element in latencies}

    def detail(cpu: Cpu) -> Detail:
        models = (
            model for model, starts in _OWN_STATS.items() if any(stat.startswith(starts) for stat in own[cpu.path])
        )
        return next(models, Detail.TIMING if cpu.requestor in waited else Detail.ATOMIC)

    return {cpu: (detail(cpu), turn_of(cpu.path)) for cpu in cpus}
