"""How a command or stage ends: 1 for a finding, 2 for bad input, 3 for what could not be checked, 4 for a crash."""

import errno
import io
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn, TextIO

from uarchlab.support.errors import CheckError, InputError
from uarchsim.errors import SimulationError

FINDING, BAD_INPUT, NOT_CHECKED, CRASH, INTERRUPTED = 1, 2, 3, 4, 130


@contextmanager
def clean_exit() -> Iterator[None]:
    """Bad input gets one message, and a crash its traceback. Import the work inside the block, so that it counts."""
    try:
        if sys.stdout is sys.__stdout__ and sys.stdout:
            sys.stdout = _tolerant(sys.stdout)
        if sys.stderr is sys.__stderr__ and sys.stderr:
            sys.stderr = _tolerant(sys.stderr)
        yield
    except (CheckError, InputError, SimulationError, OSError) as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOMEM, errno.EPIPE):
            _crash()
        cause = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and error.filename else error
        with suppress(OSError):
            print(f"error: {cause}", file=sys.stderr)
        sys.exit(FINDING if isinstance(error, CheckError) else BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except SystemExit as error:
        if isinstance(error.code, int | None):
            raise
        _crash()  # a library's sys.exit("message") would give 1
    except BaseException:
        _crash()


def _crash() -> NoReturn:
    try:
        traceback.print_exc()
    finally:  # even with no memory left to print in
        sys.exit(CRASH)


class _Output(io.FileIO):
    """A reader that has all it wants, such as `head`, leaves the exit status to the command's own verdict."""

    def write(self, content: Any) -> int:
        try:
            return super().write(content)
        except BrokenPipeError:
            return len(content)


def _tolerant(stream: TextIO) -> TextIO:
    """The same output, on which a character that its encoding lacks is written as an escape."""
    stream.flush()
    buffer = io.BufferedWriter(_Output(stream.fileno(), "w", closefd=False))
    return io.TextIOWrapper(buffer, stream.encoding, "backslashreplace", line_buffering=True)
