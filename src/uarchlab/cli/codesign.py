"""Commands on a co-design table from any simulator."""

from pathlib import Path
from typing import Annotated

import typer

import uarchlab
from uarchlab.cli.options import AsJson, ModelOutput, print_json
from uarchlab.support.errors import InputError

TablePath = Annotated[
    Path, typer.Argument(metavar="TABLE", help="A folder with runs and architectures tables, or the runs file alone.")
]
Metric = Annotated[str, typer.Option(metavar="M", parser=str.lower, help="cycles, energy, ed or edd.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="For the method's random choices.")]


def plan(
    table: TablePath,
    budget: Annotated[int, typer.Option(metavar="N", help="How many architectures to tune, for each program.")],
    method: Annotated[
        str | None, typer.Option(metavar="NAME", help="variance (the default), kmeans (the paper's) or random.")
    ] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Choose the architectures to tune the compiler on, from their O1 runs.

    Example: uarchlab codesign plan my-table --budget 20
    """
    planned = uarchlab.plan_tuning(table, budget, method, seed)
    if as_json:
        print_json(planned)
        return
    for program, architectures in planned.items():
        print(f"{program}: {', '.join(architectures)}")


def predict(
    table: TablePath,
    metric: Metric,
    method: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="gp (the default), svm (the paper's), ann, constant; or completion, which also learns from the "
            "single runs that `next` asked for.",
        ),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option("--model", metavar="MODEL", help="Ask a stored predictor: a folder or models:/NAME/Production."),
    ] = None,
    include_tuned: Annotated[
        bool, typer.Option("--all", help="List the tuned architectures too, as measured.")
    ] = False,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Predict what a tuned compiler would reach on the architectures that have no tuned rows.

    Example: uarchlab codesign predict my-table --metric cycles
    """
    from uarchlab.reports.terminal import show_table

    if model and method:
        raise InputError("--model has its method already; give --model or --method")
    if model:
        rows = uarchlab.load_predictor(model).predict(table, metric, include_tuned)
    else:
        rows = uarchlab.predict_tuned(table, metric, method, seed, include_tuned)
    if not rows:
        typer.echo(f"{table}: every architecture is tuned, so there is nothing to predict; --all lists them", err=True)
    elif as_json:
        print_json(*rows)
    else:
        rows.sort(key=lambda row: (row.program, row.predicted))
        cells = [[row.program, row.architecture, *map(_number, (row.predicted, row.low, row.high))] for row in rows]
        show_table(["program", "architecture", f"tuned {metric}", "90% from", "to"], cells)


def next_runs(
    table: TablePath,
    metric: Metric,
    runs: Annotated[int, typer.Option(metavar="N", min=1, help="At most this many, for each program.")] = 20,
    as_json: AsJson = False,
) -> None:
    """List the single runs most worth making next, for `predict --method completion`.

    Example: uarchlab codesign next my-table --metric cycles --runs 50
    """
    from uarchlab.reports.terminal import show_table

    rows = uarchlab.next_runs(table, metric, runs)
    if as_json:
        print_json(*rows)
    else:
        show_table(["program", "architecture", "setting"], [[r.program, r.architecture, r.setting] for r in rows])


def train(
    table: TablePath,
    output: ModelOutput,
    method: Annotated[str | None, typer.Option(metavar="NAME", help="gp (the default), svm, ann or constant.")] = None,
    register: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Validate on a fifth of the tuned architectures; register predictor-NAME."),
    ] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Fit a predictor for every program and metric, and store it.

    Example: uarchlab codesign train my-table -o my-predictor --register my-core
    """
    trained = uarchlab.train_predictor(table, output, method, seed, register)
    model = trained.model
    if as_json:
        print_json(
            {"model": str(output), "method": model.method, "programs": [*model.fitted], "version": trained.version}
        )
        return
    print(f"{output}: {model.method}, for {', '.join(model.fitted)}")
    if trained.version:
        print(trained.version)


def validate(
    table: TablePath,
    data_docs: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Write Data Docs here.")] = None,
    as_json: AsJson = False,
) -> None:
    """Check a table's runs with Great Expectations. Exits 1 if any fails.

    Example: uarchlab codesign validate my-table
    """
    failures = uarchlab.validate_runs(table, data_docs)
    if as_json:
        print_json({"failures": failures})
    else:
        print(*failures, f"{table}: {f'{len(failures):,} failed' if failures else 'passed'}", sep="\n")
    raise typer.Exit(1 if failures else 0)


def _number(value: float) -> str:
    return f"{value:,.0f}" if 1e4 <= value < 1e12 else f"{value:.5g}"
