"""Whether two sets of runs can be compared, and which workload of the one is which of the other."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product, takewhile

from uarchlab.localize.stalls.description import description_of
from uarchlab.support.errors import InputError
from uarchlab.traces.dataset import Dataset
from uarchlab.traces.names import ONLY_WORKLOAD

_SEPARATORS = "-_.+= "
_WORD_START = re.compile(f"(?=[{_SEPARATORS}])")
# What is left of `mcf_ref` or `gcc_sp3` without the program: two sides that share only this ran different programs.
_INPUT = re.compile(r"(.|test|train|ref|small|medium|large|sp|simpoint|cpt|input|phase|region)?[\W\d_]*", re.IGNORECASE)
_TOOLS = {"none": "a table of other counters", "core": "the built-in simulator", "champsim": "ChampSim"}

Names = dict[str, str]


def require_one_tool(before: Dataset, after: Dataset, called: tuple[object, object]) -> None:
    """A table of instructions and cycles alone may be from any tool."""
    first, second = (_TOOLS.get(name, name) for name in (description_of(before).name, description_of(after).name))
    if first != second and before.counter_names and after.counter_names:
        raise InputError(f"{called[0]} is from {first}, and {called[1]} from {second}; both must come from one tool")


def common_names(before: Dataset, after: Dataset) -> tuple[Names, Names]:
    """For each side, what its workloads are to be called, so that a workload has one name in both."""
    sides = before, after
    if len(before.workloads) == len(after.workloads) == 1 and (before.single_run or after.single_run):
        named = [side.workloads[0] for side in sides if not side.single_run]
        name = named[0] if named else after.workloads[0] if before.workloads == after.workloads else ONLY_WORKLOAD
        return {before.workloads[0]: name}, {after.workloads[0]: name}
    whole = tuple({name: name for name in side.workloads} for side in sides)
    if _shared(*whole):
        return whole[0], whole[1]
    old, new = max(product(*map(_shortenings, sides)), key=lambda names: _shared(*names))
    return (old, new) if _shared(old, new) else (whole[0], whole[1])


def renamed(run: Dataset, workloads: Names) -> Dataset:
    if all(name == short for name, short in workloads.items()):
        return run
    counters, measured = (
        table.assign(workload=table["workload"].map(workloads)) for table in (run.counters, run.measured.reset_index())
    )
    return replace(run, counters=counters, measurements=measured)


def _shared(old: Names, new: Names) -> int:
    return len({name.lower() for name in old.values()} & {name.lower() for name in new.values()})


def _shortenings(run: Dataset) -> list[Names]:
    """The whole names; the names less the design's; less each ending that all have; and less the beginning that all
    have. No two become one."""
    names, design = run.workloads, run.counters["design"].iat[0]
    own = re.compile(f"(?:^|[{_SEPARATORS}]){re.escape(design)}(?=$|[{_SEPARATORS}])", re.IGNORECASE)
    ways = [names, [own.sub("", name).strip(_SEPARATORS) for name in names], *_without_endings(names)]
    ways += filter(None, [_without_beginning(way) for way in ways])
    distinct = [way for way in ways if all(way) and len({name.lower() for name in way}) == len(names)]
    return [dict(zip(names, way, strict=True)) for way in distinct or [names]]


def _without_endings(names: Sequence[str]) -> Iterator[list[str]]:
    """A name alone does not show where the workload ends and the design begins."""
    words = [_WORD_START.split(name) for name in names]
    while len(names) > 1 and min(map(len, words)) > 1 and len({name[-1] for name in words}) == 1:
        words = [name[:-1] for name in words]
        yield ["".join(name) for name in words]


def _without_beginning(names: Sequence[str]) -> list[str] | None:
    """As a design or a date is, in `rob192_mcf` and `rob192_gcc`."""
    words = [_WORD_START.split(name) for name in names]
    common = len(list(takewhile(lambda column: len(set(column)) == 1, zip(*words, strict=False))))
    rests = ["".join(name[common:]).lstrip(_SEPARATORS) for name in words]
    return None if not common or any(map(_INPUT.fullmatch, rests)) else rests
