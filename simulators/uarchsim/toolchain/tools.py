"""Runs a compiler or linker."""

import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from uarchsim.errors import SimulationError

_TIME_LIMIT_SECONDS = 900
_MESSAGE_LINES = 30


def run_tool(command: Sequence[str | Path], failure: str, folder: str | None = None, **environment: str) -> str:
    """Its diagnostics, or an error that starts with `failure`."""
    try:
        result = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            env=os.environ | environment | {"SOURCE_DATE_EPOCH": "0"},
            timeout=_TIME_LIMIT_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise SimulationError(f"{failure} within {_TIME_LIMIT_SECONDS} s") from error
    if result.returncode < 0:
        failure += f" ({signal.strsignal(-result.returncode)})"
    if result.returncode:
        raise SimulationError("\n".join([f"{failure}:", *result.stderr.splitlines()[:_MESSAGE_LINES]]))
    return result.stderr


def included_files(compiler: Sequence[str | Path], sources: Sequence[Path]) -> list[Path]:
    """The sources and every header that they read, as `compiler`, a command with its flags, lists them for make."""
    found = set()
    with tempfile.TemporaryDirectory() as folder:
        rule = Path(folder, "rule")
        for source in sources:
            run_tool(
                [*compiler, "-M", "-MT", "object", "-MF", rule, source.absolute()], f"{source}: cannot be compiled"
            )
            words = re.findall(r"(?:\\[ #]|\S)+", os.fsdecode(rule.read_bytes()).replace("\\\n", " "))
            found |= {Path(re.sub(r"\\([ #])", r"\1", word).replace("$$", "$")) for word in words[1:]}
    return sorted(found)
