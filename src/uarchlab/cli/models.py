"""Commands on the registry, and the MLflow UI."""

from typing import Annotated, Any

import typer

import uarchlab
from uarchlab.cli.options import AsJson, print_json

Name = Annotated[str | None, typer.Argument(metavar="[NAME]", help="Needed if there are several registered models.")]


def list_models(as_json: AsJson = False) -> None:
    """List the registered models' versions.

    Example: uarchlab models list
    """
    from uarchlab.reports.terminal import show_table

    versions = uarchlab.list_models()
    if as_json:
        print_json(versions)
        return
    rows = []
    for version in versions:
        score = "" if version.validation_score is None else f"{version.validation_score:.4f}"
        rows.append([version.name, str(version.version), version.stage, version.method or "", score])
    show_table(["model", "version", "stage", "method", "validation score"], rows)


def promote(
    name: Name = None,
    version: Annotated[
        int | None, typer.Argument(metavar="[VERSION]", help="By default the newest in Staging.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Promote it even if it is worse.")] = False,
    as_json: AsJson = False,
) -> None:
    """Move a version to Production, and archive the one there.

    Exits 1, and changes nothing, if it is worse on the validation architectures.

    Example: uarchlab models promote localizer-gem5 4
    """
    if name and name.isdecimal() and version is None:
        version, name = int(name), None
    _show(uarchlab.promote(name, version, force), as_json)


def rollback(name: Name = None, as_json: AsJson = False) -> None:
    """Undo the last promotion.

    Example: uarchlab models rollback localizer-gem5
    """
    _show(uarchlab.rollback(name), as_json)


def ui(port: Annotated[int, typer.Option(min=1, max=65535, help="The port on 127.0.0.1.")] = 5000) -> None:
    """Serve the MLflow UI for this project's runs, on loopback.

    Example: uarchlab ui --port 5001
    """
    uarchlab.serve_ui(port)


def _show(version: Any, as_json: bool) -> None:
    if as_json:
        print_json(version)
    else:
        print(version)
