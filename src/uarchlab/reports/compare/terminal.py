"""A comparison as one screen of plain text."""

import textwrap
from collections.abc import Iterator, Sequence

from uarchlab.localize.comparison.answer import Comparison
from uarchlab.localize.stalls.general.evidence import Change
from uarchlab.reports.compare import content
from uarchlab.reports.compare.content import SHORT, Table, printable
from uarchlab.reports.wording import change_headline, figure

_INDENT, _WIDTH = "  ", 95
# The first suspect, and each of the others, gets so many of its counts printed.
_CHANGES_OF_FIRST, _CHANGES_OF_OTHERS = 3, 1


def as_text(answer: Comparison) -> str:
    blocks = [
        [f"{answer.verdict}: {answer.reason}", *filter(None, [content.first_suspect(answer)])],
        _table("How much", content.speed_table(answer, SHORT)),
        _table("Where the time went", content.cause_table(answer)),
        _titled("What did it (before -> after)", list(_suspects(answer))),
        _titled("The counters that moved most (before -> after)", list(_changes(answer.moved))),
        _table("What else differs", content.difference_table(answer, SHORT)),
        content.notes(answer),
    ]
    return "\n\n".join("\n".join(map(printable, lines)) for lines in blocks if lines) + "\n"


def _titled(title: str, lines: list[str]) -> list[str]:
    return [title, *(_INDENT + line for line in lines)] if lines else []


def _table(title: str, table: Table | None) -> list[str]:
    """The title stands in the header, in place of the first column's."""
    if table is None:
        return []
    rows = [[title, *table.header[1:]], *([_INDENT + row.cells[0], *row.cells[1:]] for row in table.rows)]
    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]) for name, *figures in rows]
    return lines + [f"{_INDENT}({table.more})"] * bool(table.more)


def _suspects(answer: Comparison) -> Iterator[str]:
    for rank, suspect in enumerate(content.suspects(answer), start=1):
        yield f"{rank}. {suspect.unit} ({suspect.part})  {suspect.score:.2f}"
        changes = suspect.evidence[: _CHANGES_OF_FIRST if rank == 1 else _CHANGES_OF_OTHERS]
        yield from (f"   {line}" for line in list(_changes(changes)) or ["no counter points here"])


def _changes(changes: Sequence[Change]) -> Iterator[str]:
    for change in changes:
        yield change_headline(change)
        yield _INDENT + ", ".join(
            f"{counts.workload} {figure(counts.before)} -> {figure(counts.after)}" for counts in change.workloads
        )
        if change.formula != change.meaning:
            yield from textwrap.wrap(f"[{change.formula}]", _WIDTH, initial_indent=_INDENT, subsequent_indent=_INDENT)
