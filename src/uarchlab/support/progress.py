"""Progress of long work, on standard error."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")
Result = TypeVar("Result")


def progress(items: Iterable[Item], description: str, total: int) -> Iterable[Item]:
    """Pass `items` through. Work that ends within two seconds shows nothing."""
    return tqdm(items, desc=description, total=total, delay=2, mininterval=1)


@contextmanager
def counting(description: str, unit: str) -> Iterator[Callable[[int], object]]:
    """For work of unknown length: yields a function that adds to the count shown."""
    with tqdm(desc=description, unit=unit, unit_scale=True, delay=2, mininterval=1) as bar:
        yield bar.update


def map_threads(work: Callable[[Item], Result], items: Sequence[Item], description: str) -> list[Result]:
    """The results in order, worked out on every core."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(progress(pool.map(work, items), description, len(items)))
