"""A comparison as a comment on a pull request, in GitHub's Markdown."""

import re
from collections.abc import Iterator, Sequence

from uarchlab.localize.comparison.answer import Comparison
from uarchlab.localize.stalls.general.evidence import Change
from uarchlab.reports.compare import content
from uarchlab.reports.compare.content import SHORT, Table, printable
from uarchlab.reports.wording import change_headline, figure

MARKDOWN_START = "<!-- uarchlab compare -->"
_MARKUP = re.compile(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])")
# Where GitHub would make a mention, a reference, an emoji or a link, even of escaped text. A word joiner prevents it.
_LINKED = re.compile(r"[@#]|:(?=//|[\w+-]+:)|www(?=\.)|GH(?=-\d)", re.IGNORECASE)
_WORD_JOINER = "&#8288;"


def as_markdown(answer: Comparison) -> str:
    """It starts with a comment, by which a job can find its earlier one."""
    blocks = [
        f"{MARKDOWN_START}\n### `{answer.verdict}`: {_text(answer.reason)}",
        _text(content.first_suspect(answer)),
        *_table("How much", content.speed_table(answer, SHORT)),
        *_table("Where the time went", content.cause_table(answer)),
        *_titled("What did it", list(_suspects(answer))),
        *_titled("The counters that moved most", list(_changes(answer.moved))),
        *_table("What else differs", content.difference_table(answer, SHORT)),
        *map(_text, content.notes(answer)),
        f"<sub>{'; '.join(f'{name}: {_text(value)}' for name, value in content.origin(answer).items())}</sub>",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _text(text: str) -> str:
    return _LINKED.sub(rf"\g<0>{_WORD_JOINER}", _MARKUP.sub(r"\\\g<0>", printable(text)))


def _titled(title: str, lines: list[str]) -> list[str]:
    return [f"#### {title}", "\n".join(lines)] if lines else []


def _table(title: str, table: Table | None) -> list[str]:
    if table is None:
        return []
    rows = [table.header, [":--", *["--:"] * (len(table.header) - 1)]]
    rows += [[f"**{_text(cell)}**" if row.is_total else _text(cell) for cell in row.cells] for row in table.rows]
    return [*_titled(title, [f"| {' | '.join(row)} |" for row in rows]), table.more]


def _suspects(answer: Comparison) -> Iterator[str]:
    for rank, suspect in enumerate(content.suspects(answer), start=1):
        yield f"{rank}. **{_text(suspect.unit)}** ({_text(suspect.part)}), score {suspect.score:.2f}"
        yield from (f"   {line}" for line in _changes(suspect.evidence))


def _changes(changes: Sequence[Change]) -> Iterator[str]:
    for change in changes:
        counts = ", ".join(f"{one.workload} {figure(one.before)} → {figure(one.after)}" for one in change.workloads)
        formula = f" (`{change.formula}`)" * (change.formula != change.meaning)
        yield f"- {_text(change_headline(change))}{formula}, before → after: {_text(counts)}"
