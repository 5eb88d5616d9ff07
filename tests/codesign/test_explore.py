import json
import shlex
import shutil
import sys
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import joblib
import numpy as np
import plain_embedded_core as plain
import psutil
import pytest
from logged import artifacts, logged_runs

import uarchlab
from uarchlab.codesign.exploration.candidates import read_candidates
from uarchsim.inorder import costs, space
from uarchsim.toolchain.clang import compile_program
from uarchsim.tracing.emulator import Invocation, trace_whole

SWEEP = """
volatile char table[%d];
int main(void) {
    for (int pass = 0; pass < 12; pass++)
        for (int i = 0; i < sizeof table; i += 32) table[i] += pass;
    return 0;
}
"""
# Best at 16 KiB and 2 ways, with any binary but O1's. It fails once, when told to.
SIMULATOR = """
import os, sys
binary, setting, kib, ways, name = sys.argv[1:]
assert os.path.isfile(binary)
with open("calls", "a+") as log:
    log.seek(0)
    if os.path.exists("fail") and len(log.readlines()) == 9:
        sys.exit("out of licences")
    print(setting, name, file=log)
cycles = (1000 + 20 * abs(int(kib) - 16) + 50 * abs(int(ways) - 2)) * (10 if setting == "O1" else 9)
print('starting\\n{"cycles": %d}\\ndone' % cycles)
"""
COMMAND = (
    f"{shlex.quote(sys.executable)} -S sim.py {{binary}} {{setting}} {{cache_kib}} {{cache_ways}} {{architecture}}"
)
OWN = ["--simulator", COMMAND, "--architectures", "designs.csv", "--metric", "cycles"]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explore")
    (folder / "small.c").write_text(SWEEP % 1000)
    (folder / "large.c").write_text(SWEEP % 24000)
    return folder


@pytest.fixture
def explore(command, home):
    Path("sim.py").write_text(SIMULATOR)
    rows = [
        f"<i>{kib}k; $(touch x) {ways}w,{kib},{ways},{kib + ways}" for kib in (2, 4, 8, 16, 32) for ways in (1, 2, 4)
    ]
    Path("designs.csv").write_text("\n".join(["Architecture,cache_kib,cache_ways,area", *rows]))

    def run(*arguments, cache=home / "cache"):
        with joblib.parallel_config(backend="sequential"):
            return command("codesign", "explore", "--settings", 2, "--cache", cache, "--json", *arguments)

    return run


def test_the_best_design_and_its_flags_hold_up_in_a_plain_simulation(explore, home):
    (found,) = explore(home / "large.c", "--metric", "cycles", "--area-limit", 1.5).lines
    best, (choice,) = found["best"], found["best"]["programs"]
    assert best["area"] <= 1.5 < costs.area(space.BASELINE)
    assert best["parameters"]["dcache_kib"] >= 32
    trace, _ = trace_whole(Invocation(compile_program([home / "large.c"], Path("again"), choice["flags"].split())))
    assert plain.simulate(trace, space.design_number(best["architecture"])).cycles == choice["cycles"]
    assert choice["value"] <= min(found["programs"]["large"]["levels"].values())
    assert all(a["area"] < b["area"] and a["value"] > b["value"] for a, b in pairwise(found["front"]))
    assert json.loads(Path("exploration/exploration.json").read_text()) == found
    page = Path("exploration/report.html").read_text()
    assert page.count("src=") == page.count('src="data:') == 1
    assert best["architecture"] in page


def test_in_a_project_an_exploration_is_logged(explore, home, empty_store):
    shutil.copytree(empty_store, ".", dirs_exist_ok=True)
    (found,) = explore(home / "large.c", *OWN).lines
    (run,) = logged_runs("explorations")
    assert run.data.metrics["1_best_cycles"] == found["best"]["value"]
    assert "report.html" in artifacts(run)


def test_weights_and_the_area_limit_move_the_choice(home):
    def best(**options):
        with joblib.parallel_config(backend="sequential"):
            found = uarchlab.explore(sorted(home.glob("*.c")), settings=2, cache=home / "cache", **options)
        fits = found.landscape.area <= options.get("area_limit", np.inf)
        assert found.best.value == pytest.approx(found.landscape.values[fits].min(), rel=1e-9, abs=0)
        return found.best.parameters["dcache_kib"]

    assert best(weights={"small": 1000}) < 32 <= best()
    assert best(area_limit=1.2) < 32


def test_a_search_of_the_built_in_space_keeps_to_its_budget(explore, home):
    (exact,), (searched,) = explore(home / "large.c").lines, explore(home / "large.c", "--budget", 90).lines
    assert exact["simulations"] is None
    assert searched["simulations"] <= 90
    assert exact["best"]["value"] <= searched["best"]["value"] < exact["baseline"]["value"]
    assert searched["front"][-1] == searched["best"]


