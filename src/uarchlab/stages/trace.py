"""Run each program in the emulator, and keep its SimPoints."""

import shutil
from functools import partial
from pathlib import Path

from uarchlab.simulation.programs import ProgramSettings
from uarchlab.simulation.workloads import SimPointSettings, keep_heaviest, trace_program
from uarchlab.stages.common import dependencies_digest, run_stage, section
from uarchlab.support.outputs import replacing
from uarchlab.support.resumable import checkpoints, run_jobs


def main() -> None:
    programs, settings = section("programs", ProgramSettings).by_name(), section("simpoints", SimPointSettings)
    jobs = {
        name: partial(trace_program, name, program, Path("data/simulated/programs", f"{name}.elf"), settings)
        for name, program in programs.items()
    }
    output = Path("data/simulated/workloads")
    with (
        checkpoints(output, programs, settings, dependencies_digest("trace")) as folder,
        replacing(output, "workloads") as draft,
    ):
        for part in run_jobs(jobs, folder, "Tracing"):
            shutil.copytree(part, draft, dirs_exist_ok=True)
        if settings.total:
            keep_heaviest(draft, settings.total)


if __name__ == "__main__":
    run_stage(main)
