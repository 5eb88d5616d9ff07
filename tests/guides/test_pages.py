"""Every link, command and Python name in the manual exists, and the README's output is the real one."""

import pkgutil
import re

import pytest
import typer
from manual import commands_in
from samples import ROOT

from uarchlab.cli.main import app

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def anchors(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_commands_take_the_options_shown():
    root = typer.main.get_command(app)
    shown = [arguments for page in PAGES for arguments in commands_in(page.read_text())]
    assert len(shown) > 30
    for arguments in shown:
        command = root
        while hasattr(command, "commands"):
            command = command.commands[arguments.pop(0)]
        command.make_context(command.name, arguments)


def test_python_names_exist():
    text = "\n".join(page.read_text() for page in PAGES)
    names = re.findall(r"`(uarch(?:lab|sim)\.[\w.]+)", text)
    for module, members in re.findall(r"^from (uarch\S+) import (.*)", text, re.MULTILINE):
        names += [f"{module}.{member}" for member in members.split(", ")]
    assert len(names) > 30
    for name in names:
        assert pkgutil.resolve_name(name) is not None


def test_the_readme_shows_what_its_example_prints(command, monkeypatch):
    shown = re.search(r"```console\n\$ uarchlab (.*?)\n(.*?)```", PAGES[0].read_text(), re.DOTALL)
    monkeypatch.chdir(ROOT)
    assert command(*shown[1].split()).out == shown[2]
