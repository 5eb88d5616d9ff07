"""Exit 1 is a finding, whatever goes wrong and wherever the output goes."""

import os
import subprocess
import sys

import pytest

_COMMAND = """
import sys, typer
from uarchlab.__main__ import main
from uarchlab.cli.main import app
from uarchlab.support.errors import CheckError, InputError

@app.command()
def attempt():
    {body}

sys.argv[1:] = ["attempt"]
main()
"""
_TABLE = "import rich.table; t = rich.table.Table('\\u65e5'); t.add_row('caf\\xe9'); rich.print(t); print('\\udcff')"


def _run(body, stdout=subprocess.PIPE, **environment):
    command = [sys.executable, "-c", _COMMAND.format(body=body)]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, env=os.environ | environment)


@pytest.mark.parametrize(
    ("error", "status"),
    [
        ("CheckError('slower')", 1),
        ("InputError('empty')", 2),
        ("KeyError('x')", 4),
        ("EOFError", 4),
        ("BrokenPipeError(32, 'a worker')", 4),
        ("MemoryError", 4),
        ("SystemExit('a message')", 4),
        ("KeyboardInterrupt", 130),
    ],
)
def test_only_a_crash_has_a_traceback_and_it_exits_4(error, status):
    ended = _run(f"raise {error}")
    assert ended.returncode == status
    assert (b"Traceback" in ended.stderr) == (status == 4)


def test_a_library_that_fails_to_load_is_a_crash(tmp_path):
    (tmp_path / "typer.py").write_text("import a_missing_module")
    ended = subprocess.run([sys.executable, "-m", "uarchlab", "--help"], cwd=tmp_path, capture_output=True)
    assert ended.returncode == 4
    assert b"a_missing_module" in ended.stderr


def test_a_reader_that_leaves_does_not_change_the_status():
    reader, writer = os.pipe()
    os.close(reader)
    ended = _run(f"{_TABLE}; raise typer.Exit(3)", stdout=writer)
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (3, b"")


def test_characters_that_the_terminal_lacks_are_escaped():
    ended = _run(_TABLE, PYTHONIOENCODING="latin-1")
    assert ended.returncode == 0
    assert b"caf\xe9" in ended.stdout
    assert b"\\u65e5" in ended.stdout
