"""gem5's `config.ini` and `config.json` as the same thing: each simulated object's parameters, by its path."""

import configparser
from typing import Any

from uarchlab.traces.configurations.configuration import as_text

Objects = dict[str, dict[str, str]]


def objects_of_ini(text: str) -> Objects:
    parser = configparser.RawConfigParser(delimiters="=", strict=False)
    parser.optionxform = str  # type: ignore[assignment, method-assign]  # parameters keep their letter case
    try:
        parser.read_string(text)
    except configparser.Error as error:
        raise ValueError(" ".join(str(error).split())[:200]) from None
    return {path: dict(parser.items(path)) for path in parser.sections()}


def objects_of_json(node: dict[str, Any], path: str = "root") -> Objects:
    """A parameter whose value is a child object holds the child's path, as in `config.ini`."""
    objects: Objects = {path: {}}
    for name, value in node.items():
        members = value if isinstance(value, list) else [value]
        words = []
        for number, member in enumerate(members):
            if not isinstance(member, dict):
                words.append(as_text(member))
            elif "peer" not in member:
                own = f"{path}.{name}{number if len(members) > 1 else ''}".removeprefix("root.")
                words.append(str(member.get("path", own)))
                objects |= objects_of_json(member, words[-1])
        objects[path][name] = " ".join(words).strip()
    return objects
