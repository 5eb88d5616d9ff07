"""The formats of raw runs, told apart by their content. A new format is one reader, and one row of FORMATS."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from uarchlab.support.errors import InputError
from uarchlab.support.opening import HEAD_CHARACTERS, open_text
from uarchlab.traces.champsim.reader import is_champsim, read_champsim
from uarchlab.traces.gem5.dumps import MAX_BYTES
from uarchlab.traces.gem5.reader import is_gem5, read_gem5
from uarchlab.traces.gem5.selection import parse_dumps
from uarchlab.traces.perf.reader import is_perf, read_perf
from uarchlab.traces.reading import Reading
from uarchlab.traces.table import is_table, read_windows

_FIRST_LOOK = 1 << 12


class EmptyFileError(InputError):
    pass


class NoCountsError(InputError):
    """The file is text, in no known format."""


@dataclass(frozen=True)
class Format:
    """`recognises` is given the start of a file. `read` gives each run that the file holds."""

    name: str
    recognises: Callable[[str], bool]
    read: Callable[[Path], list[Reading]]


# Tables come last: the output of `perf stat -x` has cells that read `instructions` too.
FORMATS = [
    Format("gem5", is_gem5, read_gem5),
    Format("champsim", is_champsim, read_champsim),
    Format("perf", is_perf, read_perf),
    Format("table", is_table, read_windows),
]


def format_of(path: Path) -> Format:
    with open_text(path, MAX_BYTES, errors="replace") as file:
        head = ""
        # The short look saves time where there are thousands of files. It could take a tool's preamble for a table.
        for characters, formats in ((_FIRST_LOOK, FORMATS[:-1]), (HEAD_CHARACTERS, FORMATS)):
            head += file.read(characters)
            if found := next((candidate for candidate in formats if candidate.recognises(head)), None):
                return found
    if not head.strip():
        raise EmptyFileError(f"{path}: is empty; the run may have stopped before it wrote any counts")
    if head.startswith("PERFILE"):
        raise InputError(f"{path}: is the binary output of perf record; give the text that perf stat prints")
    if "\0" in head:
        raise InputError(f"{path}: is not UTF-8 text, gzip or Parquet; unpack it, or save it as CSV UTF-8")
    raise NoCountsError(
        f"{path}: holds no counts in a known format: gem5 stats, ChampSim output, perf stat output, "
        "or a table with columns named instructions and cycles"
    )


def read_file(source: Format, path: Path, dumps: str | None = None) -> list[Reading]:
    """Each run in the file. `dumps` picks some of gem5's, as in `2-`."""
    if dumps is None:
        return source.read(path)
    if source.read is not read_gem5:
        raise InputError(f"{path}: has the format {source.name}, and dumps can be picked only from gem5's stats")
    return read_gem5(path, parse_dumps(dumps))
