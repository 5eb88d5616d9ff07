"""Print each built-in program's length, footprints and instruction mix."""

import tempfile
from pathlib import Path

import numpy as np

from uarchsim.programs.catalogue import PROGRAMS, BuiltInProgram
from uarchsim.programs.footprint import measure_footprint
from uarchsim.toolchain.clang import compile_program
from uarchsim.tracing.emulator import Invocation, trace_whole
from uarchsim.tracing.trace import Kind

MIX = {
    "Load": [Kind.LOAD],
    "Store": [Kind.STORE],
    "Branch": [Kind.BRANCH],
    "Indirect": [Kind.INDIRECT_JUMP, Kind.INDIRECT_CALL],
    "Mul, div": [Kind.MULTIPLY, Kind.DIVIDE],
    "FP": [kind for kind in Kind if kind.name.startswith("FP_")],
}
LABELS = ["Program", "Area", "What it does"]
FIGURES = ["M instr.", "Code KB", "Hot KB", "Data KB", *(f"{group} %" for group in MIX)]


def measure(program: BuiltInProgram, folder: Path) -> list[str]:
    trace, outcome = trace_whole(Invocation(compile_program([program.source], folder / program.name)))
    if outcome.exit_status:
        raise SystemExit(f"{program.source}: failed its own check")
    footprint = measure_footprint(trace)
    kinds = trace.code["kind"][trace.steps["instruction"]]
    shares = np.bincount(kinds, minlength=len(Kind)) / len(kinds)
    return [
        f"{outcome.instructions / 1e6:.1f}",
        f"{footprint.code_bytes / 1024:.1f}",
        f"{footprint.hot_code_bytes / 1024:.1f}",
        f"{footprint.data_bytes / 1024:,.0f}",
        *(f"{100 * shares[group].sum():.0f}" for group in MIX.values()),
    ]


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def main() -> None:
    print_row(LABELS + FIGURES)
    print_row(["---"] * len(LABELS) + ["--:"] * len(FIGURES))
    with tempfile.TemporaryDirectory() as folder:
        for program in PROGRAMS.values():
            print_row([f"`{program.name}`", program.area, program.description, *measure(program, Path(folder))])


if __name__ == "__main__":
    main()
