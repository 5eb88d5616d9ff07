"""A user's simulator, run through a command template."""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, TypeVar

import psutil
from pydantic import ConfigDict, Field

from uarchlab.codesign.exploration.candidates import Candidates
from uarchlab.codesign.exploration.dependencies import content_digest, files_behind
from uarchlab.codesign.exploration.template import CommandTemplate
from uarchlab.codesign.ledger import Measurement
from uarchlab.codesign.tuning.flag_search import Binary, inputs_digest
from uarchlab.support.digests import digest_of, file_digest
from uarchlab.support.errors import InputError, listing
from uarchlab.support.outputs import write_json
from uarchlab.support.parallel import map_processes
from uarchlab.support.settings import Settings
from uarchlab.traces.simulated.programs import Program

_OWN_PLACEHOLDERS = ("binary", "arguments", "program", "setting", "flags", "sources", "architecture")
_TAIL_BYTES = 1 << 20
_COMPLAINT_LINES = 5


class _Result(Settings):
    model_config = ConfigDict(extra="ignore", strict=True, allow_inf_nan=False)

    cycles: float = Field(gt=0)
    energy: float | None = Field(None, gt=0)


class _KeptResult(_Result):
    """`outputs` are the files behind the command that the run wrote to, and `inputs` has digests of the others."""

    inputs: list[str]
    outputs: list[str]

    def holds_for(self, command: list[str]) -> bool:
        files = files_behind(command, [Path(name) for name in self.outputs])
        return set(map(content_digest, files)) <= set(self.inputs)


Result = TypeVar("Result", bound=_Result)


class CommandSimulator:
    """Each result is kept in `folder`, and reused while the command, the files behind it and the run are the same."""

    def __init__(
        self,
        template: str,
        programs: Mapping[str, Program],
        candidates: Candidates,
        folder: Path,
        timeout: float | None,
    ) -> None:
        if clashing := [name for name in candidates.parameters if name in _OWN_PLACEHOLDERS]:
            raise InputError(f"rename the architectures' column {listing(clashing)}: a placeholder has that name")
        self._template = CommandTemplate(template, known := [*_OWN_PLACEHOLDERS, *candidates.parameters])
        used = self._template.used
        if not used & {"binary", "flags", "setting"} or not used & {"architecture", *candidates.parameters}:
            raise InputError("the simulator's command needs {binary} or {flags}, and {architecture} or its parameters")
        words = self._template.fill({name: [f"{{{name}}}"] for name in known})
        if not shutil.which(words[0]):
            raise InputError(f"{words[0]}: is not a command that can be run")
        self._inputs = {name: inputs_digest(program) for name, program in programs.items()}
        self._programs, self._candidates, self._folder, self._timeout = programs, candidates, folder, timeout

    def __call__(self, name: str, binary: Binary, design: int) -> Measurement:
        program, parameters = self._programs[name], self._candidates.values(design)
        command = self._template.fill(
            {key: [str(value)] for key, value in parameters.items()}
            | {
                "binary": [str(binary.executable.absolute())],
                "arguments": program.arguments,
                "program": [name],
                "setting": [binary.setting.name],
                "flags": binary.flags,
                "sources": [str(source.absolute()) for source in program.sources],
                "architecture": [self._candidates.name(design)],
            }
        )
        key = digest_of([command, file_digest(binary.executable), self._inputs[name], parameters])
        path = self._folder / f"simulation-{key}.json"
        kept = _parse(_KeptResult, path.read_text("utf-8"), path) if path.exists() else None
        if kept is None or not kept.holds_for(command):
            before = files_behind(command)
            # In a worker, which kills the simulator if this process is killed.
            (result,) = map_processes(partial(_run, program.stdin, self._timeout, dict(os.environ)), [command])
            after = files_behind(command)
            inputs, outputs = sorted(map(content_digest, after & before)), [str(file.path) for file in after - before]
            kept = _KeptResult(cycles=result.cycles, energy=result.energy, inputs=inputs, outputs=outputs)
            write_json(path, kept.model_dump())
        return Measurement(kept.cycles, kept.energy)


def _run(stdin: Path | None, timeout: float | None, environment: dict[str, str], command: list[str]) -> _Result:
    shown = shlex.join(command)
    with (
        (stdin or Path(os.devnull)).open("rb") as source,
        tempfile.TemporaryFile() as output,
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(command, stdin=source, stdout=output, stderr=errors, env=environment) as process,
    ):
        try:
            status = process.wait(timeout)
        except subprocess.TimeoutExpired as error:
            wrapper = psutil.Process(process.pid)
            for running in [wrapper, *wrapper.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    running.kill()
            raise InputError(f"{shown}: did not end within {timeout:g} s") from error
        if status:
            complaint = _last_lines(errors)[-_COMPLAINT_LINES:]
            raise InputError("\n".join([f"{shown}: ended with status {status}", *complaint]))
        results = [line for line in _last_lines(output) if line.lstrip().startswith("{") and '"cycles"' in line]
    if not results:
        raise InputError(f'{shown}: printed no line of JSON such as {{"cycles": 1200, "energy": 0.5}}')
    return _parse(_Result, results[-1], shown)


def _last_lines(file: IO[bytes]) -> list[str]:
    file.seek(max(file.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
    return file.read().decode(errors="replace").splitlines()


def _parse(kind: type[Result], text: str, origin: object) -> Result:
    try:
        return kind.parse(json.loads(text), origin)
    except ValueError as error:
        raise InputError(f"{origin}: its result is not valid JSON ({error})") from error
