"""Arguments that several commands share, and their JSON output."""

import json
from dataclasses import asdict
from functools import reduce
from pathlib import Path
from typing import Annotated, Any

import typer

from uarchlab.support.errors import InputError

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else, on standard output.")]
Log = Annotated[bool, typer.Option("--log", help="Record the answer as an MLflow run.")]
DatasetFolder = Annotated[Path, typer.Argument(metavar="DATASET", help="A folder with counters and designs tables.")]
ModelAddress = Annotated[
    str,
    typer.Argument(metavar="MODEL", help="A model folder, or an address such as models:/NAME/Production."),
]
ModelOutput = Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The folder to write.")]
LimitPairs = Annotated[
    list[str] | None,
    typer.Option("--limit", metavar="KEY=VALUE", help="Change lowest_ipc, highest_ipc or rising_share."),
]


def parse_pairs(pairs: list[str] | None) -> dict[str, Any]:
    """`a.b=[1,2]` becomes `{"a": {"b": [1, 2]}}`."""
    values: dict[str, Any] = {}
    for pair in pairs or []:
        try:
            key, text = pair.split("=", 1)
            *sections, name = key.split(".")
            reduce(lambda table, section: table.setdefault(section, {}), sections, values)[name] = json.loads(text)
        except (ValueError, TypeError, AttributeError) as error:
            raise InputError(f"{pair!r} is not KEY=VALUE, with a number such as 0.5 or a list such as [8,8]") from error
    return values


def print_json(*documents: Any) -> None:
    """A line for each."""
    for document in documents:
        print(json.dumps(document, default=asdict, allow_nan=False))
