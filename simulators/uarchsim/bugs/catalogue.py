"""The built-in bugs, read from catalogue.yaml."""

from pathlib import Path
from typing import Any

import yaml

from uarchsim.bugs.bug import Bug, BugType
from uarchsim.errors import SimulationError
from uarchsim.spelling import suggestion

_HELD_OUT_VARIATION = "c"


def _bug_type(name: str, description: str, unseen: bool = False, **variations: dict[str, Any]) -> BugType:
    unit = name.partition(".")[0]
    bugs = tuple(
        Bug(unit, name, variation, seen=not unseen and variation != _HELD_OUT_VARIATION, **strengths)
        for variation, strengths in variations.items()
    )
    return BugType(name, description, bugs)


_CATALOGUE = yaml.safe_load(Path(__file__).with_name("catalogue.yaml").read_bytes())

CORE_BUG_TYPES = tuple(_bug_type(name, **entry) for name, entry in _CATALOGUE["core"].items())
MEMORY_BUG_TYPES = tuple(_bug_type(name, **entry) for name, entry in _CATALOGUE["memory"].items())
BUG_TYPES = {bug_type.name: bug_type for bug_type in CORE_BUG_TYPES + MEMORY_BUG_TYPES}
BUGS = {bug.name: bug for bug_type in BUG_TYPES.values() for bug in bug_type.bugs}


def find_bug(name: str) -> Bug:
    """The built-in bug with a name such as `rob.entries_lost.a`."""
    if name not in BUGS:
        raise SimulationError(
            f"unknown bug {name}{suggestion(name, BUGS)}. A bug is TYPE.a, or for most types TYPE.b or TYPE.c, "
            f"and the types are {', '.join(BUG_TYPES)}"
        )
    return BUGS[name]
