"""Which dumps of a `stats.txt` the user wants."""

import re
from dataclasses import dataclass
from pathlib import Path

from uarchlab.support.errors import InputError

_RANGE = re.compile(r"([0-9]{1,12}|last)(\s*-\s*([0-9]{1,12}|last)?)?")


@dataclass(frozen=True)
class DumpSelection:
    """Each range is its first and last dump, numbered from 1. None is the file's last dump."""

    ranges: tuple[tuple[int | None, int | None], ...]

    def positions(self, count: int, path: Path) -> list[int]:
        """The selected ones of the `count` dumps in `path`, in order and from 0."""
        highest = max(number or count for ends in self.ranges for number in ends)
        if highest > count:
            raise InputError(f"{path}: has no dump {highest}; its last is dump {count}")
        return sorted({dump for first, last in self.ranges for dump in range((first or count) - 1, last or count)})


def parse_dumps(text: str) -> DumpSelection:
    """From text such as `2`, `2-`, `2-5,7` or `last`."""
    ranges = []
    for part in text.lower().split(","):
        match = _RANGE.fullmatch(part.strip())
        if not match:
            raise InputError(f"{text!r} is no choice of dumps; write it as 2, 2-, 2-5,7 or last")
        first = _number(match[1])
        last = _number(match[3]) if match[2] else first
        if 0 in (first, last):
            raise InputError(f"{text!r}: dumps are numbered from 1")
        if last is not None and (first is None or first > last):
            raise InputError(f"{text!r}: a range of dumps goes from the earlier to the later")
        ranges.append((first, last))
    return DumpSelection(tuple(ranges))


def _number(word: str | None) -> int | None:
    return None if word in (None, "last") else int(word)
