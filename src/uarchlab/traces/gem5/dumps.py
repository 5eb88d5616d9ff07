"""Parse the text of gem5's `stats.txt` into the raw values of each dump.

Arrow splits and converts a few megabytes of lines at a time, so Python sees only each new name.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from uarchlab.support.errors import InputError
from uarchlab.support.opening import open_bytes
from uarchlab.support.progress import counting

MAX_BYTES = 64 << 30
MAX_DUMP_BYTES = 256 << 20
MAX_VALUES = 500_000_000
BEGIN = "---------- Begin Simulation Statistics"
END = "---------- End Simulation Statistics"
_CHUNK_BYTES = 2 << 20
_NUMBER = r"(?i)^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf|infinity)$"


@dataclass(frozen=True)
class Dumps:
    """`values` has a column per dump, and `rows` gives each stat's row in it."""

    rows: dict[str, int]
    values: np.ndarray

    def __getitem__(self, stat: str) -> np.ndarray:
        return self.values[self.rows[stat]]

    def total(self, stats: Iterable[str]) -> np.ndarray:
        return self.values[[self.rows[stat] for stat in stats]].sum(axis=0)


class _Names:
    """Gives each wanted stat a row, in the order in which they turn up."""

    def __init__(self, wanted: Callable[[str], bool]) -> None:
        self.wanted = wanted
        self.rows: dict[str, int] = {}
        self.seen = pa.array([], pa.binary())
        self.row_of_seen = np.zeros(0, dtype=np.int64)

    def find(self, names: pa.Array) -> np.ndarray:
        """The row of each name; -1 for one that is not wanted."""
        found = pc.index_in(names, self.seen).fill_null(-1).to_numpy(zero_copy_only=False, writable=True)
        if (is_new := found < 0).any():
            new = names.filter(is_new).dictionary_encode()
            found[is_new] = len(self.seen) + new.indices.to_numpy()
            texts = b"\n".join(new.dictionary.to_numpy(zero_copy_only=False)).decode(errors="replace").split("\n")
            rows = [self.rows.setdefault(name, len(self.rows)) if self.wanted(name) else -1 for name in texts]
            self.seen = pa.concat_arrays([self.seen, new.dictionary])
            self.row_of_seen = np.append(self.row_of_seen, rows)
        return self.row_of_seen[found]


def read_dumps(path: Path, wanted: Callable[[str], bool]) -> Dumps:
    """The `wanted` stats. gem5 leaves zero-valued stats out of a dump, so an absent one is 0."""
    names, blocks, done = _Names(wanted), [], 0
    for text in _whole_dumps(path):
        block = _parse(text, names, path, done)
        done += block.shape[1]
        blocks.append(block)
    values = np.zeros((len(names.rows), done))
    while blocks:
        block = blocks.pop()
        values[: len(block), done - block.shape[1] : done] = block
        done -= block.shape[1]
    return Dumps(names.rows, values)


def _parse(text: bytes, names: _Names, path: Path, done: int) -> np.ndarray:
    """A column for each dump in `text`, which come after `done` others."""
    lines = _lines(text)
    dump_of, count = _dump_numbers(lines, path, done)
    fields = pc.ascii_split_whitespace(lines, max_splits=2)
    words, first_word = fields.values.view(pa.binary()), fields.offsets.to_numpy()
    stats = np.flatnonzero((dump_of >= 0) & (np.diff(first_word) > 1))
    if len(empty := np.flatnonzero(np.bincount(dump_of[stats], minlength=count) == 0)):
        raise InputError(f"{path}: dump {done + empty[0] + 1} holds no stats")
    # Ruby prints a vector on one line, with a `|` where the value would be; its total has a line of its own.
    stats = stats[~_starts_with(words.take(first_word[stats] + 1), "|#")]
    rows = names.find(words.take(first_word[stats]))
    stats, rows = stats[rows >= 0], rows[rows >= 0]
    numbers = words.take(first_word[stats] + 1)

    if (done + count) * len(names.rows) > MAX_VALUES:
        raise InputError(f"{path}: holds more than {MAX_VALUES:,} values (dumps times stats)")
    block = np.zeros((len(names.rows), count))
    try:
        block[rows, dump_of[stats]] = numbers.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid as error:
        bad = pc.index(pc.match_substring_regex(numbers, _NUMBER), False).as_py()
        stat, value = list(names.rows)[rows[bad]], numbers[bad].as_py().decode(errors="replace")
        dump = done + dump_of[stats[bad]] + 1
        raise InputError(f"{path}: dump {dump}: {stat} is {value!r}, which is not a number") from error
    return block


def _lines(text: bytes) -> pa.Array:
    line_ends = np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n" if b"\n" in text else "\r"))
    starts = np.concatenate([[0], line_ends + 1, [len(text)]]).astype(np.int32)
    lines = pa.Array.from_buffers(pa.string(), len(starts) - 1, [None, pa.py_buffer(starts), pa.py_buffer(text)])
    return pc.ascii_trim_whitespace(lines)


def _starts_with(texts: pa.Array, characters: str) -> np.ndarray:
    return np.any([pc.starts_with(texts, first).to_numpy(zero_copy_only=False) for first in characters], axis=0)


def _dump_numbers(lines: pa.Array, path: Path, done: int) -> tuple[np.ndarray, int]:
    """For each line the dump that it is inside, from 0, or else -1; and the number of dumps."""
    rules = np.flatnonzero(_starts_with(lines, "-"))
    dump_of = np.full(len(lines), -1)
    begin, count = None, 0
    for line, text in zip(rules.tolist(), lines.take(rules).view(pa.binary()).to_pylist(), strict=True):
        if BEGIN.encode() in text:
            if begin is not None:
                break
            begin = line
        elif END.encode() in text:
            if begin is None:
                raise InputError(f"{path}: dump {done + count + 1} lacks its Begin line")
            dump_of[begin + 1 : line] = count
            begin, count = None, count + 1
    if begin is not None or not count:
        raise InputError(f"{path}: dump {done + count + 1} lacks its End line")
    return dump_of, count


def _whole_dumps(path: Path) -> Iterator[bytes]:
    """The file in pieces that each stop at the end of a dump."""
    end = END.encode()
    pending, dumps = bytearray(), 0
    with open_bytes(path, MAX_BYTES) as file, counting(path.name, "B") as advance:
        while chunk := file.read(_CHUNK_BYTES):
            advance(len(chunk))
            searched = max(len(pending) - len(end), 0)
            pending += chunk if pending or dumps else chunk.removeprefix("\ufeff".encode())
            if (stop := pending.rfind(end, searched)) >= 0:
                text = bytes(memoryview(pending)[: stop + len(end)])
                del pending[: len(text)]
                dumps += text.count(end)
                yield text
            if len(pending) > MAX_DUMP_BYTES:
                raise InputError(f"{path}: dump {dumps + 1} is longer than {MAX_DUMP_BYTES >> 20} MiB")
    rest = [line.strip() for line in pending.decode(errors="replace").splitlines()[bool(dumps) :]]
    if not dumps or any(line and (BEGIN.startswith(line) or BEGIN in line) for line in rest):
        raise InputError(f"{path}: is cut short: it ends in the middle of dump {dumps + 1}")
