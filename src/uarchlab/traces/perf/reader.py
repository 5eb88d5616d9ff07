"""Read the output of `perf stat`: a window for each interval of `-I`, or else one for the whole run."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path

from uarchlab.support.errors import InputError
from uarchlab.support.opening import HEAD_CHARACTERS, open_text
from uarchlab.support.progress import counting
from uarchlab.traces.perf.events import to_counters
from uarchlab.traces.perf.rows import LONGEST_ROW, TOTALS_HEADER, Parser, Row, find_parser, is_damaged, plain_row
from uarchlab.traces.perf.windows import NO_COUNTS, Windows
from uarchlab.traces.reading import Reading

MAX_BYTES = 2 << 30
_STARTED = "# started on "
_FOOTER = re.compile(r"\d seconds (time elapsed|user|sys)")
_ROW_START = re.compile(r"\s*([\d{<]|(C|CP|CPU|S|N)(\d|$))")
_TIME = re.compile(r'\{"interval"|\d+\.\d{9}')


def is_perf(head: str) -> bool:
    return head.startswith(_STARTED) or find_parser(head) is not None


def read_perf(path: Path) -> list[Reading]:
    """A column per event, added over CPUs or threads. Counts stay as printed: perf has scaled them already."""
    with open_text(path, MAX_BYTES, errors="replace") as file:
        parse = find_parser(file.read(HEAD_CHARACTERS))
    if parse is None:
        raise InputError(f"{path}: {NO_COUNTS}")
    with open_text(path, MAX_BYTES, errors="replace") as file, counting(path.name, " windows") as advance:
        windows = Windows(path)
        lines = iter(partial(file.readline, LONGEST_ROW), "")
        for time, rows in groupby(_rows(lines, parse, path), key=lambda row: row.time):
            windows.add(time, list(rows))
            advance(1)
    return [Reading(to_counters(windows.finish()))]


def _rows(lines: Iterable[str], parse: Parser, path: Path) -> Iterator[Row]:
    """The counts, less the summary that may follow intervals. The program's own output may stand among them."""
    headers: Counter[str] = Counter()
    events: set[str] = set()
    timed = in_totals = False
    for number, line in enumerate(lines, start=1):
        if " seconds " in line and _FOOTER.search(line):
            in_totals = False
            continue
        row = parse(line)
        if not row and (time := _TIME.search(line)) and line[: time.start()].strip():
            row = parse(line[time.start() :])  # the program left its own line unfinished
        if row and (row.time or not timed) and (row.time or in_totals or parse is not plain_row):
            if row.event not in events and line.endswith(row.event):
                raise InputError(f"{path}: is cut short in line {number}; if that is whole, end it with a line break")
            events.add(row.event)
            timed = timed or bool(row.time)
            yield row
        elif header := next((header for header in (_STARTED, TOTALS_HEADER) if header in line), None):
            headers[header] += 1
            in_totals = header == TOTALS_HEADER
            if headers[header] > 1:
                raise InputError(f"{path}: holds more than one run; the second starts at line {number}")
        elif not row and line[-1] != "\n" and _ROW_START.match(line) and not re.search("[#}]", line):
            raise InputError(f"{path}: is cut short: it ends in the middle of line {number}")
        elif not row and is_damaged(line, parse, in_totals):
            raise InputError(f"{path}: line {number} is no row of perf stat: {' '.join(line.split())[:80]!r}")
    if in_totals and not timed:
        raise InputError(f"{path}: is cut short: it ends before the line 'seconds time elapsed'")
