"""SimPoints: the few intervals of a run that stand for all of it, by clustering basic-block vectors."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from uarchsim.errors import SimulationError
from uarchsim.tracing.clustering import cluster, squared_distances
from uarchsim.tracing.emulator import Invocation, run
from uarchsim.tracing.trace import CONTROL_TRANSFERS, STEP, Trace, Workload

INTERVAL_LIMIT = 500_000
_DIMENSIONS = 15
_SCALE = 1 << 20  # of a coordinate: fine enough, and sums of squares still fit in 64 bits


def choose_workloads(
    name: str, invocation: Invocation, *, interval: int, warm_up: int, count: int, seed: int
) -> list[Workload]:
    """At most `count` intervals, heaviest first, each after up to `warm_up` instructions that precede it.

    The program runs twice, to profile and to capture, so its whole trace is never held.
    """
    if interval < 1 or count < 1 or warm_up < 0 or seed < 0:
        raise SimulationError(f"{name}: interval and count must be positive, and warm_up and seed not negative")
    projecting, clustering = np.random.default_rng(seed).spawn(2)
    profile = _Profile(name, interval, projecting)
    instructions = run(invocation, profile.add).instructions
    if not instructions:
        raise SimulationError(f"{invocation.executable}: exits before it runs any instruction")
    if instructions < interval:
        starts, weights, interval = [0], [1.0], instructions
    else:
        vectors = np.array(profile.vectors)
        phases = sorted(cluster(vectors, count, clustering), key=lambda phase: (-len(phase), phase[0]))
        starts = [_representative(vectors, phase) * interval for phase in phases]
        weights = [len(phase) / len(vectors) for phase in phases]
    traces = _capture(invocation, [range(max(start - warm_up, 0), start + interval) for start in starts])
    return [
        Workload(f"{name}.{number}", trace, len(trace.steps) - interval, weight)
        for number, (trace, weight) in enumerate(zip(traces, weights, strict=True))
    ]


class _Profile:
    """Each whole interval's basic-block vector, projected at random onto a few dimensions.

    A block counts once for each of its instructions, so they all share the block's direction.
    """

    def __init__(self, name: str, interval: int, random: np.random.Generator) -> None:
        self.vectors: list[np.ndarray] = []
        self._name = name
        self._interval = interval
        self._random = random
        self._block_directions = np.empty((0, _DIMENSIONS), np.int64)
        self._block_of = np.empty(0, np.int64)
        self._sum = np.zeros(_DIMENSIONS, np.int64)
        self._missing = interval

    def add(self, chunk: Trace) -> None:
        if len(chunk.code) > len(self._block_of):
            self._find_blocks(chunk.code)
        blocks = self._block_of[chunk.steps["instruction"]]
        while len(blocks):
            part, blocks = blocks[: self._missing], blocks[self._missing :]
            counts = np.bincount(part)
            present = np.flatnonzero(counts)
            self._sum += counts[present] @ self._block_directions[present]
            self._missing -= len(part)
            if not self._missing:
                self._end_interval()

    def _find_blocks(self, code: np.ndarray) -> None:
        """`code` is in order of first execution, so a block's instructions lie together in it."""
        before, after = code[:-1], code[1:]
        starts = np.isin(before["kind"], CONTROL_TRANSFERS) | (before["pc"] + before["size"] != after["pc"])
        self._block_of = np.concatenate([[0], np.cumsum(starts)])
        new = self._block_of[-1] + 1 - len(self._block_directions)
        directions = self._random.integers(-_SCALE, _SCALE, (new, _DIMENSIONS))
        self._block_directions = np.concatenate([self._block_directions, directions])

    def _end_interval(self) -> None:
        if len(self.vectors) == INTERVAL_LIMIT:
            raise SimulationError(f"{self._name}: has more than {INTERVAL_LIMIT:,} intervals; make them longer")
        self.vectors.append(self._sum // self._interval)
        self._sum[:] = 0
        self._missing = self._interval


def _representative(vectors: np.ndarray, phase: np.ndarray) -> int:
    """The interval nearest its phase's centre; of equals the middle one, as the first runs cold."""
    members = vectors[phase]
    distances = squared_distances(members, members.sum(axis=0) // len(members))
    nearest = phase[distances == distances.min()]
    return int(nearest[len(nearest) // 2])


class _Captured(Exception):
    """Ends the second run early."""


def _capture(invocation: Invocation, spans: Sequence[range]) -> list[Trace]:
    """The trace of each span of instructions."""
    captured = [np.empty(len(span), STEP) for span in spans]
    traces: list[Trace] = []
    position = 0

    def keep(chunk: Trace) -> None:
        nonlocal position
        end = position + len(chunk.steps)
        for span, steps in zip(spans, captured, strict=True):
            first, last = max(span.start, position), min(span.stop, end)
            if first < last:
                steps[first - span.start : last - span.start] = chunk.steps[first - position : last - position]
        position = end
        if all(span.stop <= end for span in spans):
            traces.extend(Trace(chunk.code[: steps["instruction"].max() + 1].copy(), steps) for steps in captured)
            raise _Captured

    with suppress(_Captured):
        run(invocation, keep)
    if not traces:
        raise SimulationError(f"{invocation.executable}: it or its input changed while it was being traced")
    return traces
