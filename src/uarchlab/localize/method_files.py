"""Find the methods by name: each is a file in `methods/`."""

from pathlib import Path

from uarchlab.support.errors import InputError, listing

BEST_METHOD = "stalls"


def method_names() -> list[str]:
    return sorted(path.stem.replace("_", "-") for path in Path(__file__).with_name("methods").glob("[!_]*.py"))


def method_module(name: str) -> str:
    if name not in method_names():
        raise InputError(f"there is no method {name!r}; choose from {listing(method_names())}")
    return f"{__package__}.methods.{name.replace('-', '_')}"
