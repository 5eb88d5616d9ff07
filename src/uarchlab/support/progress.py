"""Progress of long work, on standard error. Its clock moves even while one step takes long."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")
# Shorter work shows nothing. With Python's start, longer work shows within two seconds.
_SILENT_SECONDS = 1.25


def progress(items: Iterable[Item], description: str, total: int) -> Iterator[Item]:
    """Pass `items` through."""
    with counting(description, total=total) as advance:
        for item in items:
            yield item
            advance(1)


@contextmanager
def counting(description: str, unit: str = "", **options: Any) -> Iterator[Callable[[int], object]]:
    """Yields a function that adds to the count shown. With no unit or total, only the time is shown."""
    if not options:
        options = {"unit": unit, "unit_scale": True} if unit else {"bar_format": "{desc}: {elapsed}", "leave": False}
    done = threading.Event()
    with tqdm(desc=description, delay=_SILENT_SECONDS, mininterval=1, miniters=0, smoothing=0, **options) as bar:

        def tick() -> None:
            while not done.wait(0.25):
                bar.update(0)

        threading.Thread(target=tick, daemon=True).start()
        try:
            yield bar.update
        finally:
            done.set()
