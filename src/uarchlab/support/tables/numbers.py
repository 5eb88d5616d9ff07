"""Turn a table's column into counts, whichever way its numbers are written."""

from collections.abc import Callable, Iterable

import pyarrow as pa
import pyarrow.compute as pc

from uarchlab.support.errors import InputError

NOT_MEASURED = pa.array(["", "na", "n/a", "#n/a", "null", "none", "<not counted>", "<not supported>"])
_GROUPING_SPACE = "[ '\u00a0\u202f\u2019]"
_GROUPING = {".": ",", ",": "."}
_NUMBER = r"^[-+]?(((\d+|[1-9]\d?\d?([{1}]\d\d\d)+)([{0}]\d*)?|[{0}]\d+)(e[-+]?\d+)?|inf|infinity|nan)$"


def to_numbers(column: pa.ChunkedArray, origin: str, decimal_mark: Callable[[], str] = str) -> pa.ChunkedArray:
    """Integers where all are whole, otherwise floats. An error starts with `origin`.

    `decimal_mark` is asked where the column can be read both ways, and gives "" if it does not know.
    """
    if pa.types.is_integer(column.type):
        return column
    if not pa.types.is_floating(column.type):
        try:
            return column.cast(pa.int64())
        except pa.ArrowException:
            column = _parse(column, origin, decimal_mark)
    # pandas holds null as NaN. A stored NaN is damage, not "not measured": infinity keeps it apart for validation.
    return pc.if_else(pc.is_nan(column), float("inf"), column.cast(pa.float64()))


def is_text(column: pa.ChunkedArray) -> bool:
    return column.type in (pa.string(), pa.large_string())


def is_unmeasured(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Which cells of text say that there is no value."""
    return pc.is_in(_tidy(cells), NOT_MEASURED)


def is_number(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Which cells of text are a number, with either decimal mark."""
    return pc.or_(*_fits(_tidy(cells)).values()).fill_null(False)


def common_decimal_mark(columns: Iterable[pa.ChunkedArray]) -> str:
    """The one that all cells of text allow, or "" if both or neither do."""
    fits = [_fits(_tidy(column.filter(is_number(column)))) for column in columns if is_text(column)]
    allowed = [mark for mark in _GROUPING if all(pc.all(fit[mark], min_count=0).as_py() for fit in fits)]
    return allowed[0] if len(allowed) == 1 else ""


def _tidy(column: pa.ChunkedArray) -> pa.ChunkedArray:
    cells = pc.utf8_lower(pc.utf8_trim_whitespace(column.cast(pa.string())))
    return pc.replace_substring_regex(cells, rf"{_GROUPING_SPACE}(\d\d\d)", r"\1")


def _parse(column: pa.ChunkedArray, origin: str, decimal_mark: Callable[[], str]) -> pa.ChunkedArray:
    try:
        cells = _tidy(column)
    except pa.ArrowException as error:
        raise InputError(f"{origin}: holds {column.type}, not numbers") from error
    cells = pc.if_else(pc.is_in(cells, NOT_MEASURED), None, cells)

    fits = _fits(cells)
    readings = [_read(cells, mark) for mark, fit in fits.items() if pc.all(fit, min_count=0).as_py()]
    if not readings:
        row = max(pc.index(fit, False).as_py() for fit in fits.values())
        raise InputError(f"{origin}, row {row + 1}: {column[row].as_py()!r} is not a number")
    row = pc.index(pc.greater(pc.abs(pc.subtract(readings[0], readings[-1])), 0), True).as_py()
    if row >= 0 and (mark := decimal_mark()):
        return readings[mark == ","]
    if row >= 0:
        raise InputError(
            f"{origin}, row {row + 1}: the mark in {column[row].as_py()!r} could be a decimal mark or group "
            "thousands; save counts as plain digits"
        )
    return readings[0]


def _fits(cells: pa.ChunkedArray) -> dict[str, pa.ChunkedArray]:
    """For each decimal mark, which cells are a number with it."""
    return {mark: pc.match_substring_regex(cells, _NUMBER.format(mark, group)) for mark, group in _GROUPING.items()}


def _read(cells: pa.ChunkedArray, mark: str) -> pa.ChunkedArray:
    return pc.replace_substring(pc.replace_substring(cells, _GROUPING[mark], ""), mark, ".").cast(pa.float64())
