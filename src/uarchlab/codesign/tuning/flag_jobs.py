"""One build and one run of a flag search, on this machine or on a worker that has copies of their files."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from uarchlab.support.portable import Mirror
from uarchsim.errors import SimulationError
from uarchsim.flags.binary_run import record_run
from uarchsim.flags.space import FlagSpace
from uarchsim.tracing.emulator import Invocation

_NAMES_A_PATH = re.compile(r"(-I|-iquote|-isystem|-idirafter|-include|-imacros)(.*)", re.DOTALL)
# A full disk or a stopped compiler must not be kept as the setting's failure.
_MACHINES_FAULT = re.compile(r"No space left|quota exceeded|File too large|\b(Killed|Terminated|Interrupt|Hangup)\b")


def build_binary(
    space: FlagSpace, sources: Sequence[Path], flags: Sequence[str], mirror: Mirror | None, path: Path
) -> None:
    """Leave the executable in `path`, or else the compiler's complaint."""
    if mirror:
        sources = [mirror.find(source) for source in sources]
        flags = [*_mirrored_flags(flags, mirror), f"-fmacro-prefix-map={mirror.root}="]
    try:
        space.compile(sources, path, flags)
    except SimulationError as error:
        if _MACHINES_FAULT.search(str(error)):
            raise
        path.write_text(f"error: {str(error).replace(str(mirror.root), '') if mirror else error}", "utf-8")


def run_binary(invocation: Invocation, mirror: Mirror | None, path: Path) -> None:
    if mirror:
        files = {name: mirror.find(file) for name, file in invocation.files.items()}
        invocation = replace(invocation, executable=mirror.find(invocation.executable), files=files)
    record_run(invocation, path)


def _mirrored_flags(flags: Sequence[str], mirror: Mirror) -> Iterator[str]:
    words = iter(flags)
    for word in words:
        if found := _NAMES_A_PATH.fullmatch(word):
            yield from (found[1], str(mirror.find(found[2] or next(words, ""))))
        else:
            yield word
