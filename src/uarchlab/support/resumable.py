"""Long jobs that use every core or a cluster, and go on after a kill from where they stopped."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from uarchlab.support.cluster import run_on_cluster, scheduler_address
from uarchlab.support.digests import digest_of
from uarchlab.support.outputs import locked
from uarchlab.support.parallel import map_processes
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
    with locked(home):
        if home.exists() and not folder.exists():
            shutil.rmtree(home)
        folder.mkdir(parents=True, exist_ok=True)
        yield folder
        shutil.rmtree(home)


def run_jobs(jobs: Mapping[str, Job], folder: Path, description: str, workers: int = -1) -> list[Path]:
    """Each job creates the file or folder that it is given. Returns them all, in order.

    Portable jobs go to the cluster, if there is one.
    """
    pending = [(folder / name, job) for name, job in jobs.items() if not (folder / name).exists()]
    portable = [job for _, job in pending if isinstance(job, PortableJob)]
    if scheduler_address() and portable and len(portable) == len(pending):
        made = run_on_cluster(job.packed() for job in portable)
        copies = ((pending[number][0], partial(Path.write_bytes, data=content)) for number, content in made)
        finished: Iterator[None] = map(_finish, copies)
    else:
        finished = map_processes(_finish, pending, workers)
    for _ in progress(finished, description, len(pending)):
        pass
    return [folder / name for name in jobs]


def _finish(part: tuple[Path, Job]) -> None:
    path, job = part
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as scratch:
        job(Path(scratch, path.name))
        Path(scratch, path.name).replace(path)
