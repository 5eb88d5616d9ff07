"""Iterative compilation (2.1): build each program with every setting, and run each distinct binary once."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from pathlib import Path

from uarchlab.codesign.tuning.flag_jobs import build_binary, run_binary
from uarchlab.support.digests import digest_of, file_digest
from uarchlab.support.errors import InputError
from uarchlab.support.portable import PortableJob
from uarchlab.support.resumable import Job, run_jobs
from uarchlab.traces.simulated.programs import Program
from uarchlab.traces.simulated.workloads import invoke
from uarchsim.flags.binary_run import BinaryRun, read_run
from uarchsim.flags.space import FlagSpace, Setting
from uarchsim.inorder.profile import Profile
from uarchsim.kernels import source_fingerprint

_ELF = b"\x7fELF"
# A binary that runs this many times the baseline's instructions, and the margin more, is taken never to end.
_SLOWEST_RATIO, _MARGIN = 20, 1_000_000


class Status(StrEnum):
    KEPT = "kept"
    DUPLICATE = "duplicate"
    COMPILE_FAILED = "compile-failed"
    RUN_FAILED = "run-failed"
    WRONG_OUTPUT = "wrong-output"


@dataclass(frozen=True)
class SettingOutcome:
    """`binary` names the first setting that gave the same bytes. A dropped setting has a `cause` instead."""

    setting: Setting
    status: Status
    binary: str | None = None
    cause: str = ""


@dataclass(frozen=True)
class Binary:
    """`flags` are the setting's, and then the program's own."""

    setting: Setting
    flags: list[str]
    executable: Path
    profile: Profile


@dataclass(frozen=True)
class Tuning:
    """One program's search. `binaries` are the distinct and correct ones by setting, the baseline first."""

    binaries: dict[str, Binary]
    outcomes: list[SettingOutcome]

    def counts(self) -> dict[str, int]:
        counts = Counter(outcome.status for outcome in self.outcomes)
        return {status.value: counts[status] for status in Status}


def search_flags(
    programs: Mapping[str, Program], space: FlagSpace, settings: Sequence[Setting], folder: Path
) -> dict[str, Tuning]:
    """`settings` start with the baseline. Builds and runs stay in `folder`, and a later search reuses them."""
    folder.mkdir(parents=True, exist_ok=True)
    searches = {name: _FlagSearch(name, program, space, folder) for name, program in programs.items()}
    for search in searches.values():
        search.start(settings[0])
    run_jobs(dict(search.build_job(settings[0]) for search in searches.values()), folder, "Compiling baselines")
    for search in searches.values():
        search.check_build()
    run_jobs(dict(search.run_job(settings[0]) for search in searches.values()), folder, "Running baselines")
    for search in searches.values():
        search.check_baseline()
    builds = (search.build_job(setting) for setting in settings for search in searches.values())
    run_jobs(dict(builds), folder, "Compiling")
    runs = (search.run_job(setting) for setting in settings for search in searches.values() if search.built(setting))
    run_jobs(dict(runs), folder, "Running")
    return {name: search.collect(settings) for name, search in searches.items()}


class _FlagSearch:
    """Names one program's builds and runs after all that they depend on, so that none is ever stale."""

    def __init__(self, name: str, program: Program, space: FlagSpace, folder: Path) -> None:
        self._name, self._program, self._space, self._folder = name, program, space, folder
        self._invocation = invoke(program, folder)
        self._inputs = inputs_digest(program)

    def start(self, baseline: Setting) -> None:
        """The baseline is always compiled afresh, on this machine: its bytes stand for the compiler."""
        program, self._baseline = self._program, baseline
        draft, flags = self._folder / f".partial-{os.getpid()}", self._flags(baseline)
        self._space.compile(program.sources, draft, flags)
        self._expected = file_digest(draft)
        draft.unlink()
        # Another setting may include a header that the baseline does not.
        beside = {header.absolute() for source in program.sources for header in source.parent.glob("*.h")}
        self._files = sorted({*self._space.own_files(program.sources, flags), *beside})
        self._sources = digest_of([self._expected, sorted(_contents(self._files)), program.flags, self._space.compiler])

    def check_build(self) -> None:
        """Settings compare only if they are all built alike, wherever that happens."""
        executable = self._executable(self._baseline)
        if file_digest(executable) != self._expected:
            cause = "its bytes differ" if self.built(self._baseline) else executable.read_text("utf-8")
            executable.unlink()
            raise InputError(
                f"{self._name}: a worker does not build {self._baseline.name} as this machine does: {cause}"
            )

    def check_baseline(self) -> None:
        run = self._run(self._baseline)
        if run.profile is None or run.exit_status:
            cause = run.failure or f"exits with status {run.exit_status}; `uarchlab simulate` shows its output"
            raise InputError(f"{self._name}: at {self._baseline.name}, {cause}")
        limit = min(self._program.instruction_limit, _SLOWEST_RATIO * int(run.profile.kinds.sum()) + _MARGIN)
        self._invocation = replace(self._invocation, instruction_limit=limit)

    def build_job(self, setting: Setting) -> tuple[str, Job]:
        make = partial(build_binary, self._space, self._program.sources, self._flags(setting))
        return self._executable(setting).name, PortableJob(make, self._files)

    def built(self, setting: Setting) -> bool:
        with self._executable(setting).open("rb") as file:
            return file.read(len(_ELF)) == _ELF

    def run_job(self, setting: Setting) -> tuple[str, Job]:
        invocation = replace(self._invocation, executable=self._executable(setting))
        inputs = [invocation.executable, *invocation.files.values()]
        return self._record(setting).name, PortableJob(partial(run_binary, invocation), inputs)

    def collect(self, settings: Sequence[Setting]) -> Tuning:
        expected, tuning = self._run(self._baseline), Tuning({}, [])
        first: dict[Path, str] = {}
        for setting in settings:
            executable, binary, cause = self._executable(setting), None, ""
            if not self.built(setting):
                status, cause = Status.COMPILE_FAILED, executable.read_text("utf-8")
            elif (record := self._record(setting)) in first:
                status, binary = Status.DUPLICATE, first[record]
            elif (run := read_run(record)).profile is None:
                status, cause = Status.RUN_FAILED, run.failure
            elif (run.exit_status, run.files_digest) != (expected.exit_status, expected.files_digest):
                status, cause = Status.WRONG_OUTPUT, "its output or exit status is not the baseline's"
            else:
                status, binary = Status.KEPT, first.setdefault(record, setting.name)
                tuning.binaries[binary] = Binary(setting, self._flags(setting), executable, run.profile)
            tuning.outcomes.append(SettingOutcome(setting, status, binary, cause))
        return tuning

    def _flags(self, setting: Setting) -> list[str]:
        return [*setting.flags, *self._program.flags]

    def _executable(self, setting: Setting) -> Path:
        return self._folder / f"build-{digest_of([self._sources, setting.flags])}"

    def _record(self, setting: Setting) -> Path:
        run = digest_of([file_digest(self._executable(setting)), self._inputs, source_fingerprint()])
        return self._folder / f"run-{run}.json"

    def _run(self, setting: Setting) -> BinaryRun:
        return read_run(self._record(setting))


def inputs_digest(program: Program) -> str:
    """A hash of all that a run reads, beside its binary."""
    files = program.readable_files()
    contents = _contents([*files.values(), *filter(None, [program.stdin])])
    return digest_of([program.arguments, program.instruction_limit, list(files), contents])


def _contents(paths: Iterable[Path]) -> list[str]:
    return [file_digest(path) for path in paths]
