"""C sources to a static RISC-V executable, with the user's own GCC and its C library."""

from collections.abc import Sequence
from pathlib import Path

from uarchsim.errors import SimulationError
from uarchsim.toolchain.tools import included_files, run_tool

DEFAULT_COMMAND = "riscv64-linux-gnu-gcc"
_OPTIONS = ("-march=rv64imafd", "-mabi=lp64d", "-fno-pie", "-no-pie", "-static", "-s", "-std=gnu17", "-fcommon", "-w")


def compile_program(sources: Sequence[Path], output: Path, flags: Sequence[str], command: str) -> Path:
    """Without symbols or a build id, so that the same code gives the same bytes."""
    paths = [source.absolute() for source in sources]
    try:
        run_tool(
            [command, *_OPTIONS, *flags, *paths, "-Wl,--build-id=none", "-lm", "-o", output],
            failure=f"{', '.join(map(str, sources))}: cannot be compiled",
        )
    except OSError as error:
        raise SimulationError(f"{command}: cannot be run ({error.strerror}); is a RISC-V GCC installed?") from error
    return output


def own_files(sources: Sequence[Path], flags: Sequence[str], command: str) -> list[Path]:
    """The sources and their headers. The system's are among them, as -isystem folders cannot be told from those."""
    return included_files([command, *_OPTIONS, *flags], sources)
