"""What differs between two sets of runs beside their speed: the CPU model, the clock, the code and the parameters."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from uarchlab.localize.findings import PER_INSTRUCTIONS
from uarchlab.localize.pair_rates import PairRates
from uarchlab.localize.pairs import Pair
from uarchlab.localize.slowdown import OTHER_CODE, RegressionCheck
from uarchlab.localize.stalls.description import Description

# On silicon, interrupts and start-up move one program's count of instructions by up to this much.
_SAME_LENGTH = 0.01


@dataclass(frozen=True)
class Difference:
    """`before` or `after` is null where only the other side has the parameter."""

    kind: Literal["cpu", "clock", "code", "parameter"]
    name: str
    before: str | float | None
    after: str | float | None
    workload: str | None = None


def run_differences(check: RegressionCheck, description: Description) -> list[Difference]:
    pairs = check.incomparable + check.pairs
    lengths = [
        Difference("code", "instructions", pair.before.length, pair.after.length, pair.workload)
        for pair in sorted(pairs, key=lambda pair: pair.shared)
        if pair.shared < 1 - _SAME_LENGTH
    ]
    mixes = [
        _largest_in_mix(pair, description.mix) for pair in pairs if check.workloads[pair.workload].cause == OTHER_CODE
    ]
    return [*_clocks(pairs), *mixes, *lengths]


def cpu_difference(rates: PairRates) -> Difference | None:
    """Where only one side ran on gem5's O3 CPU, the stats that the other lacks did not just stay at zero."""
    before, after = ("out-of-order" if side.any() else "in-order" for side in rates.count("rename.renamedInsts"))
    return None if before == after else Difference("cpu", "CPU model", before, after)


def parameter_differences(before: Mapping[str, str], after: Mapping[str, str]) -> list[Difference]:
    """The changed ones first, since a component that was added or removed brings dozens of its own; and a component's
    before those of its parts. A value that a part only takes over, as a cache's tags do its size, is left out."""
    values = {name: (before.get(name), after.get(name)) for name in {**before, **after}}
    names = [name for name, (old, new) in values.items() if old != new]
    names = [name for name in names if all(values.get(above) != values[name] for above in _in_owners(name))]
    names.sort(key=lambda name: (None in values[name], name.count(".")))
    return [Difference("parameter", name, *values[name]) for name in names]


def _in_owners(name: str) -> list[str]:
    """`a.b.c.size` in the components that hold it: `a.size` and `a.b.size`."""
    *components, parameter = name.split(".")
    return [".".join([*components[:depth], parameter]) for depth in range(1, len(components))]


def _clocks(pairs: Sequence[Pair]) -> Iterator[Difference]:
    if clocks := [(pair.before.clock_ghz, pair.after.clock_ghz) for pair in pairs if pair.clocks_differ]:
        before, after = np.median(clocks, axis=0).tolist()
        yield Difference("clock", "GHz", before, after)


def _largest_in_mix(pair: Pair, names: Sequence[str]) -> Difference:
    before, after = (PER_INSTRUCTIONS * trace.mix[-1] / trace.length for trace in (pair.before, pair.after))
    largest = int(np.where((before > 0) & (after > 0), abs(after - before), 0).argmax())
    name = f"{names[largest]} per {PER_INSTRUCTIONS:,} instructions"
    return Difference("code", name, float(before[largest]), float(after[largest]), pair.workload)
