"""Simulate every design of a study on every workload."""

from functools import lru_cache, partial
from itertools import product
from pathlib import Path

import numpy as np
from pydantic import Field

from uarchlab.support.digests import folder_digest
from uarchlab.support.errors import InputError, listing
from uarchlab.support.portable import Mirror, PortableJob
from uarchlab.support.resumable import checkpoints, run_jobs
from uarchlab.support.settings import Settings
from uarchlab.traces.simulated.tables import label, to_dataset
from uarchlab.traces.storage import write_dataset
from uarchsim.architectures import PRESETS
from uarchsim.bugs import Bug
from uarchsim.kernels import source_fingerprint
from uarchsim.simulation import DEFAULT_WINDOW_CYCLES, simulate, simulate_each
from uarchsim.studies import STUDIES, Design
from uarchsim.tracing.storage import load_workload
from uarchsim.tracing.trace import Workload


class StudySettings(Settings):
    window_cycles: int = Field(DEFAULT_WINDOW_CYCLES, ge=1)
    architectures: list[str] | None = Field(None, description="null for all of the study's")


def simulate_study(name: str, settings: StudySettings, workloads: Path, output: Path, workers: int = -1) -> None:
    """Write the dataset of the study `name` on the workloads in a folder. The number of workers changes nothing."""
    groups = _designs_by_architecture(name, settings)
    files = sorted(workloads.glob("*.workload"))
    parts = {f"{file.stem}-{key}.npy": (file, designs) for file, (key, designs) in product(files, groups.items())}
    designs = [design for group in groups.values() for design in group]
    # Compiled here, once, so that the workers find the model in Numba's cache.
    simulate(load_workload(files[0]), designs[0].architecture)

    with checkpoints(output, settings, designs, folder_digest(workloads), source_fingerprint()) as folder:
        jobs = {
            key: PortableJob(partial(_simulate_part, file, group, settings.window_cycles), [file])
            for key, (file, group) in parts.items()
        }
        traces: dict[tuple[str, str], np.ndarray] = {}
        for path in run_jobs(jobs, folder, f"Simulating {name}", workers):
            workload, group = parts[path.name]
            with path.open("rb") as file:
                traces |= {(design.name, workload.stem): np.load(file, allow_pickle=False) for design in group}
        labels = [
            label(design.name, design.architecture, _bugs(design))
            | {"split": design.split, "family": PRESETS[design.architecture.architecture].family}
            for design in designs
        ]
        write_dataset(to_dataset(traces, labels, [group[0].architecture for group in groups.values()]), output)


def _designs_by_architecture(name: str, settings: StudySettings) -> dict[str, list[Design]]:
    if name not in STUDIES:
        raise InputError(f"there is no study {name}; choose from {listing(STUDIES)}")
    groups: dict[str, list[Design]] = {}
    for design in STUDIES[name].designs:
        groups.setdefault(design.architecture.architecture, []).append(design)
    if unknown := set(settings.architectures or []) - set(groups):
        raise InputError(f"the {name} study has no architecture {listing(sorted(unknown))}")
    return {key: groups[key] for key in settings.architectures or groups}


def _bugs(design: Design) -> list[Bug]:
    return [design.bug] if design.bug else []


def _simulate_part(
    workload: Path, designs: list[Design], window_cycles: int, mirror: Mirror | None, output: Path
) -> None:
    workload = mirror.find(workload) if mirror else workload
    loaded = _load(workload, workload.stat().st_mtime_ns)
    with output.open("wb") as file:
        for windows in simulate_each(loaded, designs[0].architecture, map(_bugs, designs), window_cycles):
            np.save(file, windows)


@lru_cache(maxsize=1)
def _load(path: Path, modified: int) -> Workload:
    """A worker's next part is usually on the same workload."""
    return load_workload(path)
