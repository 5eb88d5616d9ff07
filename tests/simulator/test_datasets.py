"""The simulator through uarchlab: the command, and a study as a dataset."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import uarchlab
from uarchlab.support.digests import folder_digest
from uarchlab.support.errors import CheckError, InputError
from uarchlab.traces.simulated.programs import Program, find_sources
from uarchlab.traces.simulated.study import StudySettings, simulate_study
from uarchlab.traces.simulated.workloads import SimPointSettings, trace_program
from uarchlab.traces.storage import read_dataset

SIMPOINTS = SimPointSettings(interval=30_000, warm_up=10_000, clusters=3, keep=2, seed=0)
STUDY = StudySettings(window_cycles=4000, architectures=["synthetic-1", "synthetic-2", "haswell-like"])
ECHO = r"""
#include <stdio.h>
int main(int count, char **words) {
    FILE *given = fopen("input.txt", "r"), *written = fopen("output.txt", "w");
    fputs("kept in memory", written);
    printf("%s %c %c %d %d\n", words[1], getchar(), fgetc(given), fopen("secret.txt", "r") == 0, VALUE);
    return count;
}
"""


@pytest.fixture(scope="module")
def workloads(tmp_path_factory):
    folder = tmp_path_factory.mktemp("traced")
    program = Program(sources=find_sources(["dijkstra"]))
    trace_program("dijkstra", program, program.build(folder / "program"), SIMPOINTS, folder / "workloads")
    return folder / "workloads"


@pytest.fixture(scope="module")
def study(workloads):
    simulate_study("core", STUDY, workloads, workloads.with_name("study"), workers=1)
    return workloads.with_name("study")


def test_a_study_is_a_valid_dataset(study):
    dataset = read_dataset(study)
    assert dataset.designs["split"].value_counts().to_dict() == {"test": 67, "train": 66}
    assert dataset.workloads == ["dijkstra.0", "dijkstra.1"]
    assert set(dataset.counters.groupby(["design", "workload"])["instructions"].sum()) == {30_000}
    # On two short workloads some bugs never strike.
    assert {failure.check for failure in uarchlab.validate(study).failures} == {"same_counts"}


def test_after_a_kill_two_workers_finish_the_rest_and_give_the_same_bytes(workloads, study):
    script = (
        "from pathlib import Path; from uarchlab.traces.simulated.study import *;"
        f"simulate_study('core', {STUDY!r}, Path({str(workloads)!r}), Path('out'), workers=1)"
    )
    process = subprocess.Popen([sys.executable, "-c", script])
    while not (finished := list(Path().glob(".resume-out/*/*.npy"))):
        assert process.poll() is None
        time.sleep(0.002)
    process.send_signal(signal.SIGKILL)
    process.wait()
    assert not Path("out").exists()

    # Spoiling a finished part shows that it is read, and not made again.
    content = finished[0].read_bytes()
    finished[0].write_bytes(b"")
    with pytest.raises(EOFError):
        simulate_study("core", STUDY, workloads, Path("out"), workers=2)
    finished[0].write_bytes(content)
    simulate_study("core", STUDY, workloads, Path("out"), workers=2)
    assert folder_digest(Path("out")) == folder_digest(study)
    assert not Path(".resume-out").exists()


def test_one_design_on_stored_workloads_gives_the_studys_rows(workloads, study):
    uarchlab.simulate(workloads, "haswell-like", "rob.entries_lost.c", "run", window_cycles=4000)
    expected = read_dataset(study).only(["haswell-like_rob.entries_lost.c"])
    assert read_dataset(Path("run")).counters.equals(expected.counters)
    with pytest.raises(InputError, match="holds other designs or workloads"):
        uarchlab.simulate(workloads, "haswell-like", output="run")


def test_a_bug_costs_cycles_and_no_instructions(command):
    (good,) = command("simulate", "fft", "--architecture", "skylake-like", "--json").lines
    (bad,) = command(
        "simulate", "fft", "--architecture", "skylake-like", "--bug", "commit.periodic_stall.a", "--json"
    ).lines
    assert (good["exit_status"], good["instructions"]) == (0, bad["instructions"])
    assert bad["cycles"] > good["cycles"] > good["instructions"] / 4


def test_a_users_program_gets_what_it_is_given_and_nothing_else(command):
    Path("inputs").mkdir()
    for name, text in {"echo.c": ECHO, "inputs/input.txt": "f", "typed": "s", "secret.txt": "x"}.items():
        Path(name).write_text(text)
    options = ["--args", "'a b' c", "--stdin", "typed", "--file", "inputs/input.txt", "--flags", "-DVALUE=7"]
    finished = command("simulate", "echo.c", "--architecture", "synthetic-1", *options, "-o", "run")
    assert finished.out.startswith("a b s f 1 7\n")
    assert finished.out.endswith("exit status 3\n")
    assert not Path("output.txt").exists()
    assert read_dataset(Path("run")).workloads == ["echo"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("dijkstr --architecture skylake-like", "is no file, folder of C files or built-in program"),
        ("fft --architecture skylake", "no such file or preset"),
        ("fft --architecture skylake-like --bug rob", "unknown bug rob"),
        ("fft --architecture skylake-like --bug prefetcher.signature_reset.a", "skylake-like has no prefetcher"),
        ("fft.workload notes.txt --architecture skylake-like", "notes.txt: give stored workloads or a program"),
        ("fft --architecture skylake-like --instruction-limit 1000", "fft.c: ran past the limit"),
        ("notes.txt --architecture skylake-like", "error: notes.txt: "),
    ],
)
def test_bad_input_gives_a_message(command, arguments, message):
    Path("notes.txt").write_text("not a program")
    finished = command("simulate", *arguments.split(), "-o", "run")
    assert (finished.status, Path("run").exists()) == (2, False)
    assert message in finished.err


def test_a_users_folder_comes_before_a_built_in_program_of_its_name():
    Path("sha").mkdir()
    assert find_sources(["sha"])[0].name == "sha.c"
    Path("sha/mine.c").touch()
    assert find_sources(["sha"]) == [Path("sha/mine.c")]


def test_a_program_that_fails_is_not_traced():
    Path("fails.c").write_text("int main(void) { return 4; }")
    program = Program(sources=["fails.c"])
    with pytest.raises(CheckError, match="fails: exits with status 4"):
        trace_program("fails", program, program.build(Path("fails")), SIMPOINTS, Path("workloads"))
