"""A program to simulate: a built-in one, or a user's C sources or static executable."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import Field

from uarchlab.support.errors import InputError, listing
from uarchlab.support.outputs import replacing
from uarchlab.support.parallel import map_threads
from uarchlab.support.settings import Settings
from uarchsim.programs.catalogue import PROGRAMS
from uarchsim.toolchain.clang import compile_program

MAX_INPUT_BYTES = 256 << 20


class Program(Settings):
    sources: list[Path] = Field(min_length=1, description="C files, or one static RISC-V executable")
    flags: list[str] = Field([], description="for clang, after -O2")
    arguments: list[str] = Field([])
    stdin: Path | None = None
    files: list[str] = Field([], description="the files it may read, each as PATH or NAME=PATH")
    instruction_limit: int = Field(2_000_000_000, ge=1)

    def build(self, output: Path) -> Path:
        if all(source.suffix.lower() == ".c" for source in self.sources):
            return compile_program(self.sources, output, ["-O2", *self.flags])
        if len(self.sources) > 1 or self.flags:
            raise InputError(f"{listing(self.sources)}: give C files and their flags, or else one executable")
        return shutil.copyfile(self.sources[0], output)

    def readable_files(self) -> dict[str, Path]:
        """By the name that the program opens. A PATH alone can be opened as typed, or by its last part."""
        named = dict(entry.split("=", 1) for entry in self.files if "=" in entry and not Path(entry).exists())
        plain = [entry for entry in self.files if "=" not in entry or Path(entry).exists()]
        names = {Path(entry).name: entry for entry in plain} | {entry: entry for entry in plain} | named
        return {name: Path(path) for name, path in names.items()}

    def standard_input(self) -> bytes:
        if not self.stdin:
            return b""
        with self.stdin.open("rb") as file:
            content = file.read(MAX_INPUT_BYTES + 1)
        if len(content) > MAX_INPUT_BYTES:
            raise InputError(f"{self.stdin}: is larger than {MAX_INPUT_BYTES >> 20} MiB")
        return content


def find_sources(names: Sequence[str | Path]) -> list[Path]:
    """Each name is a built-in program, a file, or a folder of C files. The user's own come first."""
    sources = []
    for name in names:
        path = Path(name)
        if path.is_file():
            sources.append(path)
        elif found := sorted(path.glob("*.c")):
            sources += found
        elif name in PROGRAMS:
            if len(names) > 1:
                raise InputError(f"{name}: a built-in program runs by itself; give one program at a time")
            sources.append(PROGRAMS[str(name)].source)
        else:
            raise InputError(f"{name}: is no file, folder of C files or built-in program ({listing(PROGRAMS, 99)})")
    return sources


class ProgramSettings(Settings):
    """The programs of the pipeline."""

    built_in: list[str] | None = Field(None, description="null for all")
    own: dict[str, Program] = Field({})

    def by_name(self) -> dict[str, Program]:
        names = list(PROGRAMS) if self.built_in is None else self.built_in
        if unknown := [name for name in names if name not in PROGRAMS]:
            raise InputError(f"there is no built-in program {listing(unknown)}")
        if unusable := [name for name in self.own if name in names or not name.replace("-", "_").isidentifier()]:
            raise InputError(f"give your program {listing(unusable)} a name of its own, of letters, digits, - and _")
        return {name: Program(sources=[PROGRAMS[name].source]) for name in names} | self.own


def compile_programs(programs: Mapping[str, Program], output: Path) -> None:
    with replacing(output, "programs") as draft:
        draft.mkdir()
        map_threads(lambda name: programs[name].build(draft / f"{name}.elf"), list(programs), "Compiling")
