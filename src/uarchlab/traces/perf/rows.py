"""The rows that `perf stat` prints, in its three layouts: plain, separated (`-x`) and JSON (`-j`)."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

LONGEST_ROW = 4096
TOTALS_HEADER = "Performance counter stats for"
CLOCKS = ("task-clock", "cpu-clock")


class Row(NamedTuple):
    """One count. `time` is empty without `-I`, `place` is a CPU, core or thread, and NaN is "not counted".

    `running` is the share of the time that the event was counted in, and `error` the relative standard error of `-r`.
    """

    time: str
    place: str
    event: str
    cgroup: str
    value: float
    running: float = 1.0
    error: float | None = None


Parser = Callable[[str], Row | None]

_UNCOUNTED = "<not (?:counted|supported)>"
# Locales group digits with a comma, point, apostrophe or some kind of space, which may not be UTF-8.
_GROUPED = r"(?!\d+\.\d{9})\d+(?:[.,'\u2019\u00a0\u202f\ufffd]\d+| \d{3}(?!\d))*"
_DECIMAL = r"\d+(?:[.,]\d+)?"
_GROUP_OF_CPUS = r"[SN]\d+(?:-[A-Z]+\d+)*"
_THREAD = r"[^\s#](?:[^#]|(?<=\S)#){0,40}?-\d+"
_PLAIN = re.compile(
    rf"\s*(?:(\d+\.\d{{4,}})\s+)?(?:(CPU\d+)\s+|({_GROUP_OF_CPUS})\s+(?:\d+\s+)?|({_THREAD})\s+)??"
    rf"({_GROUPED}|{_UNCOUNTED})(?: (?P<unit>[^\s\d#(\[]\S*) +(?=[^\s#(\[])|\s+)"
    r"(\d*[A-Za-z_]\S*(?: \[[A-Za-z]\w*\])?)(?: +([^\s#(\[]\S*))?\s*(?:[#(\[]|$)"
)
_PLAIN_ERROR = re.compile(rf"\( ?\+- *({_DECIMAL})% ?\)")
_PLAIN_RUNNING = re.compile(rf"[(\[] *({_DECIMAL})%[)\]]")
_JSON_FIELD = re.compile(r'"(\w[\w-]*)"\s*:\s*(?:"([^"]*)"|([-+\w.]+(?:,\d+)?))')
_JSON_PLACES = ("cpu", "core", "cache", "cluster", "die", "socket", "node", "thread")
# perf prints two decimals, and a spreadsheet drops the zeros among them.
_PERCENTAGE = r"(?:\d{1,3}[.,]\d\d?|100)"
_RUN_TIME = r"\d+(?:\.\d+[eE]\+\d+|[eE]\+\d+|\.0)?"
_SEPARATOR = re.compile(rf"(?P<separator>\D{{1,8}}?){_RUN_TIME}(?P=separator){_PERCENTAGE}(?:(?P=separator)|\s*$)")
# Before Linux 4.1, a row ends with its event.
_SHORT_ROW = re.compile(rf"\s*(?:\d+\.\d{{9}}[,;\t])?(?:\d+|{_UNCOUNTED})([,;\t])\1[a-zA-Z][\w:./-]*\s*$")


def unquoted(line: str) -> str:
    """A line without the quotes of a spreadsheet that saved it again, or the commas that it put in a quoted count."""
    if '"' not in line or "{" in line:
        return line
    return re.sub(r'"\d{1,3}(,\d{3})+(\.\d+)?"', lambda count: count[0].replace(",", ""), line).replace('"', "")


def find_parser(head: str, short_rows: bool = True) -> Parser | None:
    """The parser for the layout of the first row in `head`."""
    if '"counter-value"' in head:
        return _json_row
    for line in map(unquoted, head.split("\n")):
        if len(line) > LONGEST_ROW:
            continue
        if TOTALS_HEADER in line or re.match(r"#\s+time\s.*counts", line):
            return plain_row
        if match := _SEPARATOR.search(line):
            separator = match["separator"]
            parse = _separated_parser(separator, short=False)
            if parse(line) and any(f"{separator}{unit}{separator}" in line for unit in ("", "msec", "ns")):
                return parse
        if short_rows and (match := _SHORT_ROW.match(line)):
            return _separated_parser(match[1], short=True)
        if re.match(r"\s*\d+\.\d{9} ", line) and (row := plain_row(line)) and not row.cgroup:
            return plain_row
    return None


def is_damaged(line: str, parse: Parser, in_totals: bool) -> bool:
    """Whether a line that gave no row should have: it is neither a metric alone nor the program's own output."""
    if parse is _json_row:
        return '"counter-value"' in line and bool(re.search(r'"event"\s*:\s*"[^"]', line))
    if re.search(rf"[\d>](\W{{1,8}}?)\1 ?[a-zA-Z].*?\1\d[\d.,eE+ ]{{0,20}}\1{_PERCENTAGE}", line):
        return True
    if parse is plain_row:
        time = "" if in_totals else r"\d+\.\d{9}\s+"
        return bool(re.match(rf"\s*{time}(CPU\d+\s+|{_GROUP_OF_CPUS}\s+\d+\s+)?[\d<]\S*\s+[a-zA-Z]", line))
    after_empty_fields = re.search(r"(\W{1,8}?)\1{3}[-\w]", line.strip())
    return bool(re.match(r"\s*\d+\.\d{9}.*[a-z]{2}", line)) and not after_empty_fields


