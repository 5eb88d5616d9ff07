"""The command that compares two sets of runs."""

from pathlib import Path
from typing import Annotated

import typer

import uarchlab
from uarchlab.cli.data import DumpList
from uarchlab.cli.options import AsJson, Log, print_json
from uarchlab.cli.verdicts import FailOnBug, NoisePercent, TolerancePercent, exit_on_verdicts
from uarchlab.support.errors import InputError

_STANDARD_OUTPUT = "-"


def compare(
    before: Annotated[
        Path, typer.Argument(metavar="BEFORE", help="A file, one run's folder, or a folder of workloads.")
    ],
    after: Annotated[Path, typer.Argument(metavar="AFTER", help="The same workloads, run after the change.")],
    weights: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="SimPoint's weights file, or a table of workload, weight and any program."),
    ] = None,
    tolerance: TolerancePercent = None,
    noise: NoisePercent = None,
    dumps: DumpList = None,
    model: Annotated[
        str | None,
        typer.Option("--model", metavar="MODEL", help="A general model of your own: a folder, or a models:/ address."),
    ] = None,
    markdown: Annotated[
        str | None, typer.Option(metavar="FILE", help="Also write the answer for a pull request; - prints it instead.")
    ] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the answer as one page.")] = None,
    log: Log = False,
    fail_on_bug: FailOnBug = False,
    as_json: AsJson = False,
) -> None:
    """Say how much slower AFTER is than BEFORE, where the time went, and which unit did it.

    It reads the output of gem5, ChampSim, perf stat and the built-in simulator, and needs no training.

    Example: uarchlab compare old/m5out new/m5out --html answer.html
    """
    prints_markdown = markdown == _STANDARD_OUTPUT
    if prints_markdown and as_json:
        raise InputError("--json and --markdown - both want standard output; give --markdown a file")
    answer = uarchlab.compare(
        before,
        after,
        weights=weights,
        tolerance=tolerance,
        noise=noise,
        dumps=dumps,
        model=model,
        markdown=None if prints_markdown else markdown,
        html=html,
        log=log,
    )
    if as_json:
        print_json(answer)
    else:
        from uarchlab.reports.compare.markdown import as_markdown
        from uarchlab.reports.compare.terminal import as_text

        print((as_markdown if prints_markdown else as_text)(answer), end="")
    if fail_on_bug:
        exit_on_verdicts([answer.verdict], bool(answer.unchecked))
