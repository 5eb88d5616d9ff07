"""Raw runs on disk as a dataset: `RUNS/<design>/<workload>/stats.txt` or `RUNS/<design>/<workload>.<ext>`."""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd

from uarchlab.support.errors import InputError, listing
from uarchlab.support.progress import progress
from uarchlab.traces.dataset import MEASUREMENTS, TOTALS, TRACE, Dataset
from uarchlab.traces.formats import Format, format_of, read_file
from uarchlab.traces.intended import with_configurations
from uarchlab.traces.joining import join_windows
from uarchlab.traces.layout import Layout
from uarchlab.traces.layout_choice import choose_names
from uarchlab.traces.names import RunName, are_alike, name_runs, split_repeat, with_numbers_as_repeats
from uarchlab.traces.reading import Reading
from uarchlab.traces.repeats import mean_of, totals
from uarchlab.traces.run_files import (
    RunFile,
    bare_paths,
    find_files,
    recognise,
    warn_of_files,
    warn_of_folders_without_runs,
    without_faults,
    without_strays,
)
from uarchlab.traces.storage import is_dataset, listed_designs, read_dataset, with_labels

# Starting worker processes takes longer than reading less than this.
_PARALLEL_FROM_FILES = 150
_PARALLEL_FROM_BYTES = 200 << 20


def read_designs(
    source: Path,
    designs_file: Path | None = None,
    layout: str | None = None,
    dumps: str | None = None,
    skip_empty: bool = False,
) -> Dataset:
    """A folder with the raw runs of many designs; or a dataset."""
    if layout is None and is_dataset(source):
        return _read_stored(source, designs_file, dumps)
    if not source.is_dir():
        raise InputError(f"{source}: no such folder")
    if designs_file and not designs_file.is_file():
        raise InputError(f"{designs_file}: no such file")
    listed = listed_designs(source, designs_file)
    files = _design_files(source) if layout is None else _matching_files(source, Layout(layout))
    files = without_faults(files, skip_empty)
    runs = _read_files(files, dumps)
    if layout is None:
        names = choose_names(source, files, runs, listed)
    else:
        names = Layout(layout).names(files, source.resolve().name, listed)
    dataset = with_labels(_dataset(files, names, runs), source, designs_file)
    return with_configurations(dataset, [(name.design, file.path) for name, file in zip(names, files, strict=True)])


def _design_files(folder: Path) -> list[RunFile]:
    """Beside the folders of designs, a few loose files are summaries or leftovers."""
    files = _run_files(folder)
    loose = [file for file in files if len(file.relative.parts) == 1]
    if len(loose) < len(files) - len(loose):
        warn_of_files(folder, "in no design's folder", loose)
        files = [file for file in files if len(file.relative.parts) > 1]
    warn_of_folders_without_runs(folder, files, depth=2)
    return files


def _matching_files(folder: Path, layout: Layout) -> list[RunFile]:
    found = find_files(folder, every_file=not layout.ends_in_a_name)
    matching = layout.matching(found)
    if not matching:
        paths = listing((file.relative for file in found), most=4) or "no files"
        raise InputError(f"{folder}: no file in it matches the layout {layout.pattern}; it holds {paths}")
    files = without_strays([recognise(file) for file in matching], folder)
    extensions, matched = {file.extension for file in files}, set(matching)
    others = [recognise(file) for file in found if file not in matched and file.extension in extensions]
    warn_of_files(folder, "runs that do not match the layout", [file for file in others if file.format])
    return files


def read_run(run: Path, dumps: str | None = None, needs_totals: bool = True) -> Dataset:
    """One design's raw runs: a file, one run's folder, or a folder of workloads; or else a dataset.

    The first two are a `single_run`, whose workload is named as the design is. `dumps` picks some of gem5's.
    Without `needs_totals`, perf need not have counted instructions or cycles, which are then null.
    """
    if is_dataset(run):
        return _read_stored(run, None, dumps)
    if not run.exists():
        raise InputError(f"{run}: no such file or folder")
    place = run.resolve() if run.name in ("", "..") else run.absolute()
    if run.is_dir():
        files = without_faults(_run_files(run))
        design, paths = place.name, bare_paths(files)
    else:
        files = [RunFile(run, PurePosixPath(run.name), format_of(run))]
        design, paths = "".join(bare_paths(files)[0]) or place.parent.name, [()]
        if (source := _common_format(files)).name == "table":
            return _read_table(files[0], source, design, dumps)
    runs = _read_files(files, dumps, needs_totals)
    if _common_format(files).name == "perf":
        paths = with_numbers_as_repeats(paths, runs)
    is_single = not any(split_repeat(path)[0] for path in paths)
    if not is_single:
        warn_of_folders_without_runs(run, files, depth=1)
        paths = [path or (PurePosixPath(file.relative.parts[0]).stem,) for file, path in zip(files, paths, strict=True)]
    names = name_runs([design] * len(files), paths, runs)
    if names is None:
        raise InputError(f"{run}: holds several designs; give one, such as {run / paths[-1][0]}, or import them first")
    if is_single := is_single and len({name.workload for name in names}) == 1:
        names = [name._replace(workload=design) for name in names]
    return replace(_dataset(files, names, runs), single_run=is_single)


