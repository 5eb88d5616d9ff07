"""The programs that an architect brings, and how much each counts."""

import math
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from pydantic import Field

from uarchlab.support.errors import InputError, listing
from uarchlab.traces.simulated.programs import Program, find_sources
from uarchsim.programs.catalogue import PROGRAMS
from uarchsim.typed_yaml import read_yaml

DEFAULT_PROGRAMS = ("adpcm", "corners", "routing", "spelling", "viterbi")


class WeightedProgram(Program):
    weight: float = Field(1.0, gt=0, allow_inf_nan=False)


def read_programs(names: Sequence[str | Path], weights: Mapping[str, float]) -> dict[str, WeightedProgram]:
    """Each name is a built-in program, a C file, a folder with one program's C files, or a YAML file of programs."""
    programs: dict[str, WeightedProgram] = {}
    for given in names or [PROGRAMS[name].source for name in DEFAULT_PROGRAMS]:
        path = Path(given)
        if path.suffix.lower() in (".yaml", ".yml"):
            found = dict(_read_file(path))
        else:
            found = {
                path.resolve().name if path.is_dir() else path.stem: WeightedProgram(sources=find_sources([given]))
            }
        if repeated := found.keys() & programs.keys():
            raise InputError(f"{given}: there is already a program named {listing(sorted(repeated))}")
        programs |= found
    if others := [path for program in programs.values() for path in program.sources if path.suffix.lower() != ".c"]:
        raise InputError(f"{listing(others)}: tuning the compiler needs C sources")
    for name, weight in weights.items():
        if name not in programs:
            raise InputError(f"there is a weight for {name}, but the programs are {listing(programs)}")
        if not 0 < weight < math.inf:
            raise InputError(f"the weight of {name} must be a positive number, not {weight}")
        programs[name] = programs[name].model_copy(update={"weight": weight})
    return programs


def _read_file(path: Path) -> Iterator[tuple[str, WeightedProgram]]:
    """Its paths are relative to the file itself."""
    home = path.parent
    for name, entry in read_yaml(path, "sort: {sources: [sort.c]}", InputError).items():
        program = WeightedProgram.parse(entry, f"{path}: {name}")
        located = {
            "sources": find_sources([home / source for source in program.sources]),
            "stdin": program.stdin and home / program.stdin,
            "files": [f"{opened}={home / file}" for opened, file in program.readable_files().items()],
        }
        yield name, program.model_copy(update=located)
