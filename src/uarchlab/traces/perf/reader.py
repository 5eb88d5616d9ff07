"""Read the output of `perf stat`: a window for each interval of `-I`, or else one for the whole run."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from uarchlab.support.errors import InputError
from uarchlab.support.opening import HEAD_CHARACTERS, open_text
from uarchlab.support.progress import counting
from uarchlab.traces.perf.rows import (
    LONGEST_ROW,
    TOTALS_HEADER,
    Parser,
    Row,
    find_parser,
    is_damaged,
    plain_row,
    unquoted,
    with_remarks,
)
from uarchlab.traces.perf.run import Run
from uarchlab.traces.reading import Reading

MAX_BYTES = 2 << 30
MAX_RUNS = 10_000
_STARTED = "# started on "
_FOOTER = re.compile(r"\d seconds (time elapsed|user|sys)")
_ROW_START = re.compile(r"\s*([\d{<]|(C|CP|CPU|S|N)(\d|$))")
_TIME = re.compile(r'\{"interval"|\d+\.\d{9}')
_SECOND_METRIC = re.compile(r"\s+(\d+\.\d{9}\s+)?#")


def is_perf(head: str) -> bool:
    return head.lstrip('"').startswith(_STARTED) or find_parser(head) is not None


def read_perf(path: Path) -> list[Reading]:
    """Each run in the file, with a column per event, added over CPUs or threads. Counts stay as perf scaled them."""
    with open_text(path, MAX_BYTES, errors="replace") as file:
        parse = find_parser(file.read(HEAD_CHARACTERS)) or plain_row
    with open_text(path, MAX_BYTES, errors="replace") as file, counting(path.name, " windows") as advance:
        lines = map(unquoted, iter(partial(file.readline, LONGEST_ROW), ""))
        runs = _runs(lines, parse, path, advance)
        readings = list(islice((reading for run in runs for reading in run.readings()), MAX_RUNS + 1))
    if not readings:
        raise InputError(f"{path}: holds no counts; perf stat stopped early, or was run with --metric-only")
    if len(readings) > MAX_RUNS:
        raise InputError(f"{path}: holds more than {MAX_RUNS:,} runs")
    return readings


def _runs(lines: Iterable[str], parse: Parser, path: Path, advance: Callable[[int], object]) -> Iterator[Run]:
    """A run ends at a new header, at another layout, and where the time starts again.

    The program's own output may stand among the rows.
    """
    run = Run(path, advance)
    follows_row = False
    for number, line in enumerate(lines, start=1):
        if follows_row and parse is plain_row and _SECOND_METRIC.match(line):
            run.rows[-1] = with_remarks(run.rows[-1], line)
        follows_row = False
        if " seconds " in line and _FOOTER.search(line):
            run.read_footer(line)
            continue
        row = _row(line, parse)
        run.shares.read(line, run.time, has_count=row is not None)
        layout = parse if row else find_parser(line, short_rows=False) or parse
        if layout is not parse or _starts_run(line, row, run):
            if not (row and len(run.rows) == 1 and not run.time):  # a line of the program's that looked like a row
                yield run
            run, parse, row = Run(path, advance), layout, _row(line, layout)
        if row:
            # Rows without a time are the summary where they follow intervals.
            if row.time or (not run.time and (run.in_totals or parse is not plain_row)):
                if line.endswith(row.event) and row.event not in run.events:
                    raise InputError(
                        f"{path}: is cut short in line {number}; if that is whole, end it with a line break"
                    )
                run.add(row)
                follows_row = True
        elif TOTALS_HEADER in line:
            run.read_header(line)
        elif line[-1:] != "\n" and _ROW_START.match(line) and not re.search("[#}]", line):
            raise InputError(f"{path}: is cut short: it ends in the middle of line {number}")
        elif is_damaged(line, parse, run.in_totals):
            raise InputError(f"{path}: line {number} is no row of perf stat: {' '.join(line.split())[:80]!r}")
    yield run


def _row(line: str, parse: Parser) -> Row | None:
    row = parse(line)
    if not row and (time := _TIME.search(line)) and line[: time.start()].strip():
        return parse(line[time.start() :])  # the program left its own line unfinished
    return row


def _starts_run(line: str, row: Row | None, run: Run) -> bool:
    if row is None:
        return _STARTED in line or (TOTALS_HEADER in line and bool(run.header))
    if row.time and run.time:
        return float(row.time) < float(run.time)
    return bool(row.time and run.rows)
