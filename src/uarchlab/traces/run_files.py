"""Find the raw runs below a folder, among the logs, notes and scripts that lie with them."""

import logging
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath

from uarchlab.support.errors import InputError, listing
from uarchlab.traces.formats import EmptyFileError, Format, NoCountsError, format_of
from uarchlab.traces.storage import MANIFEST

MOST_FILES = 1_000_000
_STATS = "stats.txt"
_GEM5_FOLDER = "m5out"
# Beside its stats, gem5 makes up a /proc and a /sys for the program.
_GEM5_FILE_SYSTEM = "fs"
_EXTENSIONS = {".txt", ".text", ".csv", ".tsv", ".json", ".jsonl", ".parquet", ".dat", ".stat", ".stats", ".perf"}
_LOG_EXTENSIONS = {".log", ".out", ".err", ".stdout", ".stderr"}
# Such files may quote a run, so their content is not looked at.
_NEVER_A_RUN = re.compile(
    r".*(\.(md|rst|ini|toml|ya?ml|py|sh|sbatch|ipynb|dot|pdf|svg|png|html|bak|orig)|~)"
    r"|(readme|notes|config|makefile|thumbs|simout|simerr|citations|architectures?|designs)(\.\w+)?"
)
# The default names of Slurm, LSF, PBS and Grid Engine, and of a shell's own output.
_JOB_LOG = re.compile(r"(slurm|lsf|job)[-_.]?[\d_]+(\.\w+)?|.*\.p?[oe]\d{3,}([-.]\d+)?|nohup\.out")
_LOG = re.compile(r"(.*[-_.])?(std(out|err)|err(ors?)?|logs?|jobs?|done|todo)")
_LOG_FOLDERS = {"log", "logs", "slurm", "slurm-logs", "slurm_logs", "jobs", "scripts"}


