"""SimPoint weights, from a table or from SimPoint's own file, matched to the workloads of a run."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from uarchlab.localize.suite import Weight
from uarchlab.support.errors import InputError, listing
from uarchlab.support.opening import open_text
from uarchlab.support.tables.numbers import to_numbers
from uarchlab.support.tables.reading import PARQUET_START, find_header, read_table

ONLY_PROGRAM = "program"
_MAX_BYTES, _LONGEST_LINE = 16 << 20, 500
_WORKLOAD_COLUMNS = ["workload", "simpoint", "trace", "checkpoint", "region", "name", "cluster"]
_PROGRAM_COLUMNS = ["program", "benchmark"]
_WEIGHT_COLUMNS = ["weight", "weights", "weight_(%)"]
_FILE_ENDINGS = {"txt", "csv", "json", "log", "out", "gz", "xz", "champsimtrace"}
_SIMPOINT_LINE = re.compile(r"(\d*\.?\d+(?:e[-+]?\d+)?)\s+(\d+)", re.IGNORECASE)
_NAMED_LINE = re.compile(r'"?(.+?)"?[\s,;:]+"?([-+]?\d*[.,]?\d+(?:e[-+]?\d+)? ?%?)"?', re.IGNORECASE)
# gem5 numbers its checkpoints in the order of their first instructions, not by cluster, and names their weights.
_GEM5_CHECKPOINT = re.compile(r"simpoint_\d+_inst_\d+_weight_(\d\.\d+)")
_GEM5_DIGITS = 1e-6


class _Row(NamedTuple):
    program: str | None
    workload: str
    weight: float


def read_weights(path: Path, workloads: Sequence[str]) -> tuple[dict[str, Weight], list[str]]:
    """A weight for each of `workloads`; and the names in the file that are none of them."""
    rows = _read_rows(path)
    if bad := [row.workload for row in rows if not 0 <= row.weight < math.inf]:
        raise InputError(f"{path}: the weight of {listing(bad)} must be a number of 0 or more")
    if not any(row.weight for row in rows):
        raise InputError(f"{path}: has no workload with a weight above 0")
    matched = _by_checkpoint(rows, workloads) or _by_name(rows, workloads, path) or _by_number(rows, workloads)
    if lacking := [workload for workload in workloads if workload not in matched]:
        names = listing(row.workload for row in rows)
        raise InputError(f"{path}: has no weight for {listing(lacking)}; its weights are for {names}")
    used = set(matched.values())
    weights = {workload: Weight(row.program or ONLY_PROGRAM, row.weight) for workload, row in matched.items()}
    return weights, [" ".join(filter(None, row[:2])) for row in rows if row not in used and row.weight]


def _read_rows(path: Path) -> list[_Row]:
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    with open_text(path, _MAX_BYTES, errors="replace") as file:
        lines = [line.strip() for line in file.read().splitlines()] or [""]
    if lines[0].startswith(PARQUET_START.decode()) or find_header(lines, _WEIGHT_COLUMNS, ()) is not None:
        return _read_table(path)
    lines = [line for line in lines if line and not line.startswith("#")]
    if max(map(len, lines), default=0) > _LONGEST_LINE:
        raise InputError(f"{path}: has no column named weight, and a line of over {_LONGEST_LINE} characters")
    lines = lines[1:] if lines and lines[0].lower().split()[-1] in _WEIGHT_COLUMNS else lines
    clusters = [found for line in lines if (found := _SIMPOINT_LINE.fullmatch(line))]
    if len(clusters) == len(lines):
        if any(float(found[1]) > 1 for found in clusters):
            raise InputError(
                f"{path}: seems to hold SimPoint's intervals; give the file that -saveSimpointWeights writes"
            )
        return _rows([None] * len(lines), [found[2] for found in clusters], [found[1] for found in clusters], path)
    named = [found for line in lines if (found := _NAMED_LINE.fullmatch(line))]
    if len(named) < len(lines):
        raise InputError(f"{path}: is no table with the columns workload and weight, and no weights file of SimPoint's")
    return _rows([None] * len(lines), [found[1] for found in named], [found[2] for found in named], path)


def _read_table(path: Path) -> list[_Row]:
    columns = [*_WORKLOAD_COLUMNS, *_PROGRAM_COLUMNS, *_WEIGHT_COLUMNS]
    table = read_table(path, required=[], text=columns, optional=_WEIGHT_COLUMNS)
    workload, program, weight = (
        next((name for name in names if name in table), None)
        for names in (_WORKLOAD_COLUMNS + _PROGRAM_COLUMNS, _PROGRAM_COLUMNS, _WEIGHT_COLUMNS)
    )
    if workload is None or weight is None:
        raise InputError(f"{path}: needs the columns workload and weight")
    table = table.dropna(subset=workload)  # a row of totals or units
    if unweighted := table[workload][table[weight].isna()].tolist():
        raise InputError(f"{path}: has no weight for {listing(unweighted)}")
    programs = [None] * len(table)
    if program not in (None, workload):
        # In a spreadsheet a program is often named in its first row only, or not always in the same letter case.
        names = table[program].ffill().fillna(ONLY_PROGRAM)
        programs = names.groupby(names.str.normalize("NFKC").str.lower()).transform("first").tolist()
    return _rows(programs, table[workload].tolist(), table[weight].tolist(), path)


def _rows(programs: Sequence[str | None], workloads: list[str], weights: list[str], path: Path) -> list[_Row]:
    digits = pa.chunked_array([[weight.removesuffix("%").strip() for weight in weights]], pa.string())
    numbers = to_numbers(digits, f"{path}: the weights").to_numpy().astype(float)
    numbers /= [100 if weight.endswith("%") else 1 for weight in weights]
    return [_Row(*row) for row in zip(programs, workloads, numbers.tolist(), strict=True)]


def _words(name: str) -> tuple[str, ...]:
    """A name as it is compared: without its letter case, punctuation, leading zeros and file endings."""
    words = [word.lstrip("0") or "0" for word in re.findall(r"\d+|[^\W\d_]+", name.lower())]
    while len(words) > 1 and words[-1] in _FILE_ENDINGS:
        words.pop()
    return tuple(words)


def _by_checkpoint(rows: list[_Row], workloads: Sequence[str]) -> dict[str, _Row]:
    if not all(row.workload.isdigit() for row in rows):
        return {}
    matched, left = {}, list(rows)
    for workload in workloads:
        if found := _GEM5_CHECKPOINT.search(workload):
            for row in [row for row in left if abs(row.weight - float(found[1])) <= _GEM5_DIGITS][:1]:
                matched[workload] = row
                left.remove(row)
    return matched


def _by_name(rows: list[_Row], workloads: Sequence[str], path: Path) -> dict[str, _Row]:
    """A row names a workload by itself, or after its program."""
    named: dict[str | tuple[str, ...], set[_Row]] = defaultdict(set)
    for row in rows:
        for name in [row.workload, *([f"{row.program} {row.workload}"] if row.program else [])]:
            named[name].add(row)
            named[_words(name)].add(row)
    found = {workload: named[workload] or named[_words(workload)] for workload in workloads}
    if repeated := [workload for workload, candidates in found.items() if len(candidates) > 1]:
        raise InputError(f"{path}: has more than one weight for {listing(repeated)}")
    return {workload: row for workload, candidates in found.items() for row in candidates}


def _by_number(rows: list[_Row], workloads: Sequence[str]) -> dict[str, _Row]:
    """Workloads that differ only in a last number are those clusters, if each of the numbers is a cluster's."""
    clusters = {_words(row.workload): row for row in rows if row.workload.isdigit()}
    names = [_words(workload) for workload in workloads]
    if len(clusters) < len(rows) or len({name[:-1] for name in names}) > 1:
        return {}
    if not all(name[-1:] in clusters for name in names):
        return {}
    return {workload: clusters[name[-1:]] for workload, name in zip(workloads, names, strict=True)}
