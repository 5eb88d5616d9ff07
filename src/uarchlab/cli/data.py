"""Commands on traces: inspect, import and validate."""

from pathlib import Path
from typing import Annotated

import typer

import uarchlab
from uarchlab.cli.options import AsJson, DatasetFolder, LimitPairs, parse_pairs, print_json

DumpList = Annotated[
    str | None,
    typer.Option(
        metavar="LIST", help="Which of gem5's dumps to read, from 1: 2- leaves out a warm-up. Also 2-5,7 or last."
    ),
]


def inspect(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="From gem5, ChampSim or perf stat, or a table; plain or gzipped.")
    ],
    dumps: DumpList = None,
    as_json: AsJson = False,
) -> None:
    """Show what is read from one raw file.

    Example: uarchlab inspect m5out/stats.txt
    """
    found = uarchlab.inspect(file, dumps)
    if as_json:
        print_json(found)
        return
    print(f"format        {found.format}")
    print(f"windows       {found.windows:,}")
    for name, total in [("instructions", found.instructions), ("cycles", found.cycles)]:
        print(f"{name:<14}{_total(total)}")
    if len(found.runs) > 1:
        print(f"runs          {len(found.runs)}; the totals above are their means")
        for number, run in enumerate(found.runs, start=1):
            print(f"  {number:<12}instructions {_total(run.instructions)}, cycles {_total(run.cycles)}")
    if found.clock_ghz:
        print(f"clock         {found.clock_ghz:.4g} GHz")
    print(f"counters      {len(found.counters):,} (--json lists them)")


def _total(count: int | None) -> str:
    return "not measured" if count is None else f"{count:,}"


def import_runs(
    runs: Annotated[
        Path,
        typer.Argument(metavar="RUNS", help="Holds <design>/<workload>/stats.txt or <design>/<workload>.<ext>."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DATASET", help="The folder to write.")],
    designs: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The labels; by default RUNS/designs.csv, if it is there."),
    ] = None,
    layout: Annotated[
        str | None,
        typer.Option(
            metavar="PATTERN",
            help="A path below RUNS with {design}, {workload}, {repeat} and *, as '{workload}/{design}/stats.txt'.",
        ),
    ] = None,
    dumps: DumpList = None,
    skip_empty: Annotated[bool, typer.Option("--skip-empty", help="Go on without the runs that are empty.")] = False,
    as_json: AsJson = False,
) -> None:
    """Turn raw runs into a dataset.

    Example: uarchlab import runs --designs designs.csv -o my-dataset
    """
    dataset = uarchlab.import_runs(runs, output, designs, layout=layout, dumps=dumps, skip_empty=skip_empty)
    sizes = {
        "designs": dataset.counters["design"].nunique(),
        "workloads": len(dataset.workloads),
        "windows": len(dataset.counters),
        "counters": len(dataset.counter_names),
    }
    if as_json:
        print_json({"dataset": str(output), **sizes})
    else:
        print(f"{output}: " + ", ".join(f"{count:,} {name}" for name, count in sizes.items()))


def validate(
    dataset: DatasetFolder,
    data_docs: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Write Great Expectations' Data Docs here.")
    ] = None,
    limit: LimitPairs = None,
    as_json: AsJson = False,
) -> None:
    """Check a dataset's traces and labels. Exits 1 if any fails.

    Example: uarchlab validate my-dataset --data-docs my-data-docs
    """
    report = uarchlab.validate(dataset, data_docs, parse_pairs(limit))
    if as_json:
        print_json(report)
    else:
        for failure in report.failures:
            print(failure)
        outcome = f"{len(report.failures):,} failed" if report.failures else "passed"
        print(f"{dataset}: {report.expectations} checks on {report.designs:,} designs: {outcome}")
    raise typer.Exit(1 if report.failures else 0)