@dataclass(frozen=True)
class RunFile:
    """A file at `relative` below the folder that was searched. It has a `format`, or else a `fault`."""

    path: Path
    relative: PurePosixPath
    format: Format | None = None
    fault: InputError | None = None

    @property
    def name(self) -> str:
        """Without the ending of gzip."""
        return self.relative.name[:-3] if self.relative.name.lower().endswith(".gz") else self.relative.name

    @property
    def extension(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    @property
    def is_stats(self) -> bool:
        """Whether it has gem5's default name, so that its folder names the run."""
        return self.name.lower() == _STATS


def find_files(folder: Path, every_file: bool = False) -> list[RunFile]:
    """The files that may be runs. Beside a `stats.txt` lies gem5's other output, which takes `every_file`."""
    found = list(islice(_walk(folder, PurePosixPath(), every_file, False, frozenset()), MOST_FILES + 1))
    if len(found) > MOST_FILES:
        raise InputError(f"{folder}: holds more than {MOST_FILES:,} files")
    return [RunFile(folder / relative, relative) for relative in found]


def _walk(
    folder: Path, relative: PurePosixPath, every_file: bool, in_gem5_output: bool, above: frozenset[Path]
) -> Iterator[PurePosixPath]:
    if (real := folder.resolve()) in above:  # a link back to a folder above
        return
    with os.scandir(folder) as found:
        entries = sorted((entry for entry in found if not entry.name.startswith(".")), key=lambda entry: entry.name)
    names = {entry.name.lower().removesuffix(".gz") for entry in entries}
    if above and MANIFEST in names:  # an earlier import may lie among the runs
        return
    in_gem5_output |= bool(above) and not every_file and (_STATS in names or (folder / _GEM5_FOLDER / _STATS).exists())
    for entry in entries:
        name = entry.name.lower().removesuffix(".gz")
        if entry.is_dir():
            if entry.name != "__MACOSX" and not (entry.name == _GEM5_FILE_SYSTEM and Path(entry, "proc").is_dir()):
                yield from _walk(Path(entry), relative / entry.name, every_file, in_gem5_output, above | {real})
        elif name == _STATS or not (in_gem5_output or _NEVER_A_RUN.fullmatch(name)):
            yield relative / entry.name


def recognise(file: RunFile) -> RunFile:
    try:
        return RunFile(file.path, file.relative, format=format_of(file.path))
    except InputError as error:
        return RunFile(file.path, file.relative, fault=error)
    except OSError as error:
        return RunFile(file.path, file.relative, fault=InputError(f"{file.path}: {error.strerror}"))


def without_strays(files: list[RunFile], folder: Path) -> list[RunFile]:
    """The runs among `files`, with those that are empty or damaged: they are named as the sound ones are."""
    sound = [file for file in files if file.format]
    # A job's log may repeat what the run printed, and a table among a tool's own files sums them up.
    sound = [file for file in sound if not _JOB_LOG.fullmatch(file.name.lower())] or sound
    if any(file.is_stats for file in sound):
        sound = [file for file in sound if file.extension not in _LOG_EXTENSIONS]
    if not sound and not any(file.is_stats for file in files):
        empty = [file for file in files if isinstance(file.fault, EmptyFileError)]
        raise InputError(
            f"{folder}: holds no runs; a design's folder needs <workload>/stats.txt or <workload>.<ext>"
            + "".join(f"\n  {file.fault}" for file in empty or files[:3])
        )
    if all(file.is_stats and len(file.relative.parts) == 1 for file in sound):  # the folder is gem5's output
        return [file for file in files if file.is_stats]
    tools = [file for file in sound if file.format and file.format.name != "table"]
    if 2 * len(tools) >= len(sound):
        stems = {file.stem for file in tools}
        sound = [file for file in sound if file.stem in stems]
    kept, extensions = {file.relative for file in sound}, {_kind(file) for file in sound}
    places = {file.relative.parts[1:] for file in sound if len(file.relative.parts) > 1}
    depths = {len(file.relative.parts) - shorter for file in sound for shorter in range(1 + file.is_stats)}

    runs, passed_over = [], []
    for file in files:
        in_logs = _LOG_FOLDERS.intersection(folder.lower() for folder in file.relative.parts[:-1])
        is_log = in_logs or _JOB_LOG.fullmatch(file.name.lower()) or _LOG.fullmatch(file.stem.lower())
        is_alike = file.fault and _kind(file) in extensions and len(file.relative.parts) in depths and not is_log
        is_run_elsewhere = file.fault and file.relative.parts[1:] in places and not in_logs
        is_prose = isinstance(file.fault, NoCountsError)
        if file.relative in kept or file.is_stats or is_run_elsewhere or (is_alike and not is_prose):
            runs.append(file)
        elif (
            is_alike
            or (file.format and not is_log)
            or not (is_log or file.extension in _LOG_EXTENSIONS or isinstance(file.fault, EmptyFileError))
        ):
            passed_over.append(file)
    warn_of_files(folder, "not runs", passed_over)
    return runs


def warn_of_files(folder: Path, cause: str, passed_over: list[RunFile]) -> None:
    if passed_over:
        names = listing(file.relative for file in passed_over)
        logging.getLogger(__name__).warning("%s: %s, and passed over: %s", folder, cause, names)


def _kind(file: RunFile) -> str:
    return file.extension if file.extension in _EXTENSIONS | _LOG_EXTENSIONS else ""


def without_faults(files: list[RunFile], skip_empty: bool = False) -> list[RunFile]:
    """Names every empty run at once, since a batch of jobs often leaves several."""
    empty = [file for file in files if isinstance(file.fault, EmptyFileError)]
    faults = [file.fault for file in files if file.fault and not isinstance(file.fault, EmptyFileError)]
    if skip_empty and len(empty) < len(files):
        for file in empty:
            logging.getLogger(__name__).warning("%s: is empty, and is left out", file.path)
    elif empty:
        lines = [*map(str, faults), *(f"{file.path}: is empty" for file in empty)]
        advice = "An empty run stopped before it wrote any counts. Run it again, remove it, or import with --skip-empty"
        raise InputError("\n".join([*lines, advice]))
    if faults:
        raise InputError("\n".join(map(str, faults)))
    return [file for file in files if file.format]


def warn_of_folders_without_runs(folder: Path, files: list[RunFile], depth: int) -> None:
    """A job that failed early leaves its workload's folder, `depth` levels down, with no run in it."""
    used = {file.relative.parts[:depth] for file in files}
    for parent in sorted({parts[: depth - 1] for parts in used if len(parts) == depth}):
        for entry in sorted(folder.joinpath(*parent).iterdir()):
            if (*parent, entry.name) not in used and not entry.name.startswith(".") and entry.is_dir():
                logging.getLogger(__name__).warning("%s: has no stats.txt or other run, and is passed over", entry)


def bare_paths(files: list[RunFile]) -> list[tuple[str, ...]]:
    """The parts of each file's path that name its run: all but `m5out/stats.txt`, or the file's extension.

    An ending that is no usual extension is part of the name, as in `429.mcf`, unless all the files have it.
    """
    endings = {file.extension for file in files if not file.is_stats}
    shared = {ending for ending in endings if len(endings) == 1 and re.fullmatch(r"\.[a-z]{2,}", ending)}
    paths = []
    for file in files:
        folders, stem = file.relative.parts[:-1], file.stem
        if file.is_stats:
            paths.append(folders[:-1] if folders[-1:] == (_GEM5_FOLDER,) else folders)
        else:
            has_extension = _kind(file) or (file.extension in shared and not stem.isdigit())
            paths.append((*folders, stem if has_extension else file.name))
    return paths