def plain_row(line: str) -> Row | None:
    if not (match := _PLAIN.match(line)):
        return None
    time, cpu, cpus, thread, count, unit, event, cgroup = match.groups("")
    row = Row(time, cpu or cpus or thread, event, cgroup, _in_usual_unit(_grouped_number(count), unit, event))
    return with_remarks(row, line)


def with_remarks(row: Row, line: str) -> Row:
    """With the error and the running share that end a plain line."""
    if error := _PLAIN_ERROR.search(line):
        row = row._replace(error=_fraction(error[1]))
    if running := _PLAIN_RUNNING.search(line):
        row = row._replace(running=_fraction(running[1]))
    return row


def _in_usual_unit(count: float, unit: str, event: str) -> float:
    """Clocks are in milliseconds, with decimals, except in the versions that print whole nanoseconds."""
    return count / 1e6 if event.startswith(CLOCKS) and unit != "msec" and count.is_integer() else count


def _fraction(percentage: str) -> float:
    return _number(percentage) / 100


def _grouped_number(text: str) -> float:
    """The locale need not be known: perf prints two or six decimals, and no locale ends on such a group of digits."""
    if text.isdigit() or text[0] == "<":
        return _number(text)
    *groups, last = re.split(r"\D", text)
    return float("".join(groups) + ("" if len(last) in (3, 4) and len(groups[0]) <= 4 else ".") + last)


def _number(text: str) -> float:
    return float("nan" if text[0] == "<" else text.replace(",", "."))


@lru_cache
def _separated_parser(separator: str, short: bool) -> Parser:
    """Splitting at the separator would not do: event names hold commas, and so do numbers in many locales."""
    between = re.escape(separator)
    error_and_running = rf"(?:{between}({_DECIMAL})%)?{between}{_RUN_TIME}{between}({_DECIMAL})(?:{between}|\s*$)"
    end = r"()()\s*$" if short else error_and_running
    pattern = re.compile(
        rf"\s*(?:(?:(\d+\.\d+)|summary){between})?"
        rf"(?:(CPU\d+){between}|({_GROUP_OF_CPUS}){between}(?:\d+{between})?|(\S.{{0,40}}?-\d+){between})??"
        rf"({_DECIMAL}|{_UNCOUNTED}){between}(?!\d)((?:(?!{between}).)*){between}(\d*[A-Za-z_].*?){end}"
    )
    return partial(_separated_row, pattern, separator)


def _separated_row(pattern: re.Pattern[str], separator: str, line: str) -> Row | None:
    if not (match := pattern.match(line)):
        return None
    time, cpu, cpus, thread, count, unit, label, error, running = match.groups("")
    event, cgroup = _event_and_cgroup(label, separator)
    value = _in_usual_unit(_number(count), unit, event)
    return Row(time, cpu or cpus or thread, event, cgroup, value, *_running_and_error(running, error))


def _running_and_error(running: str, error: str) -> tuple[float, float | None]:
    return (
        _fraction(running) if re.fullmatch(_DECIMAL, running) else 1.0,
        _fraction(error) if re.fullmatch(_DECIMAL, error) else None,
    )


@lru_cache(maxsize=4096)
def _event_and_cgroup(label: str, separator: str) -> tuple[str, str]:
    """A separator that can be part of an event's name is taken to be."""
    if separator in ":-_./=":
        return label, ""
    whole = re.match(r"(?:[\w.-]+/[^/]*/|\S+ \[\w+\])?", label)
    start = whole.end() if whole else 0
    rest, _, cgroup = label[start:].partition(separator)
    return label[:start] + rest, cgroup


def _json_row(line: str) -> Row | None:
    """No JSON parser would do: perf writes decimal commas into it, and some versions leave out a comma or a brace."""
    fields = {name: text or number for name, text, number in _JSON_FIELD.findall(line)}
    count = fields.get("counter-value", "")
    if not fields.get("event") or not re.fullmatch(f"{_DECIMAL}|{_UNCOUNTED}", count):
        return None
    if not re.fullmatch(r"\d+\.?\d*([eE][-+]?\d+)?", fields.get("interval", "0")):
        return None
    place = next((fields[name] for name in _JSON_PLACES if name in fields), "")
    value = _in_usual_unit(_number(count), fields.get("unit", ""), fields["event"])
    # Despite its name, `variance` is the standard error that the other layouts print.
    remarks = _running_and_error(fields.get("pcnt-running", ""), fields.get("variance", ""))
    return Row(fields.get("interval", ""), place, fields["event"], fields.get("cgroup", ""), value, *remarks)
