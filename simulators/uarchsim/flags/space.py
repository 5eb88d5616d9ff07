"""A flag space is a YAML file: a compiler, and options that a setting draws one value of each."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from uarchsim.errors import SimulationError
from uarchsim.toolchain import clang, gcc
from uarchsim.typed_yaml import read_yaml

LEVELS = ("O1", "O2", "O3", "Os")  # the first is the baseline
BUILT_IN = ("clang", "gcc")
MAX_SETTINGS = 100_000


class Option(BaseModel):
    """A switch (`enable`, `disable` or both), a `flag` with {} for one of `numbers`, or named `choices`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str = Field(pattern=r"^[\w-]+$")
    kind: str = "other"
    enable: str = ""
    disable: str = ""
    flag: str = ""
    numbers: tuple[int, ...] = ()
    choices: dict[str, str] = {}

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        forms = [self.enable or self.disable, self.flag or self.numbers, self.choices]
        if sum(map(bool, forms)) != 1 or ("{}" in self.flag) != self.numeric:
            raise ValueError(f"{self.name} needs enable or disable; or a flag with {{}}, and numbers; or choices")
        return self

    @property
    def numeric(self) -> bool:
        return bool(self.numbers)

    @property
    def values(self) -> dict[str, str]:
        """The flags for each label."""
        if self.numeric:
            return {str(number): self.flag.replace("{}", str(number)) for number in self.numbers}
        return self.choices or {"off": self.disable, "on": self.enable}


@dataclass(frozen=True)
class Setting:
    """`labels` has the value drawn for each option, and is empty for one of the LEVELS."""

    name: str
    flags: tuple[str, ...]
    labels: Mapping[str, str]


class FlagSpace(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    compiler: Literal["clang", "gcc"]
    command: str = Field(gcc.DEFAULT_COMMAND, description="of GCC; clang is always the pinned one")
    base: str = Field("-O1", description="the flags before those of a random setting")
    options: tuple[Option, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        names = [option.name for option in self.options]
        if repeated := sorted({name for name in names if names.count(name) > 1}):
            raise ValueError(f"more than one option is named {', '.join(repeated)}")
        if self.compiler == "clang" and "command" in self.model_fields_set:
            raise ValueError("only gcc takes a command")
        return self

    def settings(self, count: int, seed: int) -> list[Setting]:
        """The LEVELS, then `count` uniformly random settings. A larger count only adds to the list."""
        if not 0 <= count <= MAX_SETTINGS:
            raise SimulationError(f"the number of settings must be from 0 to {MAX_SETTINGS:,}, not {count:,}")
        levels = [Setting(level, (f"-{level}",), {}) for level in LEVELS]
        return levels + [self._draw(number, seed) for number in range(1, count + 1)]

    def _draw(self, number: int, seed: int) -> Setting:
        labels, flags = {}, self.base.split()
        for option in self.options:
            # A hash, so that a draw depends on no library's version and on no other option.
            draw = int.from_bytes(hashlib.sha256(f"{seed} {number} {option.name}".encode()).digest())
            labels[option.name], words = list(option.values.items())[draw % len(option.values)]
            flags += words.split()
        return Setting(f"s{number:03}", tuple(flags), labels)

    def compile(self, sources: Sequence[Path], output: Path, flags: Sequence[str]) -> Path:
        if self.compiler == "gcc":
            return gcc.compile_program(sources, output, flags, self.command)
        return clang.compile_program(sources, output, flags)

    def own_files(self, sources: Sequence[Path], flags: Sequence[str]) -> list[Path]:
        """What another machine with this compiler needs to build the sources."""
        if self.compiler == "gcc":
            return gcc.own_files(sources, flags, self.command)
        return clang.own_files(sources, flags)


def load_space(name_or_file: str | Path) -> FlagSpace:
    """One of BUILT_IN, or the space in a YAML file."""
    file = Path(__file__).with_name(f"{name_or_file}.yaml") if name_or_file in BUILT_IN else Path(name_or_file)
    if not file.is_file():
        raise SimulationError(f"{file}: is no file, nor a built-in flag space ({', '.join(BUILT_IN)})")
    try:
        return FlagSpace.model_validate(read_yaml(file, "compiler: clang"))
    except ValidationError as error:
        causes = (f"{'.'.join(map(str, item['loc'])) or 'flag space'}: {item['msg']}" for item in error.errors())
        raise SimulationError(f"{file}: {'; '.join(causes)}") from None
