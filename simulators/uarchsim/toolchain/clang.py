"""C sources to a static RV64IMAFD executable, with the clang, lld and musl of the `ziglang` wheel."""

import re
import tempfile
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path

from uarchsim.errors import SimulationError
from uarchsim.toolchain.tools import included_files, run_tool

_ZIG_FOLDER = Path(str(files("ziglang")))
_ZIG = _ZIG_FOLDER / "zig"
_INCLUDE_FOLDERS = (
    "lib/include",
    "lib/libc/include/riscv64-linux-musl",
    "lib/libc/include/generic-musl",
    "lib/libc/include/riscv-linux-any",
    "lib/libc/include/any-linux-any",
)
_CLANG: tuple[str | Path, ...] = (
    _ZIG,
    "clang",
    "--no-default-config",
    "--target=riscv64-linux-musl",
    "-march=rv64imafd",
    "-mabi=lp64d",
    "-fno-pic",
    "-nostdinc",
    f"-isystem{Path(__file__).absolute().with_name('include')}",
    *(f"-isystem{_ZIG_FOLDER / folder}" for folder in _INCLUDE_FOLDERS),
    # `assert` would otherwise write the checkout's path into the program.
    "-D__FILE__=__FILE_NAME__",
    "-w",
    # Accept what compilers accepted when benchmarks such as MiBench were written.
    "-std=gnu17",
    "-fcommon",
    "-Wno-implicit-function-declaration",
    "-Wno-implicit-int",
    "-Wno-int-conversion",
    "-Wno-incompatible-pointer-types",
    "-Wno-return-mismatch",
)
_BUILD_LIBRARIES = ("-target", "riscv64-linux-musl", "-mcpu=generic_rv64+m+a+f+d", "-static", "-O2", "-s")
# Symbols and debugging information hold paths.
_LINK = ("-static", "--gc-sections", "--strip-all", "--threads=1", "--image-base=0x1000000")


def compile_program(sources: Sequence[Path], output: Path, flags: Sequence[str] = ("-O2",)) -> Path:
    """Compile each source with `flags` and link them with musl; the bytes depend on no path or date.

    This calls `zig clang`, because `zig cc` treats -O1, -O2 and -O3 alike.
    """
    if not sources:
        raise SimulationError(f"{output}: no sources to compile")
    for source in sources:
        if not source.is_file():
            raise SimulationError(f"{source}: no such file")
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=output.parent.absolute(), prefix=".compile-") as folder:
            objects = [Path(folder, f"{number}.o") for number in range(len(sources))]
            for source, compiled in zip(sources, objects, strict=True):
                command: list[str | Path] = [*_CLANG, *flags, "-c", source.absolute(), "-o", compiled]
                run_tool(command, failure=f"{source}: cannot be compiled")
            start_up, *libraries = _c_library()
            linked = Path(folder, "linked")
            command = [_ZIG, "ld.lld", *_LINK, start_up, *objects, *libraries, "-o", linked]
            run_tool(command, failure=f"{', '.join(map(str, sources))}: cannot be linked")
            linked.replace(output)
    except OSError as error:
        raise SimulationError(f"{output}: cannot be built ({error})") from error
    return output


def own_files(sources: Sequence[Path], flags: Sequence[str]) -> list[Path]:
    """The sources and their headers, less those that come with the compiler."""
    read = included_files([*_CLANG, *flags], sources)
    return [path for path in read if not any(map(path.is_relative_to, (_ZIG_FOLDER, Path(__file__).absolute().parent)))]


@cache
def _c_library() -> tuple[Path, ...]:
    """The start-up object and then the archives, which `zig cc` builds once and keeps in its cache.

    Its linker command is the only place that names them. Linking with them directly is several times faster.
    """
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "empty.c").write_text("int main(void) { return 0; }\n")
        failure = "the C library cannot be built"
        run_tool([*_CLANG, "-c", "empty.c"], failure, folder)
        log = run_tool([_ZIG, "cc", *_BUILD_LIBRARIES, "empty.o", "-o", "empty"], failure, folder, ZIG_VERBOSE_LINK="1")
        command = log[log.rindex("ld.lld ") :]
        paths = re.findall(r" (\.{0,2}/.*?/o/[0-9a-f]{32}/[\w.]+)", command)
        return tuple(Path(folder, path).resolve() for path in paths)
