"""Run calls on the Dask cluster that `UARCHLAB_SCHEDULER` names. This is the only file that knows of Dask.

A call carries all its data and returns its result, so the machines need no shared folder, and the scheduler can
give a dead worker's calls to another.
"""

import asyncio
import logging
import os
import pickle
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from importlib import metadata
from importlib.resources import files
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from uarchlab.support.digests import digest_of, file_digest
from uarchlab.support.errors import InputError, listing
from uarchlab.support.parallel import map_threads
from uarchlab.support.progress import progress

VARIABLE = "UARCHLAB_SCHEDULER"
_CONNECT_SECONDS = 5
# Enough to keep the workers busy, while the data of later calls is not yet in memory.
_CALLS_PER_THREAD = 4
_LIBRARIES = ("keras", "numba", "numpy", "tensorflow", "tensorflow-cpu", "unicorn", "xgboost", "xgboost-cpu", "ziglang")

Item = TypeVar("Item")
Result = TypeVar("Result")


def scheduler_address() -> str:
    """Empty if work stays on this machine."""
    return os.environ.get(VARIABLE, "").strip()


def map_calls(prepare: Callable[[Item], Callable[[], Result]], items: Sequence[Item], description: str) -> list[Result]:
    """The result of each item's call, in order: from the cluster if there is one, or else from every core."""
    if not (items and scheduler_address()):
        return map_threads(lambda item: prepare(item)(), items, description)
    results = dict(progress(run_on_cluster(map(prepare, items)), description, len(items)))
    return [results[number] for number in range(len(items))]


def run_on_cluster(calls: Iterable[Callable[[], Result]]) -> Iterator[tuple[int, Result]]:
    """Each call's position and result, as they finish."""
    with _connect() as client:
        from distributed import KilledWorker, as_completed

        waiting, running = enumerate(calls), as_completed(loop=client.loop)
        numbers: dict[object, int] = {}

        def submit_more() -> None:
            room = _CALLS_PER_THREAD * max(sum(client.nthreads().values()), 1) - len(numbers)
            for number, call in islice(waiting, max(room, 0)):
                with warnings.catch_warnings(action="ignore"):  # Dask advises against large arguments
                    future = client.submit(_run, _installation(), pickle.dumps(call), pure=False)
                numbers[future] = number
                running.add(future)

        if not client.nthreads():
            print(f"Waiting for a worker to join {scheduler_address()}", file=sys.stderr)
        submit_more()
        for finished in running.batches():
            for future in finished:
                try:
                    outcome = pickle.loads(future.result())
                except KilledWorker as error:
                    raise _problem("one job killed several workers in turn; do they have enough memory?") from error
                yield numbers.pop(future), outcome
            submit_more()


@contextmanager
def _connect() -> Iterator[Any]:
    try:
        from distributed import Client
        from distributed.comm import CommClosedError
    except ImportError as error:
        raise _problem("needs Dask: pip install 'uarchlab[cluster]'") from error
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # it logs a traceback for a lost scheduler
    try:
        with ThreadPoolExecutor(1) as thread:  # in a notebook, this thread already has an event loop
            thread.submit(asyncio.run, _greet()).result()
        client = Client(scheduler_address(), timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        cause = str(error) or f"nothing within {_CONNECT_SECONDS} s"
        raise _problem(f"no Dask scheduler answers there ({cause}); unset it to work on this machine") from error
    with client:
        try:
            yield client
        except (CancelledError, CommClosedError) as error:
            raise _problem("the scheduler was lost; start it and run this again") from error


async def _greet() -> None:
    """Dask's client would wait for ever on a port that accepts and stays silent, such as the dashboard's."""
    from distributed import Security
    from distributed.comm import connect

    async with asyncio.timeout(_CONNECT_SECONDS):
        await (await connect(scheduler_address(), **Security().get_connection_args("client"))).close()


def _problem(cause: str) -> InputError:
    return InputError(f"{VARIABLE}={scheduler_address()}: {cause}")


def _run(expected: dict[str, str], call: bytes) -> bytes:
    """On a worker. Other code would give other results, and DVC would store them under this code's hashes."""
    own = _installation()
    if different := sorted(name for name in own.keys() | expected.keys() if own.get(name) != expected.get(name)):
        raise InputError(f"a Dask worker has another {listing(different)}; install the same there, and restart it")
    return pickle.dumps(pickle.loads(call)())


@cache
def _installation() -> dict[str, str]:
    """The versions of all that shapes a result."""
    installed = {name: next(iter(metadata.distributions(name=name)), None) for name in _LIBRARIES}
    versions = {name.removesuffix("-cpu"): found.version for name, found in installed.items() if found}
    for package in ("uarchlab", "uarchsim"):
        root = Path(str(files(package)))
        versions[package] = digest_of({str(path.relative_to(root)): file_digest(path) for path in root.rglob("*.py")})
    return versions
