"""Raw runs on disk: `RUNS/<design>/<workload>/stats.txt` or `RUNS/<design>/<workload>.<ext>`."""

import logging
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from uarchlab.support.errors import InputError
from uarchlab.support.progress import progress
from uarchlab.traces.dataset import KEYS, TOTALS, TRACE, Dataset
from uarchlab.traces.formats import Format, format_of
from uarchlab.traces.storage import MANIFEST, is_dataset, join_windows, read_dataset, with_labels

_STATS_FILES = ("stats.txt", "stats.txt.gz")
_OTHER_SUFFIXES = {".md", ".ini", ".py", ".sh", ".yaml", ".yml", ".dot", ".pdf", ".svg", ".png", ".html"}
_OTHER_NAMES = {"readme", "notes", "config", "makefile", "thumbs", "simout", "simerr", "citations"}
_OTHER_NAMES |= {"architecture", "architectures", "designs"}
# Starting worker processes takes longer than reading fewer files than this.
_PARALLEL_FROM = 100

RunFiles = dict[tuple[str, str], Path]


@dataclass(frozen=True)
class Inspection:
    """What was read from one raw file. A total that was not measured is None."""

    format: str
    windows: int
    instructions: int | None
    cycles: int | None
    counters: list[str]


def inspect(file: str | Path) -> Inspection:
    """Read one raw file, and sum it up."""
    source = format_of(Path(file))
    windows = source.read(Path(file))[0].windows
    measured = set(windows.columns[windows.notna().any()])
    totals = {name: windows[name].sum() for name in measured.intersection(TOTALS)}
    if damaged := [name for name, total in totals.items() if not abs(total) < float("inf")]:
        raise InputError(f"{file}: column {damaged[0]} holds NaN or infinity")
    instructions, cycles = (round(totals[name]) if name in totals else None for name in TOTALS)
    return Inspection(source.name, len(windows), instructions, cycles, sorted(measured - {*KEYS, *TOTALS}))


def read_designs(source: Path, designs_file: Path | None = None) -> Dataset:
    """A folder with a folder of raw runs for each design; or a dataset."""
    if is_dataset(source):
        return read_dataset(source, designs_file)
    if not source.is_dir():
        raise InputError(f"{source}: no such folder")
    if any(_stats_file(entry) for entry in _entries(source) if entry.is_dir()):
        raise InputError(
            f"{source}: holds the runs of one design, or designs with no workload folders; "
            "the layout is RUNS/<design>/<workload>/stats.txt"
        )
    if designs_file and not designs_file.is_file():
        raise InputError(f"{designs_file}: no such file")
    files: RunFiles = {}
    for design in _entries(source):
        if design.is_dir() and not (design / MANIFEST).exists():  # an earlier import may lie among the runs
            files |= _design_files(design)
    return with_labels(_read_files(files, source), source, designs_file)


def read_run(run: Path) -> Dataset:
    """One design's folder of raw runs; or a dataset."""
    if is_dataset(run):
        return read_dataset(run)
    if not run.is_dir():
        raise InputError(f"{run}: is not a folder; give a design's folder, with a run for each workload")
    return Dataset.build(_read_files(_design_files(run), run))


def _entries(folder: Path) -> list[Path]:
    return sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))


def _stats_file(folder: Path) -> Path | None:
    """The stats in a workload's folder, or in the `m5out` that gem5 makes there by default."""
    places = [place for place in (folder, folder / "m5out") if place.is_dir()]
    found = [path for place in places for path in _entries(place) if path.name.lower() in _STATS_FILES]
    if len(found) > 1:
        raise InputError(f"{folder}: holds two runs, {found[0]} and {found[1]}; keep one")
    return found[0] if found else None


def _design_files(folder: Path) -> RunFiles:
    design = folder.resolve().name if folder.name in ("", "..") else folder.name
    files: RunFiles = {}
    entries = _entries(folder)
    nested = {entry: _stats_file(entry) for entry in entries if entry.is_dir()}
    # Beside workloads' folders, such files are the logs of those runs.
    others = _OTHER_SUFFIXES | ({".log", ".out", ".err"} if any(nested.values()) else set())
    for entry in entries:
        if entry in nested:
            workload, path = entry.name, nested[entry]
            if not path and any(_stats_file(inner) for inner in _entries(entry) if inner.is_dir()):
                raise InputError(f"{folder}: holds several designs; give one, such as {entry}, or import them first")
            if not path:
                logging.getLogger(__name__).warning("%s: has no stats.txt, and is passed over", entry)
        else:
            plain = Path(entry.stem) if entry.suffix.lower() == ".gz" else entry
            is_other = plain.suffix.lower() in others or plain.stem.lower() in _OTHER_NAMES
            workload, path = plain.stem, None if is_other else entry
        if path and files.setdefault((design, workload), path) != path:
            raise InputError(f"{folder}: holds two runs of {workload}, {files[design, workload]} and {path}")
    return files


def _read_files(files: RunFiles, folder: Path) -> pd.DataFrame:
    if not files:
        raise InputError(f"{folder}: holds no runs; a design's folder needs <workload>/stats.txt or <workload>.<ext>")
    source = _common_format(files.values())
    if len(files) < _PARALLEL_FROM:
        traces = (_read_trace(source, path) for path in files.values())
    else:
        from joblib import Parallel, delayed

        # Absolute, since a worker keeps the working folder that it started in.
        jobs = (delayed(_read_trace)(source, path.absolute()) for path in files.values())
        traces = Parallel(n_jobs=-1, return_as="generator")(jobs)
    parts = list(progress(traces, "Reading runs", len(files)))
    keys = pd.DataFrame(list(files), columns=TRACE)
    keys = keys.loc[keys.index.repeat([len(part) for part in parts])].reset_index(drop=True)
    windows = join_windows(parts)
    unmeasured = windows.columns[windows.isna().all()]
    return pd.concat([keys, windows.drop(columns=unmeasured)], axis=1)


def _common_format(paths: Collection[Path]) -> Format:
    """Checked before any file is read in full. The counters of two tools cannot be compared."""
    first, *others = paths
    source = format_of(first)
    for path in others:
        if (other := format_of(path)) != source:
            raise InputError(
                f"{path}: has the format {other.name}, and {first} has {source.name}; all runs must come from one tool"
            )
    return source


def _read_trace(source: Format, path: Path) -> pd.DataFrame:
    windows = source.read(path)[0].windows
    if not windows.columns.intersection(TRACE).empty:
        raise InputError(f"{path}: holds several designs or workloads; a dataset keeps such a table as `counters`")
    for total in TOTALS:
        if total not in windows or windows[total].isna().all():
            raise InputError(f"{path}: has no count of {total}; each run needs both instructions and cycles")
    if source.has_idle_windows:
        counted = windows["instructions"].notna() & (windows["cycles"] > 0)
        elsewhere = ~counted & (windows.filter(regex=r"/cycles/$") > 0).any(axis=1)
        if elsewhere.sum() > counted.sum():
            raise InputError(f"{path}: most windows ran only on another core type; pin the program to one with taskset")
        windows = windows[counted].reset_index(drop=True)
        if windows.empty:
            raise InputError(f"{path}: has no window in which both instructions and cycles were counted")
    return windows if "window" in windows else pd.concat([pd.Series(windows.index, name="window"), windows], axis=1)
