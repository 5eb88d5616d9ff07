"""Errors that a user can act on. The command line prints them without a traceback."""

from collections.abc import Iterable


class InputError(Exception):
    """A file, name or option cannot be used. The message names it and the cause."""


class CheckError(Exception):
    """The input was understood, and did not pass: bad traces, or a model that is worse than Production."""


def listing(names: Iterable[object], most: int = 12) -> str:
    """Names for a message, cut short when there are many."""
    texts = [str(name) for name in names]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most} more" if len(texts) > most else "")
