"""How fast each workload, each program and the suite ran, before and after."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from uarchlab.localize.pairs import Pair, RunningTotals
from uarchlab.localize.slowdown import RegressionCheck
from uarchlab.localize.suite import Suite, Weight

_HERTZ = 1e9


@dataclass(frozen=True)
class Speed:
    """`seconds` is added up over the cores, and null where the runs do not tell the clock."""

    ipc: float
    seconds: float | None


@dataclass(frozen=True)
class RunSpeed(Speed):
    """The counts are the whole run's. The speed is that of the instructions that both runs have."""

    instructions: float
    cycles: float
    clock_ghz: float | None


@dataclass(frozen=True)
class WorkloadResult:
    """`slowdown` is the growth of the time per instruction: 0.1 is 10% slower. `causes` add up to it."""

    workload: str
    status: str
    slowdown: float | None
    before: RunSpeed | None
    after: RunSpeed | None
    weight: float | None
    causes: dict[str, float]


@dataclass(frozen=True)
class ProgramResult:
    """The weighted mean of a program's SimPoints."""

    program: str
    slowdown: float
    before: Speed
    after: Speed


@dataclass(frozen=True)
class SuiteResult:
    """The geometric mean over the workloads that were compared; with weights, over the `programs`."""

    slowdown: float
    before: Speed
    after: Speed
    programs: list[ProgramResult]


def workload_results(check: RegressionCheck, weights: Mapping[str, Weight] | None) -> list[WorkloadResult]:
    """The ones that lost most first, and those that could not be compared last. Their causes are left empty."""
    runs = {pair.workload: _runs(pair) for pair in check.pairs}
    runs |= {pair.workload: (_run(pair.before), _run(pair.after)) for pair in check.incomparable}
    results = []
    for name, own in check.workloads.items():
        before, after = runs.get(name, (None, None))
        weight = weights[name].share if weights else None
        results.append(WorkloadResult(name, own.status, own.slowdown, before, after, weight, {}))
    return sorted(results, key=lambda result: math.inf if result.slowdown is None else -result.slowdown)


def suite_result(suite: Suite, is_weighted: bool) -> SuiteResult:
    sides = list(zip(*map(_runs, suite.pairs), strict=True))
    cpi = [np.array([1 / run.ipc for run in side]) for side in sides]
    seconds = [np.array([run.seconds for run in side], dtype=float) for side in sides]
    overall = [Speed(1 / suite.mean(cpi[side]), _known(suite.mean(seconds[side]))) for side in range(2)]
    programs = []
    if is_weighted:
        before, after = (
            map(Speed, (1 / suite.by_program(cpi[side])).tolist(), map(_known, suite.by_program(seconds[side])))
            for side in range(2)
        )
        programs = list(map(ProgramResult, suite.programs, suite.program_slowdowns.tolist(), before, after))
    return SuiteResult(suite.slowdown, overall[0], overall[1], sorted(programs, key=lambda one: -one.slowdown))


def _runs(pair: Pair) -> tuple[RunSpeed, RunSpeed]:
    return _run(pair.before, pair.length), _run(pair.after, pair.length)


def _run(trace: RunningTotals, shared: float | None = None) -> RunSpeed:
    instructions = shared or trace.length
    cycles = trace.until(instructions, trace.cycles)
    seconds = _known(cycles / (_HERTZ * trace.clock_ghz))
    return RunSpeed(instructions / cycles, seconds, trace.length, float(trace.cycles[-1]), _known(trace.clock_ghz))


def _known(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None
