"""The command that accounts for one run's cycles."""

from pathlib import Path
from typing import Annotated

import typer

import uarchlab
from uarchlab.cli.data import DumpList
from uarchlab.cli.options import AsJson, print_json


def breakdown(
    run: Annotated[
        Path,
        typer.Argument(metavar="RUN", help="A file, one run's folder, a folder of workloads, or a one-design dataset."),
    ],
    dumps: DumpList = None,
    width: Annotated[
        int | None, typer.Option(metavar="N", help="The pipeline's slots in a cycle, if the run does not tell them.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show where one run's cycles went, by the top-down method.

    Example: uarchlab breakdown m5out
    """
    found = uarchlab.breakdown(run, dumps, width)
    if as_json:
        print_json(found)
        return
    from uarchlab.reports.breakdown import show_breakdown

    show_breakdown(found)
