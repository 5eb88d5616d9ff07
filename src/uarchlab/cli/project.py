"""Commands that lay out a user's own DVC project, and run its stages."""

from pathlib import Path
from typing import Annotated

import typer

import uarchlab
from uarchlab.cli.options import AsJson, print_json


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The project's folder; it is made if need be.")],
    name: Annotated[
        str, typer.Option("--name", metavar="NAME", help="The model is registered as localizer-NAME.")
    ] = "own",
    as_json: AsJson = False,
) -> None:
    """Lay out a DVC project that trains and registers a model on your own runs.

    Example: uarchlab init my-project
    """
    uarchlab.init(folder, name)
    if as_json:
        print_json({"project": str(folder)})
    else:
        print(f"Put your runs and designs.csv in {folder / 'data/runs'}, then run `dvc repro` in {folder}.")
        print(f"{folder / 'README.md'} says more.")


def stage(name: str, arguments: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    """Run one stage of a project's dvc.yaml. DVC calls this.

    Example: uarchlab stage validate own
    """
    from uarchlab.workflows.stages import run_stage

    run_stage(name, arguments or [])
