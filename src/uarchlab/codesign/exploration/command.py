"""A user's simulator, run through a command template."""

import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import IO

from pydantic import ConfigDict, Field

from uarchlab.codesign.exploration.candidates import Candidates
from uarchlab.codesign.ledger import Measurement
from uarchlab.codesign.tuning.flag_search import Binary, inputs_digest
from uarchlab.simulation.programs import Program
from uarchlab.support.digests import digest_of, file_digest
from uarchlab.support.errors import InputError, listing
from uarchlab.support.outputs import write_json
from uarchlab.support.settings import Settings

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([A-Za-z_][\w.-]*)\}")
_OWN_PLACEHOLDERS = ("binary", "arguments", "program", "setting", "flags", "sources", "architecture")
_TAIL_BYTES = 1 << 20
_COMPLAINT_LINES = 5


class _Result(Settings):
    model_config = ConfigDict(extra="ignore", strict=True, allow_inf_nan=False)

    cycles: float = Field(gt=0)
    energy: float | None = Field(None, gt=0)


class CommandSimulator:
    """The template is split into words before anything is filled in, and no shell sees it, so names stay text.

    Each result is kept in `folder`, and used again while the command, the files it names and the run are the same.
    """

    def __init__(
        self,
        template: str,
        programs: Mapping[str, Program],
        candidates: Candidates,
        folder: Path,
        timeout: float | None,
    ) -> None:
        try:
            self._words = shlex.split(template)
        except ValueError as error:
            raise InputError(f"the simulator's command: {error}") from error
        if clashing := [name for name in candidates.parameters if name in _OWN_PLACEHOLDERS]:
            raise InputError(f"rename the architectures' column {listing(clashing)}: a placeholder has that name")
        known = [*_OWN_PLACEHOLDERS, *candidates.parameters]
        used = set(_PLACEHOLDER.findall(template)) - {""}
        if unknown := sorted(used - set(known)):
            raise InputError(f"the simulator's command has no placeholder {listing(unknown)}; use {listing(known, 99)}")
        if not used & {"binary", "flags", "setting"} or not used & {"architecture", *candidates.parameters}:
            raise InputError("the simulator's command needs {binary} or {flags}, and {architecture} or its parameters")
        if not (executable := shutil.which(self._words[0])):
            raise InputError(f"{self._words[0]}: is not a command that can be run")
        self._version = file_digest(Path(executable))
        self._inputs = {name: inputs_digest(program) for name, program in programs.items()}
        self._programs, self._candidates, self._folder, self._timeout = programs, candidates, folder, timeout

    def __call__(self, name: str, binary: Binary, design: int) -> Measurement:
        program, parameters = self._programs[name], self._candidates.values(design)
        command = self._fill(
            {key: [str(value)] for key, value in parameters.items()}
            | {
                "binary": [str(binary.executable.absolute())],
                "arguments": program.arguments,
                "program": [name],
                "setting": [binary.setting.name],
                "flags": [*binary.setting.flags, *program.flags],
                "sources": [str(source.absolute()) for source in program.sources],
                "architecture": [self._candidates.name(design)],
            }
        )
        named = [part for word in command[1:] for part in {word, word.partition("=")[2]} if os.path.isfile(part)]  # noqa: PTH113
        files = sorted(file_digest(Path(name)) for name in named)
        key = digest_of([command, self._version, files, file_digest(binary.executable), self._inputs[name], parameters])
        kept = self._folder / f"simulation-{key}.json"
        if not kept.exists():
            write_json(kept, self._run(command, program.stdin).model_dump())
        result = _parse(kept.read_text("utf-8"), kept)
        return Measurement(result.cycles, result.energy)

    def _fill(self, values: Mapping[str, list[str]]) -> list[str]:
        """A list that is a whole word becomes that many words."""
        command = []
        for word in self._words:
            if (whole := _PLACEHOLDER.fullmatch(word)) and whole[1]:
                command += values[whole[1]]
            else:
                command.append(_PLACEHOLDER.sub(lambda hit: " ".join(values[hit[1]]) if hit[1] else hit[0][0], word))
        return command

    def _run(self, command: list[str], stdin: Path | None) -> _Result:
        shown = shlex.join(command)
        with (
            (stdin or Path(os.devnull)).open("rb") as source,
            tempfile.TemporaryFile() as output,
            tempfile.TemporaryFile() as errors,
        ):
            try:
                ended = subprocess.run(command, stdin=source, stdout=output, stderr=errors, timeout=self._timeout)
            except subprocess.TimeoutExpired as error:
                raise InputError(f"{shown}: did not end within {self._timeout:g} s") from error
            if ended.returncode:
                complaint = _last_lines(errors)[-_COMPLAINT_LINES:]
                raise InputError("\n".join([f"{shown}: ended with status {ended.returncode}", *complaint]))
            results = [line for line in _last_lines(output) if line.lstrip().startswith("{") and '"cycles"' in line]
        if not results:
            raise InputError(f'{shown}: printed no line of JSON such as {{"cycles": 1200, "energy": 0.5}}')
        return _parse(results[-1], shown)


def _last_lines(file: IO[bytes]) -> list[str]:
    file.seek(max(file.seek(0, os.SEEK_END) - _TAIL_BYTES, 0))
    return file.read().decode(errors="replace").splitlines()


def _parse(text: str, origin: object) -> _Result:
    try:
        return _Result.parse(json.loads(text), origin)
    except ValueError as error:
        raise InputError(f"{origin}: its result is not valid JSON ({error})") from error
