"""What a simulator's configuration says."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Configuration:
    """`architecture` has the keys of an architecture file. `parameters` has all of the hardware's, by the
    simulator's own dotted names."""

    architecture: dict[str, float | str]
    parameters: dict[str, str]


def as_text(value: object) -> str:
    """A JSON value as gem5's `config.ini` writes it."""
    if isinstance(value, list):
        return " ".join(map(as_text, value))
    if isinstance(value, bool):
        return str(value).lower()
    return "Null" if value is None else str(value)
