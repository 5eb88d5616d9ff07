"""Which of the project's source files a module uses, found without importing it."""

import ast
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from uarchlab.support.errors import InputError, listing

# These decide how a stage reports progress and errors, never what it writes.
_INERT = {
    "uarchlab.support.errors",
    "uarchlab.support.exits",
    "uarchlab.support.progress",
    "uarchsim.errors",
    "uarchsim.spelling",
}


def imported_modules(path: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def source_files(*modules: str) -> dict[str, Path]:
    """By module name: `modules`, and all that they import from this project, directly or not; and the YAML
    files of those that are packages."""
    found: dict[str, Path] = {}
    pending = list(modules)
    while pending:
        name = pending.pop()
        if name.startswith(("uarchlab.", "uarchsim.")) and name not in found and name not in _INERT:
            package, *parts = name.split(".")
            stem = Path(str(files(package)), *parts)
            for path in filter(Path.is_file, (stem / "__init__.py", stem.with_suffix(".py"))):
                found[name] = path
                pending += imported_modules(path)
            found |= {f"{name}/{path.name}": path for path in stem.glob("*.yaml")}
    if absent := set(modules) - set(found):
        raise InputError(f"there is no module {listing(sorted(absent))}")
    return found
