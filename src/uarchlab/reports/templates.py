"""Templates of HTML pages, in which users' text stays text, and the files that a report may replace."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from uarchlab.support.errors import InputError


def page_templates(folder: Path) -> Environment:
    return Environment(loader=FileSystemLoader(folder), autoescape=True, undefined=StrictUndefined, trim_blocks=True)


def check_page_name(path: Path) -> None:
    check_report_name(path, (".html", ".htm"), "<!doctype html>")


def check_report_name(path: Path, endings: Sequence[str], start: str) -> None:
    """Refuse to replace a file that is neither named like the report, nor starts as it does."""
    if path.is_file() and path.suffix.lower() not in endings:
        with path.open("rb") as file:
            if file.read(len(start)) != start.encode():
                raise InputError(f"{path}: would be lost; choose a name that ends in {endings[0]}")
