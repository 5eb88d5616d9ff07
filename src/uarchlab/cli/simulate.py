"""The command that runs the built-in simulator."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

import uarchlab
from uarchlab.cli.options import AsJson, print_json
from uarchlab.support.errors import InputError
from uarchlab.support.progress import counting


def simulate(
    program: Annotated[
        list[str],
        typer.Argument(
            metavar="PROGRAM...", help="A built-in name, C sources, a static RISC-V ELF, or a folder of workloads."
        ),
    ],
    architecture: Annotated[str, typer.Option(metavar="NAME_OR_FILE", help="A preset, or a YAML file.")],
    bug: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A bug to inject; may be repeated.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="DIR", help="Write the counters here, as a dataset.")
    ] = None,
    args: Annotated[str, typer.Option(metavar="WORDS", help="The program's arguments, quoted as in a shell.")] = "",
    stdin: Annotated[Path | None, typer.Option(metavar="FILE", help="The program's standard input.")] = None,
    file: Annotated[
        list[str] | None, typer.Option(metavar="[NAME=]PATH", help="A file that the program may read; may be repeated.")
    ] = None,
    flags: Annotated[str, typer.Option(metavar="WORDS", help="Flags for clang, after -O2.")] = "",
    window_cycles: Annotated[int, typer.Option(min=100, help="The cycles between samples.")] = 20_000,
    instruction_limit: Annotated[
        int | None, typer.Option(help="Stop with an error after this many; by default 2 billion.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run a program on the built-in out-of-order core.

    The program reads only the files that it is given, and what it writes is thrown away.

    For a run that the pipeline's models can locate a bug in, give data/simulated/workloads as the program.

    Example: uarchlab simulate dijkstra --architecture skylake-like --bug rob.entries_lost.a
    """
    try:
        options = {"arguments": shlex.split(args), "flags": shlex.split(flags), "stdin": stdin, "files": file or []}
    except ValueError as error:
        raise InputError(f"--args or --flags: {error}") from error
    limit = {} if instruction_limit is None else {"instruction_limit": instruction_limit}
    with counting("Loading the simulator"):
        run_program = uarchlab.simulate
    run = run_program(program, architecture, bug or [], output, window_cycles=window_cycles, **options, **limit)
    (sys.stderr if as_json else sys.stdout).buffer.write(run.standard_output)
    sys.stderr.buffer.write(run.standard_error)
    if as_json:
        print_json({"instructions": run.instructions, "cycles": run.cycles, "exit_status": run.exit_status})
        return
    if run.standard_output[-1:] not in b"\n":
        print()
    status = "" if run.exit_status is None else f", exit status {run.exit_status}"
    ipc = run.instructions / max(run.cycles, 1)
    print(f"{run.instructions:,} instructions, {run.cycles:,} cycles, IPC {ipc:.3f}{status}")
