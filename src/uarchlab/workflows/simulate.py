"""Simulate one design."""

import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from uarchlab.support.errors import InputError, listing
from uarchlab.support.outputs import check_replaceable, locked
from uarchlab.support.progress import counting, progress
from uarchlab.traces.dataset import Dataset
from uarchlab.traces.simulated.programs import Program, find_sources
from uarchlab.traces.simulated.tables import label, to_dataset
from uarchlab.traces.simulated.workloads import invoke
from uarchlab.traces.storage import KIND, is_dataset, read_dataset, write_dataset
from uarchsim import simulation
from uarchsim.architectures import load_architecture
from uarchsim.bugs import find_bug
from uarchsim.errors import SimulationError
from uarchsim.tracing.emulator import Outcome, run
from uarchsim.tracing.storage import load_workload
from uarchsim.tracing.trace import Trace


@dataclass(frozen=True)
class Simulated:
    """`exit_status` is None for stored workloads, which are only stretches of a run."""

    instructions: int
    cycles: int
    exit_status: int | None
    standard_output: bytes
    standard_error: bytes
    dataset: Dataset


def simulate(
    program: str | Path | Sequence[str | Path],
    architecture: str | Path,
    bugs: str | Sequence[str] = (),
    output: str | Path | None = None,
    *,
    window_cycles: int = simulation.DEFAULT_WINDOW_CYCLES,
    **options: Any,
) -> Simulated:
    """Run a built-in program, C sources, a static RISC-V executable or a folder of stored workloads.

    `options` are the fields of `Program`. The counters go to the dataset `output`, if one is given.
    """
    names = [program] if isinstance(program, str | Path) else list(program)
    try:
        core = load_architecture(architecture)
        faults = [find_bug(name) for name in ([bugs] if isinstance(bugs, str) else bugs)]
        design = f"{core.architecture}_{'+'.join(bug.name for bug in faults) or 'bug-free'}"
        stored = [path for name in names for path in _stored_workloads(Path(name))]
        workloads = [_name(path) for path in stored or [Path(names[0]).resolve()]]
        if output:
            _check_output(Path(output), design, workloads)
        if stored:
            if others := [name for name in names if not _stored_workloads(Path(name))]:
                raise InputError(f"{listing(others)}: give stored workloads or a program, not both")
            if len({path.resolve() for path in stored}) > len(set(workloads)):
                raise InputError(f"{listing(names)}: two different workloads have the same name; rename one")
            if any(options.values()):
                raise InputError(f"{names[0]}: workloads are traced already, so they take no options of a program")
            outcome = None
            traces = {
                _name(path): simulation.simulate(load_workload(path), core, faults, window_cycles)
                for path in progress(stored, "Simulating", len(stored))
            }
        else:
            model = simulation.Simulation(core, faults, window_cycles)
            outcome = _run(Program.parse({"sources": find_sources(names), **options}, "simulate"), model)
            traces = {workloads[0]: model.windows()}
    except SimulationError as error:
        raise InputError(str(error)) from error

    keyed = {(design, workload): windows for workload, windows in traces.items()}
    dataset = to_dataset(keyed, [label(design, core, faults)], [core])
    if output:
        with locked(Path(output)):
            _check_output(Path(output), design, workloads)  # another run may have finished meanwhile
            write_dataset(dataset, Path(output))
    instructions, cycles = np.sum(dataset.counters[["instructions", "cycles"]].to_numpy(), axis=0).tolist()
    if not outcome:
        return Simulated(instructions, cycles, None, b"", b"", dataset)
    return Simulated(
        instructions, cycles, outcome.exit_status, outcome.standard_output, outcome.standard_error, dataset
    )


def _name(path: Path) -> str:
    """As text that a table can hold, whatever the locale made of the file's name."""
    return path.stem.encode(errors="surrogateescape").decode(errors="backslashreplace")


def _stored_workloads(path: Path) -> list[Path]:
    return [path] if path.suffix == ".workload" else sorted(path.glob("*.workload"))


def _check_output(folder: Path, design: str, workloads: list[str]) -> None:
    """A run may replace itself, and no other traces."""
    check_replaceable(folder, KIND)
    if is_dataset(folder):
        earlier = read_dataset(folder)
        if set(earlier.designs["design"]) != {design} or not set(earlier.workloads) <= set(workloads):
            raise InputError(f"{folder}: holds other designs or workloads, which would be lost; choose another folder")


def _run(program: Program, model: simulation.Simulation) -> Outcome:
    with tempfile.TemporaryDirectory() as scratch:
        with counting("Compiling (about a minute, the first time)"), ThreadPoolExecutor() as pool:
            building = pool.submit(program.build, Path(scratch, program.sources[0].name))
            model.compile()
            executable = building.result()
        with counting("Simulating", " instructions") as advance:

            def feed(chunk: Trace) -> None:
                model.feed(chunk)
                advance(len(chunk.steps))

            try:
                return run(invoke(program, executable), feed)
            except SimulationError as error:
                raise SimulationError(str(error).replace(str(executable), str(program.sources[0]))) from error
