"""Work on every core. Worker processes end with their caller, however it ends."""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import psutil
from joblib import Parallel, cpu_count, delayed

from uarchlab.support.progress import progress

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_threads(work: Callable[[Item], Result], items: Sequence[Item], description: str) -> list[Result]:
    """The results in order, for work that releases the GIL."""
    with ThreadPoolExecutor(cpu_count()) as pool:
        return list(progress(pool.map(work, items), description, len(items)))


def map_processes(work: Callable[[Item], Result], items: Iterable[Item], workers: int = -1) -> Iterator[Result]:
    """The results in order, worked out on every core. With one worker, it is this process."""
    workers = max(cpu_count(), 2) if workers == -1 else workers  # only a worker can clean up after a SIGKILL
    pool = Parallel(workers, return_as="generator", initializer=_follow, initargs=(os.getpid(),))
    return pool(delayed(_work_in)(Path.cwd(), work, item) for item in items)


def _work_in(folder: Path, work: Callable[[Item], Result], item: Item) -> Result:
    os.chdir(folder)  # a worker serves many calls, and the caller may have moved since the first
    return work(item)


def _follow(caller: int) -> None:
    """When the caller has gone, kill the commands that this worker started, and the worker."""

    def watch() -> None:
        while os.getppid() == caller:
            time.sleep(0.2)
        for process in [*psutil.Process().children(recursive=True), psutil.Process()]:
            with suppress(psutil.Error):
                process.kill()

    threading.Thread(target=watch, daemon=True).start()
