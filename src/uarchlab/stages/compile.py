"""Compile the programs."""

import shutil
from pathlib import Path

from uarchlab.simulation.programs import ProgramSettings
from uarchlab.stages.common import dependencies_digest, run_stage, section
from uarchlab.support.outputs import replacing
from uarchlab.support.resumable import checkpoints, run_jobs


def main() -> None:
    programs, output = section("programs", ProgramSettings).by_name(), Path("data/simulated/programs")
    with (
        checkpoints(output, programs, dependencies_digest("compile")) as folder,
        replacing(output, "programs") as draft,
    ):
        draft.mkdir()
        for path in run_jobs({f"{name}.elf": program.build for name, program in programs.items()}, folder, "Compiling"):
            shutil.copyfile(path, draft / path.name)


if __name__ == "__main__":
    run_stage(main)
