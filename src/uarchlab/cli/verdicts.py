"""The options and exit statuses of the commands that give a verdict."""

from collections.abc import Collection
from typing import Annotated

import typer

from uarchlab.support.exits import FINDING, NOT_CHECKED

FailOnBug = Annotated[
    bool, typer.Option("--fail-on-bug", help="Exit 1 on a bug, and 3 if there is none but something was not checked.")
]
TolerancePercent = Annotated[
    float | None,
    typer.Option(
        metavar="PERCENT", help="The slowdown that is no regression. By default 1 for a workload, 0.05 for the suite."
    ),
]
NoisePercent = Annotated[
    float | None,
    typer.Option(metavar="PERCENT", help="The standard deviation of one run, where the runs were not repeated."),
]


def exit_on_verdicts(verdicts: Collection[str], any_unchecked: bool) -> None:
    if "bug" in verdicts:
        raise typer.Exit(FINDING)
    if any_unchecked or "unfamiliar" in verdicts:
        raise typer.Exit(NOT_CHECKED)
