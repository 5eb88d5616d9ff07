"""The all-designs evaluator: one pass over a trace gives its Profile, and so every design's exact result."""

import numpy as np

from uarchsim.inorder import timing
from uarchsim.inorder.btbs import AllBtbs
from uarchsim.inorder.profile import Profile
from uarchsim.inorder.stacks import WORD_BYTES, AllCaches
from uarchsim.kernels import entry_point, signed
from uarchsim.tracing.trace import CONTROL_TRANSFERS, NO_REGISTER, REGISTERS, STEP, Kind, Trace

_CHUNK = 1 << 18  # steps at a time: bounds the memory, and keeps the streams in the host's caches
_LATENCIES = timing.SLOWEST_HIT
_RESULT_CYCLES = np.array([[timing.result_cycles(kind, hit + 1) for hit in range(_LATENCIES)] for kind in Kind])
_ISSUE_CYCLES = np.array([timing.issue_cycles(kind) for kind in Kind])
_WRITES = np.isin(list(Kind), timing.WRITES_MEMORY).astype(np.int64)
_ACCESSES = np.isin(list(Kind), timing.READS_MEMORY + timing.WRITES_MEMORY).astype(np.int64)
_CONTROL = np.isin(list(Kind), CONTROL_TRANSFERS).astype(np.int64)
_NOWHERE = REGISTERS  # takes the results of instructions that have none


@entry_point
def _issue(code: np.ndarray, steps: np.ndarray, ready: np.ndarray, cycles: np.ndarray) -> None:
    """Issue each instruction once its operands are ready, in a pipeline for each D-cache latency."""
    for step in steps:
        instruction = code[step.instruction]
        kind, first, second, third = instruction.kind, instruction.source1, instruction.source2, instruction.source3
        destination = np.uint8(_NOWHERE if instruction.destination == NO_REGISTER else instruction.destination)
        for hit in range(_LATENCIES):
            issued = max(cycles[hit], max(ready[hit, first], ready[hit, second], ready[hit, third]))
            ready[hit, destination] = issued + _RESULT_CYCLES[kind, hit]
            cycles[hit] = issued + _ISSUE_CYCLES[kind]


@entry_point
def _split(
    code: np.ndarray, steps: np.ndarray, runs: np.ndarray, fetches: np.ndarray, data: np.ndarray, branches: np.ndarray
) -> tuple[int, int, int]:
    """Count each instruction's runs, write what each structure sees, and return the three streams' lengths."""
    fetched = accessed = branched = 0
    last_word = -1
    for step in steps:
        instruction = code[step.instruction]
        kind, word = instruction.kind, signed(instruction.pc // WORD_BYTES)
        runs[step.instruction] += 1
        # Each stream is written in any case, and advances only if the step belongs to it.
        fetches[fetched] = word << 1
        fetched += word != last_word
        last_word = word
        data[accessed] = signed(step.address // WORD_BYTES) << 1 | _WRITES[kind]
        accessed += _ACCESSES[kind]
        branches[branched] = step
        branched += _CONTROL[kind]
    return fetched, accessed, branched


class Evaluator:
    """Feed it a run's consecutive chunks, then take the `profile`. Every structure starts empty."""

    def __init__(self) -> None:
        self._kinds = np.zeros(len(Kind), np.int64)
        self._register_reads = 0
        self._ready = np.zeros((_LATENCIES, REGISTERS + 1), np.int64)
        self._cycles = np.zeros(_LATENCIES, np.int64)
        self._icaches, self._dcaches, self._btbs = AllCaches(), AllCaches(), AllBtbs()
        self._streams = np.empty(_CHUNK, np.int32), np.empty(_CHUNK, np.int32), np.empty(_CHUNK, STEP)

    def feed(self, trace: Trace) -> None:
        code, runs = trace.code, np.zeros(len(trace.code), np.int64)
        fetches, data, branches = self._streams
        for start in range(0, len(trace.steps), _CHUNK):
            steps = trace.steps[start : start + _CHUNK]
            fetched, accessed, branched = _split(code, steps, runs, fetches, data, branches)
            _issue(code, steps, self._ready, self._cycles)
            self._icaches.feed(fetches[:fetched])
            self._dcaches.feed(data[:accessed])
            self._btbs.feed(code, branches[:branched])
        np.add.at(self._kinds, code["kind"], runs)
        for source in ("source1", "source2", "source3"):
            self._register_reads += int(runs[code[source] != NO_REGISTER].sum())

    def profile(self) -> Profile:
        return Profile(
            self._kinds.copy(),
            self._register_reads,
            self._cycles.copy(),
            self._icaches.misses(),
            self._dcaches.misses(),
            self._dcaches.writebacks(),
            self._btbs.mispredicts.copy(),
        )


def evaluate(trace: Trace) -> Profile:
    """The profile of a trace that is held whole."""
    evaluator = Evaluator()
    evaluator.feed(trace)
    return evaluator.profile()