def _read_table(file: RunFile, source: Format, design: str, dumps: str | None) -> Dataset:
    """One run; or a design's runs, if a column `workload` names several."""
    [table] = read_file(source, file.path, dumps)
    parts = {design: table.windows}
    if "workload" in table.windows:
        parts = {str(name): rows.drop(columns="workload") for name, rows in table.windows.groupby("workload")}
    runs = [Reading(_counted(rows.reset_index(drop=True), source, True, file.path)) for rows in parts.values()]
    dataset = _dataset([file] * len(runs), [RunName(design, workload) for workload in parts], runs)
    return replace(dataset, single_run=len(runs) == 1)


def _read_stored(dataset: Path, designs_file: Path | None, dumps: str | None) -> Dataset:
    if dumps is not None:
        raise InputError(f"{dataset}: is a dataset, and dumps can be picked only from gem5's raw stats")
    return read_dataset(dataset, designs_file)


def _run_files(folder: Path) -> list[RunFile]:
    return without_strays([recognise(file) for file in find_files(folder)], folder)


def _read_files(files: list[RunFile], dumps: str | None, needs_totals: bool = True) -> list[Reading]:
    source = _common_format(files)
    read, paths = partial(_read_run, source, dumps, needs_totals), [file.path for file in files]
    runs: Iterable[Reading | InputError] = map(read, paths)
    if sum(path.stat().st_size for path in paths) >= _PARALLEL_FROM_BYTES or len(paths) >= _PARALLEL_FROM_FILES:
        from uarchlab.support.parallel import map_processes

        runs = map_processes(read, paths) if len(paths) > 1 else runs
    results = list(progress(runs, "Reading runs", len(files)))
    if faults := [str(result) for result in results if isinstance(result, InputError)]:
        raise InputError("\n".join(dict.fromkeys(faults)))
    return [result for result in results if isinstance(result, Reading)]


def _common_format(files: list[RunFile]) -> Format:
    """Checked before any file is read in full. The counters of two tools cannot be compared."""
    (first, source), *others = [(file.path, file.format) for file in files if file.format]
    for path, other in others:
        if other != source:
            raise InputError(
                f"{path}: has the format {other.name}, and {first} has {source.name}; all runs must come from one tool"
            )
    return source


def _read_run(source: Format, dumps: str | None, needs_totals: bool, path: Path) -> Reading | InputError:
    """The mean of the file's runs. An error is returned, so that every damaged file can be named at once."""
    try:
        runs = read_file(source, path, dumps)
        runs = [replace(run, windows=_counted(run.windows, source, needs_totals, path)) for run in runs]
    except InputError as error:
        return error
    if len(runs) > 1 and not are_alike(runs):
        sizes = listing("{:,.0f} instructions in {:,.0f} cycles".format(*totals(run)) for run in runs)
        return InputError(f"{path}: holds runs that differ too much to be repeats ({sizes}); give each its own file")
    return mean_of(runs)


def _counted(windows: pd.DataFrame, source: Format, needs_totals: bool, path: Path) -> pd.DataFrame:
    names = set(windows.columns.tolist())
    if names.intersection(TRACE):
        raise InputError(f"{path}: holds several designs or workloads; a dataset keeps such a table as `counters`")
    for total in TOTALS:
        if total not in names or pd.isna(windows[total].to_numpy()).all():
            if source.name == "perf" and not needs_totals:
                return windows.reindex(columns=sorted(names.union(TOTALS)))
            raise InputError(f"{path}: has no count of {total}; each run needs both instructions and cycles")
    if source.name == "perf":  # a window without totals is no damage, but a time when nothing ran
        counted = windows["instructions"].notna() & (windows["cycles"] > 0)
        windows = windows[counted].reset_index(drop=True)
        if windows.empty:
            raise InputError(f"{path}: has no window in which both instructions and cycles were counted")
    return windows


def _dataset(files: list[RunFile], names: list[RunName], runs: list[Reading]) -> Dataset:
    firsts: dict[RunName, tuple[Path, Reading]] = {}
    for file, name, run in zip(files, names, runs, strict=True):
        # A run may have been saved twice, as ChampSim's text and JSON are.
        path, first = firsts.setdefault(name, (file.path, run))
        if first is not run and totals(first) != totals(run):
            raise InputError(
                f"{path.parent}: holds two runs of {name.workload}, {path} and {file.path}; keep one, "
                "or tell them apart with `import --layout`, where {repeat} marks repeats"
            )
    repeats = defaultdict(list)
    for name, (_, run) in sorted(firsts.items()):
        repeats[name.design, name.workload].append(run)
    traces = [mean_of(group) for group in repeats.values()]

    # A file's name need not be UTF-8, and a table's text must be.
    spelt = [[os.fsencode(name).decode(errors="backslashreplace") for name in trace] for trace in repeats]
    keys = pd.DataFrame(spelt, columns=TRACE)
    figures = {name: np.array([getattr(trace, name) for trace in traces], float) for name in MEASUREMENTS[1:]}
    measurements = keys.assign(format=_common_format(files).name, **figures)
    parts = [trace.windows for trace in traces]
    numbers = np.concatenate([part["window"] if "window" in part else np.arange(len(part)) for part in parts])
    keys = keys.loc[keys.index.repeat([len(part) for part in parts])].reset_index(drop=True).assign(window=numbers)
    windows = join_windows(parts)
    unwanted = windows.columns[windows.isna().all() | (windows.columns == "window")].difference(TOTALS)
    return Dataset.build(pd.concat([keys, windows.drop(columns=unwanted)], axis=1), measurements=measurements)
