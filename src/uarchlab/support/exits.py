"""How a command or stage ends when its input is bad: one message, and no traceback."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from uarchlab.support.errors import CheckError, InputError
from uarchsim.errors import SimulationError


@contextmanager
def clean_exit() -> Iterator[None]:
    """Exit 1 for a failed check, and 2 for input that cannot be used."""
    try:
        yield
    except (CheckError, InputError, SimulationError, OSError) as error:
        cause = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else error
        print(f"error: {cause}", file=sys.stderr)
        sys.exit(1 if isinstance(error, CheckError) else 2)


@contextmanager
def printing() -> Iterator[None]:
    """A reader that has all it wants, such as `head`, leaves the exit status to the command's own verdict."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
