"""A dataset as a folder of tables."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from uarchlab.support.errors import InputError, listing
from uarchlab.support.manifests import read_manifest
from uarchlab.support.outputs import replacing, write_json
from uarchlab.support.tables.reading import is_table_name, read_parts, read_table, require_filled
from uarchlab.traces.architectures import read_architectures
from uarchlab.traces.champsim.migration import from_format_1
from uarchlab.traces.dataset import BUG_FREE, KEYS, LABELS, TOTALS, TRACE, Dataset
from uarchlab.traces.gem5.names import is_stat, rename_stats
from uarchlab.traces.joining import join_windows, narrowed

# 2 added the measurements table, and corrected ChampSim's miss_cycles.
FORMAT = 2
MANIFEST = "dataset.json"
KIND = "dataset"
_BUG_FREE_WORDS = r"^(ok|healthy|clean|baseline|golden|reference|(known[ _-]?)?good|no[ _-]?bugs?|bug[ _-]?free)$"
_UNKNOWN_WORDS = ["n/a", "#n/a", "na", "nan", "null", "-", "?", "unknown"]


def is_dataset(folder: Path) -> bool:
    return folder.is_dir() and find_table(folder, "counters") is not None


def find_table(folder: Path, name: str) -> Path | None:
    """The table `name` in `folder`, in any format. Only `counters` may be a folder of parts."""
    found = [
        path
        for path in sorted(folder.iterdir())
        if Path(path.name.lower().removesuffix(".gz")).stem == name
        and (name == "counters" if path.is_dir() else is_table_name(path))
    ]
    if len(found) > 1:
        raise InputError(f"{folder}: has more than one {name} table ({listing(path.name for path in found)})")
    return found[0] if found else None


def read_dataset(folder: Path, designs_file: Path | None = None) -> Dataset:
    """The dataset in `folder`. Users write theirs without a manifest."""
    if not folder.is_dir():
        raise InputError(f"{folder}: no such folder")
    version = _stored_format(folder / MANIFEST)
    counters = find_table(folder, "counters")
    if counters is None:
        raise InputError(f"{folder}: has no counters table; `uarchlab import` makes a dataset of raw runs")
    files = [counters]
    if counters.is_dir():
        files = [path for path in sorted(counters.rglob("[!.]*")) if path.is_file() and is_table_name(path)]
    windows = join_windows(_read_counters(files)) if files else pd.DataFrame()
    if windows.empty:
        raise InputError(f"{counters}: has no rows")
    measurements = None
    if version is not None and version >= 2 and (path := find_table(folder, "measurements")):
        measurements = read_table(path, TRACE, [*TRACE, "format"], others_are_numbers=True).drop_duplicates(TRACE)
    windows = windows.assign(**{name: _stored(windows[name]).to_numpy(zero_copy_only=False) for name in TOTALS})
    windows = from_format_1(windows) if version == 1 else windows
    return with_labels(Dataset.build(windows, measurements=measurements), folder, designs_file)


def _stored_format(manifest: Path) -> int | None:
    if not manifest.exists():
        return None
    read_manifest(manifest, FORMAT)
    return int(json.loads(manifest.read_bytes())["format"])


def with_labels(dataset: Dataset, folder: Path, designs_file: Path | None) -> Dataset:
    """`dataset` with the designs and architectures tables that lie in `folder`.

    A `designs_file` replaces the one there, and so does an architectures table beside it.
    """
    designs = architectures = None
    beside = find_table(designs_file.parent, "architectures") if designs_file and designs_file.is_file() else None
    if designs_file := designs_file or find_table(folder, "designs"):
        designs = _read_designs(designs_file, dataset.designs["design"].to_numpy())
    if architectures_file := beside or find_table(folder, "architectures"):
        architectures = read_architectures(architectures_file)
        if designs is not None and "architecture" in designs:
            architectures["architecture"] = _respell(architectures["architecture"], designs["architecture"].dropna())
    return replace(dataset if designs is None else dataset.labelled(designs), architectures=architectures)


def listed_designs(folder: Path, designs_file: Path | None) -> set[str]:
    """The names in the designs table, in lower case."""
    path = designs_file or find_table(folder, "designs")
    return set(_read_designs(path, [])["design"].str.lower()) if path else set()


def write_dataset(dataset: Dataset, folder: Path) -> None:
    """The same dataset always gives the same bytes."""
    tables = {
        "counters": dataset.counters,
        "designs": dataset.designs,
        "architectures": dataset.architectures,
        "measurements": dataset.measurements,
    }
    with replacing(folder, KIND) as draft:
        write_json(draft / MANIFEST, {"format": FORMAT})
        for name, frame in tables.items():
            if frame is not None:
                table = pa.table({column: _stored(frame[column]) for column in frame.columns})
                pyarrow.parquet.write_table(table, draft / f"{name}.parquet", compression="zstd")


def _stored(column: pd.Series) -> pa.Array:
    """Whole numbers are stored as integers, also where nulls made pandas hold them as floats."""
    array = pa.array(column)
    try:
        return array.cast(pa.int64()) if pd.api.types.is_numeric_dtype(column) else array
    except pa.ArrowInvalid:
        return array


def _read_counters(files: list[Path]) -> Iterator[pd.DataFrame]:
    for path in files:
        rows = 0
        for table in read_parts(path, KEYS + TOTALS, TRACE, others_are_numbers=True):
            require_filled(table, TRACE, path, rows)
            rows += len(table)
            yield narrowed(rename_stats(table, filter(is_stat, table.columns)))


def _read_designs(path: Path, measured: Sequence[str]) -> pd.DataFrame:
    """Labels are typed by hand, so their letter case carries no meaning."""
    designs = read_table(path, ["design"], ["design", *LABELS])
    require_filled(designs, ["design"], path)
    for name in designs.columns.intersection(["design", *LABELS]):
        if name in ("split", "unit"):
            words = designs[name].str.lower().str.replace(r"\s+#.*", "", regex=True)
            words = words.replace(_BUG_FREE_WORDS, BUG_FREE, regex=True)
            designs[name] = words.mask(words.isin(_UNKNOWN_WORDS))
        elif name not in ("design", "reference"):
            words = designs[name].mask(designs[name].str.lower().isin(_UNKNOWN_WORDS))
            designs[name] = _respell(words, words.dropna())
        else:
            exact = designs[name].isin(measured)
            designs[name] = designs[name].where(exact, _respell(designs[name], measured))
            if name == "reference":
                designs[name] = designs[name].mask(~exact & designs[name].str.lower().isin([*_UNKNOWN_WORDS, BUG_FREE]))
    return designs


def _respell(names: pd.Series, spellings: Iterable[str]) -> pd.Series:
    """Write each name as the one of `spellings` that differs from it only in letter case."""
    spelling = {name.lower(): name for name in sorted(spellings)}
    return names.str.lower().map(spelling).astype("str").fillna(names)
