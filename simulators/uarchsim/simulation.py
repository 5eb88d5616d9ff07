"""Run traces on the out-of-order core, and sample its counters."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from uarchsim.architectures import Architecture
from uarchsim.bugs import Bug
from uarchsim.counters import Counter
from uarchsim.errors import SimulationError
from uarchsim.memory.counters import NEVER_COUNTED, describe_memory_counters
from uarchsim.outoforder import pipeline
from uarchsim.outoforder.counters import describe_core_counters
from uarchsim.outoforder.instruction import prepare
from uarchsim.outoforder.setup import bytes_in_use, configure, new_core
from uarchsim.tracing.trace import INSTRUCTION, STEP, Trace, Workload

_KEPT_BY_THE_CORE = (
    Counter("instructions", "commit", "events", "Instructions committed"),
    Counter("cycles", "commit", "cycles", "Clock cycles"),
    *describe_core_counters(),
    *describe_memory_counters(),
)
_REPORTED = np.flatnonzero([counter.name not in NEVER_COUNTED for counter in _KEPT_BY_THE_CORE])

COUNTERS: tuple[Counter, ...] = tuple(_KEPT_BY_THE_CORE[index] for index in _REPORTED)
COUNTER_NAMES = tuple(counter.name for counter in COUNTERS)

DEFAULT_WINDOW_CYCLES = 20_000
MAX_WINDOW_CYCLES = 10**15
# The end of a workload's warm-up goes through the whole pipeline, to fill its queues and store sets.
DETAILED_WARM_UP = 5_000
# Only caches and predictors take part in the rest of it, so bugs of these units leave it as it is.
_IDLE_WHILE_WARMING = {"fetch", "decode", "rename", "issue", "execute", "registers", "lsq", "rob", "commit"}

_CYCLES = COUNTER_NAMES.index("cycles")


class Simulation:
    """A core that is fed a run one chunk at a time. How the run is cut into chunks changes nothing.

    A window ends with the first instruction that commits at or after the next multiple of `window_cycles`,
    and holds all the events of the instructions that committed in it.
    """

    def __init__(
        self, architecture: Architecture, bugs: Sequence[Bug] = (), window_cycles: int = DEFAULT_WINDOW_CYCLES
    ) -> None:
        if not 1 <= window_cycles <= MAX_WINDOW_CYCLES:
            raise SimulationError(f"a window must last 1 to {MAX_WINDOW_CYCLES} cycles, not {window_cycles}")
        self._architecture, self._window_cycles = architecture, window_cycles
        self._cores = new_core(architecture, bugs)
        self._code: np.ndarray | None = None
        # Views of the running totals.
        self._clock = self._cores["commit"]["cycle"]
        self._totals = (
            self._cores["commit"]["instructions"],
            self._clock,
            self._cores["counters"].view(np.int64),
            self._cores["memory"]["counters"].view(np.int64),
        )
        self.reset_counters()

    def reset_counters(self) -> None:
        """Forget what has been counted, and start the first window now."""
        self._samples = [self._sample()]
        self._window_ends = int(self._clock[0]) + self._window_cycles

    def compile(self) -> None:
        """Compile the model or load it from the cache now, rather than at the first `feed`."""
        nothing = Trace(np.empty(0, INSTRUCTION), np.empty(0, STEP))
        pipeline.run_until(self._cores, *self._prepare(nothing), self._window_ends)

    def warm(self, trace: Trace) -> None:
        """Quickly train the caches and predictors on `trace`, without timing it; then reset the counters."""
        code, steps = self._prepare(trace)
        if len(steps):
            pipeline.warm(self._cores, code, steps)
        self.reset_counters()

    def checkpoint(self) -> np.ndarray:
        """The state of a bug-free core that has not been fed yet."""
        return bytes_in_use(self._cores, self._architecture).copy()

    def restore(self, checkpoint: np.ndarray, bugs: Sequence[Bug]) -> None:
        """Go back to `checkpoint`, and have `bugs` from there on."""
        bytes_in_use(self._cores, self._architecture)[:] = checkpoint
        configure(self._cores[0], self._architecture, bugs)
        self.reset_counters()

    def feed(self, trace: Trace) -> None:
        """Run the next chunk."""
        code, steps = self._prepare(trace)
        while len(steps):
            steps = steps[pipeline.run_until(self._cores, code, steps, self._window_ends) :]
            overshoot = int(self._clock[0]) - self._window_ends
            if overshoot >= 0:
                self._samples.append(self._sample())
                self._window_ends += (overshoot // self._window_cycles + 1) * self._window_cycles

    def windows(self) -> np.ndarray:
        """The counts so far, windows x COUNTERS. The last window is cut short, but lasts a cycle or more."""
        now = self._sample()
        first, *closed = self._samples
        if closed and closed[-1][_CYCLES] == now[_CYCLES]:
            closed.pop()
        if np.array_equal(first, now):
            return np.empty((0, len(COUNTERS)), np.int64)
        return np.diff([first, *closed, now], axis=0)

    def _sample(self) -> np.ndarray:
        return np.concatenate(self._totals)[_REPORTED]

    def _prepare(self, trace: Trace) -> tuple[np.ndarray, np.ndarray]:
        if trace.code is not self._code:
            self._instructions, self._code = prepare(trace.code), trace.code
        if trace.steps.dtype != STEP:
            raise SimulationError("a trace's steps must be an array of STEP records")
        # Always contiguous and read-only, since each type of array would compile the kernels anew.
        steps = np.ascontiguousarray(trace.steps).view()
        steps.flags.writeable = False
        return self._instructions, steps


def simulate(
    workload: Workload,
    architecture: Architecture,
    bugs: Sequence[Bug] = (),
    window_cycles: int = DEFAULT_WINDOW_CYCLES,
) -> np.ndarray:
    """The counts of a workload after its warm-up, windows x COUNTERS."""
    warming, detailed, measured = _phases(workload)
    simulation = Simulation(architecture, bugs, window_cycles)
    simulation.warm(warming)
    return _measure(simulation, detailed, measured)


def simulate_each(
    workload: Workload, architecture: Architecture, designs: Iterable[Sequence[Bug]], window_cycles: int
) -> Iterator[np.ndarray]:
    """What `simulate` gives for each design's bugs, but sooner, since most designs can share a warm-up."""
    warming, detailed, measured = _phases(workload)
    simulation = Simulation(architecture, (), window_cycles)
    cold = simulation.checkpoint()
    simulation.warm(warming)
    warmed = simulation.checkpoint()
    for bugs in designs:
        if all(bug.unit in _IDLE_WHILE_WARMING for bug in bugs):
            simulation.restore(warmed, bugs)
        else:
            simulation.restore(cold, bugs)
            simulation.warm(warming)
        yield _measure(simulation, detailed, measured)


def _phases(workload: Workload) -> list[Trace]:
    """The quick warm-up, the detailed one, and the steps to measure."""
    starts = [max(0, workload.warm_up - DETAILED_WARM_UP), workload.warm_up]
    return [Trace(workload.trace.code, steps) for steps in np.split(workload.trace.steps, starts)]


def _measure(simulation: Simulation, detailed: Trace, measured: Trace) -> np.ndarray:
    simulation.feed(detailed)
    simulation.reset_counters()
    simulation.feed(measured)
    return simulation.windows()