def test_a_users_simulator_is_driven_resumed_and_reported(explore, home):
    arguments = [home / "large.c", *OWN, "--area-limit", 20, "--budget", 50]
    Path("fail").touch()
    stopped = explore(*arguments, cache="cache")
    assert (stopped.status, "out of licences" in stopped.err, Path("exploration").exists()) == (2, True, False)
    Path("fail").unlink()
    (found,) = explore(*arguments, cache="cache").lines
    assert (found["best"]["parameters"], found["best"]["programs"][0]["cycles"]) == (
        {"cache_kib": 16, "cache_ways": 2},
        9000,
    )
    calls = Path("calls").read_text().splitlines()
    assert len(calls) == len(set(calls)) == found["simulations"] <= 50
    assert not [call for call in calls if "32k" in call]
    assert not Path("x").exists()
    assert "<i>" not in Path("exploration/report.html").read_text()


def test_results_are_not_reused_once_a_file_behind_the_command_changes(explore, home):
    Path("tools").mkdir()
    Path("tools/wrapper").write_text('#!/bin/sh\necho run >> calls\nexec sh "$(dirname "$0")/core.sh"\n')
    Path("tools/wrapper").chmod(0o755)
    Path("tools/core.sh").write_text('echo "{\\"cycles\\": $(cat latency.cfg)}"')
    Path("two.csv").write_text("architecture,ways\na,1\nb,2\n")

    def cycles_and_calls():
        own = ["--simulator", "tools/wrapper {binary} {ways}", "--architectures", "two.csv", "--metric", "cycles"]
        (found,) = explore(home / "small.c", *own).lines
        return found["best"]["programs"][0]["cycles"], len(Path("calls").read_text().split())

    Path("latency.cfg").write_text("70")
    cycles, calls = cycles_and_calls()
    assert cycles_and_calls() == (cycles, calls) == (70, calls)
    Path("latency.cfg").write_text("800")
    assert cycles_and_calls() == (800, 2 * calls)


def test_a_timeout_ends_the_simulator_behind_a_wrapper(explore, home):
    command = "sh -c 'sleep 60 & echo $! > pid; wait' {binary} {architecture}"
    assert explore(home / "small.c", *OWN, "--simulator", command, "--timeout", "1").status == 2
    with suppress(psutil.NoSuchProcess):
        simulator = psutil.Process(int(Path("pid").read_text()))
        with suppress(psutil.TimeoutExpired):
            simulator.wait(2)
        assert simulator.status() == psutil.STATUS_ZOMBIE


def test_a_file_of_programs_gives_inputs_and_weights(explore):
    Path("suite").mkdir()
    Path("suite/in.txt").write_text("A")
    Path("suite/read.c").write_text(
        '#include <stdio.h>\nint main(int n, char **a) { return fgetc(fopen(a[1], "r")) + getchar() != SUM + *a[2]; }'
    )
    Path("suite/all.yaml").write_text(
        "reader: {sources: [read.c], flags: [-DSUM=82], weight: 3,\n"
        "  arguments: [in.txt, 010], files: [in.txt], stdin: in.txt}"
    )
    (found,) = explore("suite/all.yaml", "--settings", 0).lines
    assert found["programs"]["reader"]["weight"] == 3
    assert found["best"]["programs"][0]["flags"].endswith("-DSUM=82")


def test_the_simulator_gets_plain_numbers_as_numbers_and_the_rest_as_written():
    Path("designs.csv").write_text("architecture;ghz;sets;mask;l2;Area\na;2,5;1 024;0100;32kB;1,2\nb;3;4;0011;none;2\n")
    candidates = read_candidates(Path("designs.csv"))
    assert list(map(str, candidates.values(0).values())) == ["2.5", "1024", "0100", "32kB"]
    assert candidates.area.tolist() == [1.2, 2]
    Path("designs.csv").write_text('architecture,mesh\na,"1,2"\nb,"2,4"\n')
    assert read_candidates(Path("designs.csv")).values(0) == {"mesh": "1,2"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent.c"], "absent.c: is no file"),
        (["sim.py"], "needs C sources"),
        (["--weight", "other=2"], "weight for other"),
        (["--weight", "small=-1"], "positive"),
        (["--weight", "small"], "PROGRAM=NUMBER"),
        (["--metric", "speed"], "no metric speed"),
        (["--area-limit", "0.5"], "the smallest has 1.0799"),
        (["--flag-space", "icc"], "icc: is no file"),
        (["--budget", "5"], "too small"),
        (["--architectures", "designs.csv"], "own simulator"),
        (["--simulator", "sim {binary} {l2_kib}"], "no placeholder l2_kib"),
        ([*OWN, "--simulator", "echo {binary} {cache_kib} {cache ways}"], "no placeholder cache ways"),
        (["--simulator", "sim {binary}"], "needs {binary} or {flags}, and"),
        (["--simulator", "./absent {binary} {architecture}"], "./absent: is not a command"),
        ([*OWN, "--simulator", "echo {binary} {architecture}"], "printed no line of JSON"),
        ([*OWN, "--simulator", """echo '{{"cycles": 0, "of": "{setting} {cache_kib}"}}'"""], "greater than 0"),
        ([*OWN, "--simulator", "sh -c 'exec sleep 9' {binary} {architecture}", "--timeout", "0.1"], "within 0.1 s"),
        ([*OWN, "--metric", "edd"], "needs the energy"),
        (["-o", "."], "would be lost"),
    ],
)
def test_bad_input_gets_one_message(explore, home, arguments, cause):
    ended = explore(home / "small.c", *arguments)
    assert (ended.status, ended.out) == (2, "")
    assert cause in ended.err
