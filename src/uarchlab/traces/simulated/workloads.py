"""From a compiled program to its SimPoints."""

import shutil
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from pydantic import Field

from uarchlab.support.digests import file_digest, folder_digest
from uarchlab.support.errors import CheckError
from uarchlab.support.outputs import replacing
from uarchlab.support.resumable import checkpoints, run_jobs
from uarchlab.support.settings import Settings
from uarchlab.traces.simulated.programs import Program
from uarchsim.kernels import source_fingerprint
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


def trace_programs(
    programs: Mapping[str, Program], executables: Path, settings: SimPointSettings, output: Path
) -> None:
    """Write the workloads of all `programs`, each compiled as `executables/<name>.elf`."""
    jobs = {
        name: partial(trace_program, name, program, executables / f"{name}.elf", settings)
        for name, program in programs.items()
    }
    read = [path for program in programs.values() for path in (program.stdin, *program.readable_files().values())]
    inputs = [folder_digest(executables), *(file_digest(path) for path in read if path), source_fingerprint()]
    with checkpoints(output, programs, settings, inputs) as folder, replacing(output, "workloads") as draft:
        for part in run_jobs(jobs, folder, "Tracing"):
            shutil.copytree(part, draft, dirs_exist_ok=True)
        if settings.total:
            keep_heaviest(draft, settings.total)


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
