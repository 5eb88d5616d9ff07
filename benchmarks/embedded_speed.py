"""CPU time from a million-instruction trace to the cycles and energy of all 288,000 designs."""

import tempfile
import time
from pathlib import Path

import numpy as np

from uarchsim.inorder.evaluator import evaluate
from uarchsim.programs.catalogue import PROGRAMS
from uarchsim.toolchain.clang import compile_program
from uarchsim.tracing.emulator import Invocation, trace_whole
from uarchsim.tracing.trace import INSTRUCTION, STEP, Kind, Trace

MILLION = 1_000_000


def seconds(trace: Trace) -> float:
    start = time.process_time()
    evaluate(trace).everywhere()
    return time.process_time() - start


def random_loads() -> Trace:
    """A hard case: every instruction misses in every D-cache."""
    code, steps = np.zeros(1, INSTRUCTION), np.zeros(MILLION, STEP)
    code["kind"], steps["address"] = Kind.LOAD, np.random.default_rng(0).integers(1 << 30, size=MILLION)
    return Trace(code, steps)


def main() -> None:
    seconds(random_loads())  # loads the kernels
    slowest = {}
    with tempfile.TemporaryDirectory() as folder:
        for name, program in PROGRAMS.items():
            trace, _ = trace_whole(Invocation(compile_program([program.source], Path(folder, name), ["-O1"])))
            starts = range(0, len(trace.steps) - MILLION + 1, MILLION)
            slowest[name] = max(seconds(Trace(trace.code, trace.steps[at : at + MILLION])) for at in starts)
            print(f"{name:12} {slowest[name]:.3f} s for its slowest million")
    print(f"median {np.median(list(slowest.values())):.3f} s, worst {max(slowest.values()):.3f} s")
    print(f"a million loads from random addresses: {seconds(random_loads()):.3f} s")


if __name__ == "__main__":
    main()
