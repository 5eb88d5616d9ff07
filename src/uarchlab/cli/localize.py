"""Commands that use a localizer: evaluate and locate."""

from pathlib import Path
from typing import Annotated

import typer

import uarchlab
from uarchlab.cli.data import DumpList
from uarchlab.cli.options import AsJson, DatasetFolder, Log, ModelAddress, print_json
from uarchlab.cli.verdicts import FailOnBug, NoisePercent, TolerancePercent, exit_on_verdicts


def evaluate(
    model: ModelAddress,
    dataset: DatasetFolder,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FOLDER", help="Write all tables and plots here.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show a model's top-k accuracy on a dataset's test designs.

    Example: uarchlab evaluate my-model my-dataset -o my-report
    """
    from uarchlab.reports.evaluation_files import evaluation_json
    from uarchlab.reports.terminal import show_evaluation

    evaluation = uarchlab.evaluate(model, dataset, output)
    if as_json:
        print_json(evaluation_json(evaluation))
    else:
        show_evaluation(evaluation)


def locate(
    model: ModelAddress,
    run: Annotated[Path, typer.Argument(metavar="RUN", help="One design's folder of raw runs, or a dataset.")],
    reference: Annotated[
        Path | None, typer.Option(metavar="RUN", help="A known-good run of the same workloads, to compare with.")
    ] = None,
    architecture: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The intended parameters: YAML, or a simulator's configuration."),
    ] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the answer as one page.")] = None,
    tolerance: TolerancePercent = None,
    noise: NoisePercent = None,
    dumps: DumpList = None,
    fail_on_bug: FailOnBug = False,
    log: Log = False,
    as_json: AsJson = False,
) -> None:
    """Say whether a design has a performance bug, and rank the units that may hold it.

    Example: uarchlab locate my-model runs/tonight --reference runs/last-night --html answer.html
    """
    answers = uarchlab.load_model(model).locate(
        run, reference, architecture, html, tolerance=tolerance, noise=noise, dumps=dumps, log=log
    )
    for answer in answers:
        if as_json:
            print_json(answer)
        else:
            from uarchlab.reports.answer_text import show_answer

            show_answer(answer)
    if fail_on_bug:
        exit_on_verdicts([answer.verdict for answer in answers], any(answer.unchecked for answer in answers))
