"""Long jobs that use every core or a cluster, and go on after a kill from where they stopped."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from joblib import Parallel, delayed

from uarchlab.support.cluster import run_on_cluster, scheduler_address
from uarchlab.support.digests import digest_of
from uarchlab.support.portable import PortableJob
from uarchlab.support.progress import progress

Job = Callable[[Path], object]


@contextmanager
def checkpoints(output: Path, *inputs: object) -> Iterator[Path]:
    """A folder beside `output` for finished parts, removed when the block succeeds.

    Parts left by an earlier attempt are kept only if it had the same `inputs`.
    """
    home = output.with_name(f".resume-{output.name}")
    folder = home / digest_of(inputs)
    if home.exists() and not folder.exists():
        shutil.rmtree(home)
    folder.mkdir(parents=True, exist_ok=True)
    yield folder
    shutil.rmtree(home)


def run_jobs(jobs: Mapping[str, Job], folder: Path, description: str, workers: int = -1) -> list[Path]:
    """Each job creates the file or folder that it is given. Returns them all, in order.

    Portable jobs go to the cluster, if there is one.
    """
    pending = {folder / name: job for name, job in jobs.items() if not (folder / name).exists()}
    portable = {path: job for path, job in pending.items() if isinstance(job, PortableJob)}
    if scheduler_address() and portable and len(portable) == len(pending):
        finished = _finish_on_cluster(portable)
    else:
        finished = Parallel(workers, return_as="generator_unordered")(
            delayed(_finish)(job, path, Path.cwd()) for path, job in pending.items()
        )
    for _ in progress(finished, description, len(pending)):
        pass
    return [folder / name for name in jobs]


def _finish_on_cluster(jobs: Mapping[Path, PortableJob]) -> Iterator[Path]:
    paths = list(jobs)
    for number, content in run_on_cluster(job.packed() for job in jobs.values()):
        with _draft(paths[number]) as draft:
            draft.write_bytes(content)
        yield paths[number]


def _finish(job: Job, path: Path, working_folder: Path) -> None:
    os.chdir(working_folder)  # a worker outlives the call that started it, and the caller may have moved since
    with _draft(path) as draft:
        job(draft)


@contextmanager
def _draft(path: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as scratch:
        yield Path(scratch, path.name)
        Path(scratch, path.name).replace(path)
