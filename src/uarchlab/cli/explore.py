"""The architect's command."""

from pathlib import Path
from typing import Annotated

import typer

import uarchlab
from uarchlab.cli.options import AsJson, print_json
from uarchlab.support.errors import InputError


def explore(
    programs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PROGRAM]...",
            help="Each a built-in name, a C file, a folder of one program's C files, or a YAML file of programs "
            "with their inputs. Without any, five built-in ones.",
        ),
    ] = None,
    weight: Annotated[
        list[str] | None, typer.Option(metavar="PROGRAM=NUMBER", help="How much a program counts; 1 if not given.")
    ] = None,
    metric: Annotated[str, typer.Option(metavar="M", help="cycles, energy, ed or edd.")] = "edd",
    area_limit: Annotated[float | None, typer.Option(metavar="AREA", help="In mm², or your table's unit.")] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="For report.html, exploration.json and front.csv.")
    ] = Path("exploration"),
    settings: Annotated[int, typer.Option(min=0, help="Random flag settings, beside O1, O2, O3 and Os.")] = 50,
    flag_space: Annotated[str, typer.Option(metavar="NAME_OR_FILE", help="clang, gcc or a YAML file.")] = "clang",
    simulator: Annotated[
        str | None,
        typer.Option(
            metavar="COMMAND",
            help="Your simulator, such as 'sim {binary} {architecture}'. It prints JSON: cycles, and perhaps energy.",
        ),
    ] = None,
    architectures: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your simulator's designs: architecture, parameters and area.")
    ] = None,
    budget: Annotated[int | None, typer.Option(min=1, help="Search, with at most this many simulations.")] = None,
    timeout: Annotated[float | None, typer.Option(min=0, help="Seconds for one run of your simulator.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="Of the settings and the search.")] = 0,
    cache: Annotated[
        Path, typer.Option(metavar="DIR", help="Keeps builds and runs, to resume from and to use again.")
    ] = Path(".explore-cache"),
    as_json: AsJson = False,
) -> None:
    """Find the best design for your programs, with the compiler tuned for each.

    Example: uarchlab codesign explore sort.c codec/ --weight codec=3 --metric edd --area-limit 1.5
    """
    found = uarchlab.explore(
        programs or [],
        output,
        weights=dict(map(_weight, weight or [])),
        metric=metric,
        area_limit=area_limit,
        flag_space=flag_space,
        settings=settings,
        simulator=simulator,
        architectures=architectures,
        budget=budget,
        timeout=timeout,
        seed=seed,
        cache=cache,
    )
    if as_json:
        print_json(found.summary())
        return
    best = found.best
    print(f"Best design: {best.architecture}" + ("" if best.area is None else f", area {best.area:g}"))
    relative = f", {best.value / found.baseline.value:.3g} times the baseline's at O1" if found.baseline else ""
    effort = "exactly" if found.simulations is None else f"by a search of {found.simulations:,} simulations"
    print(f"{metric}: {best.value:.4g}{relative}; chosen from {found.designs:,} designs {effort}\n")
    for choice in best.programs:
        program = found.programs[choice.program]
        dropped = f"; {len(program.dropped)} settings dropped" if program.dropped else ""
        print(f"{choice.program}: {choice.value / program.levels['O1']:.3f} of O1{dropped}\n  {choice.flags}")
    print(f"\nReport: {output / 'report.html'}")


def _weight(pair: str) -> tuple[str, float]:
    name, _, number = pair.rpartition("=")
    try:
        return name or pair, float(number)
    except ValueError as error:
        raise InputError(f"--weight {pair}: is not PROGRAM=NUMBER") from error
