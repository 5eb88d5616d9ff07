"""What a report of a comparison shows, in words and cells. The terminal, Markdown and the page only lay it out."""

from dataclasses import dataclass

from uarchlab.localize.accounting.loss import UNEXPLAINED
from uarchlab.localize.comparison.answer import Comparison
from uarchlab.localize.comparison.differences import Difference
from uarchlab.localize.comparison.speeds import Speed
from uarchlab.localize.stalls.general.model import Suspect
from uarchlab.reports.wording import NOTABLE_SCORE, figure
from uarchlab.support.errors import listing

# What fits on one screen, or in a comment.
SHORT = 8
_MOST_SUSPECTS, _MOST_CAUSES = 3, 5
# Causes under this share of all that moved are added up in one row.
_NOTABLE_CAUSE = 0.02
# A smaller change would be printed as 0.00%.
_VISIBLE_CHANGE = 5e-5
# Where no bug is found, the causes of a smaller change are not worth reading.
_NOTABLE_CHANGE = 0.01
_LONGEST_VALUE = 40
_TIME_UNITS = {"s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}


@dataclass(frozen=True)
class TableRow:
    """`size` is the slowdown that a bar may show."""

    cells: list[str]
    size: float | None = None
    is_total: bool = False


@dataclass(frozen=True)
class Table:
    """The first column holds names, and the others figures. `more` says what is left out."""

    header: list[str]
    rows: list[TableRow]
    more: str = ""


def speed_table(answer: Comparison, most: int | None) -> Table | None:
    """The workloads that lost most, then the programs and the suite."""
    known = [(result, result.before, result.after) for result in answer.workloads if result.before and result.after]
    if not known:
        return None
    is_timed = all(before.seconds and after.seconds for _, before, after in known)

    def row(name: str, before: Speed, after: Speed, slowdown: float | None, is_total: bool = False) -> TableRow:
        cells = [name, _ipc(before.ipc), _ipc(after.ipc)]
        cells += [_time(before.seconds or 0), _time(after.seconds or 0)] if is_timed else []
        return TableRow([*cells, "not compared" if slowdown is None else percent(slowdown)], slowdown, is_total)

    rows = [
        row(one.workload + ("" if one.weight is None else f" (weight {one.weight:.3g})"), before, after, one.slowdown)
        for one, before, after in known[:most]
    ]
    left_out = [_more(len(known) - len(rows), "workload")]
    if (suite := answer.suite) and len(known) > 1:
        programs = suite.programs if len(suite.programs) > 1 else []
        rows += [row(f"{one.program} (weighted)", one.before, one.after, one.slowdown, True) for one in programs[:most]]
        left_out.append(_more(len(programs) - len(programs[:most]), "program"))
        mean = "weighted" if len(suite.programs) == 1 else "geometric"
        rows.append(row(f"suite ({mean} mean)", suite.before, suite.after, suite.slowdown, True))
    header = ["workload", "IPC before", "IPC after", *["time before", "time after"] * is_timed, "slowdown"]
    return Table(header, rows, "; ".join(filter(None, left_out)))


def cause_table(answer: Comparison) -> Table | None:
    """For the suite, and for the workload that lost most, whose causes the others' gains could hide.

    None where little moved, or where the counters explain none of it.
    """
    if not answer.suite or (answer.verdict != "bug" and abs(answer.suite.slowdown) < _NOTABLE_CHANGE):
        return None
    worst, *others = [result for result in answer.workloads if result.slowdown is not None]
    columns = [{part.cause: part.slowdown for part in answer.causes}]
    header = ["cause", "suite" if others else "slowdown"]
    if others and worst.status == "slower":
        columns.append(worst.causes)
        header.append(worst.workload)

    def weight(cause: str) -> float:
        return max(abs(parts.get(cause, 0)) / (sum(map(abs, parts.values())) or 1) for parts in columns)

    notable = [cause for cause in columns[0] if weight(cause) >= _NOTABLE_CAUSE]
    largest = sorted((cause for cause in notable if cause != UNEXPLAINED), key=weight, reverse=True)[:_MOST_CAUSES]
    if not largest:
        return None
    shown = [cause for cause in notable if cause in largest] + [UNEXPLAINED] * (UNEXPLAINED in notable)
    figures = {cause: [parts.get(cause, 0) for parts in columns] for cause in shown}
    rest = [sum(part for cause, part in parts.items() if cause not in shown) for parts in columns]
    if max(map(abs, rest)) > _VISIBLE_CHANGE:
        figures["all others"] = rest
    rows = [TableRow([cause, *map(percent, parts)], parts[-1]) for cause, parts in figures.items()]
    return Table(
        header, [*rows, TableRow(["in all", *(percent(sum(parts.values())) for parts in columns)], None, True)]
    )


def difference_table(answer: Comparison, most: int | None) -> Table | None:
    """Each kind gets its own share of the rows, so that many workloads cannot hide a parameter."""
    rows = []
    for kind, share in {"cpu": 1, "clock": 1, "parameter": 1, "code": 2}.items():
        differences = [one for one in answer.differences if one.kind == kind][: most and most // share]
        rows += [TableRow([_name(one), _value(one.before), _value(one.after)]) for one in differences]
    more = _more(len(answer.differences) - len(rows), "difference")
    return Table(["what", "before", "after"], rows, more) if rows else None


def suspects(answer: Comparison) -> list[Suspect]:
    """The ones that are shown."""
    others = [suspect for suspect in answer.ranking[1:_MOST_SUSPECTS] if suspect.score >= NOTABLE_SCORE]
    return answer.ranking[:1] + others


def first_suspect(answer: Comparison) -> str:
    if not answer.ranking:
        return ""
    first = answer.ranking[0]
    return f"Most likely in {first.unit} ({first.part}), with a score of {first.score:.2f}"


def notes(answer: Comparison) -> list[str]:
    unseen = f"Not ranked, since the runs have no counters for them: {listing(answer.unseen_units)}"
    return [unseen] * bool(answer.ranking and answer.unseen_units) + answer.notes


def origin(answer: Comparison) -> dict[str, str]:
    """What the answer was made from."""
    inputs = answer.inputs
    named = {"Before": inputs.before, "After": inputs.after, "Weights": inputs.weights, "Model": answer.model}
    return {name: value for name, value in named.items() if value}


def printable(text: str) -> str:
    """A file's name may hold line breaks, and codes that steer a terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def percent(share: float) -> str:
    if abs(share) < _VISIBLE_CHANGE:
        return "0.00%"
    return f"{share:+.{1 if abs(share) >= 0.01 else 2}%}"


def _more(count: int, thing: str) -> str:
    return f"{count:,} more {thing}{'s' * (count > 1)} in --json and --html" if count else ""


def _ipc(ipc: float) -> str:
    return f"{ipc:.3f}" if ipc >= 0.1 else f"{ipc:#.3g}"


def _time(seconds: float) -> str:
    unit = next((unit for unit, size in _TIME_UNITS.items() if seconds >= size), "ns")
    value = seconds / _TIME_UNITS[unit]
    return f"{value:,.0f} {unit}" if value >= 999.95 else f"{value:#.4g} {unit}"


def _name(difference: Difference) -> str:
    if difference.kind == "clock":
        return f"clock, in {difference.name}"
    return f"{difference.workload}: {difference.name}" if difference.workload else difference.name


def _value(value: str | float | None) -> str:
    if isinstance(value, str):
        return value if len(value) <= _LONGEST_VALUE else value[: _LONGEST_VALUE - 3] + "..."
    return "(absent)" if value is None else figure(value)
