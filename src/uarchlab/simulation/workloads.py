"""From a compiled program to its SimPoints."""

from pathlib import Path

from pydantic import Field

from uarchlab.simulation.programs import Program
from uarchlab.support.errors import CheckError
from uarchlab.support.settings import Settings
from uarchsim.tracing.emulator import Invocation, run
from uarchsim.tracing.simpoints import choose_workloads
from uarchsim.tracing.storage import load_workload, save_workload


class SimPointSettings(Settings):
    interval: int = Field(ge=1, description="the instructions of a workload")
    warm_up: int = Field(ge=0, description="the instructions before it")
    clusters: int = Field(ge=1, description="the most phases that a program is divided into")
    keep: int = Field(ge=1, description="of a program's SimPoints, heaviest first")
    total: int | None = Field(None, ge=1, description="the most workloads over all programs, heaviest first")
    seed: int = Field(ge=0)


def invoke(program: Program, executable: Path) -> Invocation:
    return Invocation(
        executable,
        tuple(program.arguments),
        program.standard_input(),
        program.readable_files(),
        program.instruction_limit,
    )


def trace_program(name: str, program: Program, executable: Path, settings: SimPointSettings, folder: Path) -> None:
    """Write the program's workloads into a new `folder`. A program that fails is no workload."""
    invocation = invoke(program, executable)
    if status := run(invocation, lambda chunk: None).exit_status:
        raise CheckError(f"{name}: exits with status {status}; `uarchlab simulate` shows its output")
    workloads = choose_workloads(
        name,
        invocation,
        interval=settings.interval,
        warm_up=settings.warm_up,
        count=settings.clusters,
        seed=settings.seed,
    )
    for workload in workloads[: settings.keep]:
        save_workload(workload, folder / f"{workload.name}.workload")


def keep_heaviest(folder: Path, count: int) -> None:
    """Delete all but the `count` workloads that stand for the largest shares of their programs."""
    for path in sorted(folder.glob("*.workload"), key=lambda path: (-load_workload(path).weight, path))[count:]:
        path.unlink()
