from pathlib import Path

import joblib
import pandas as pd
import pytest

from uarchlab.codesign.studies.ground_truth import GroundTruth
from uarchlab.codesign.tables.reading import read_run_table
from uarchlab.codesign.tuning.flag_jobs import build_binary
from uarchlab.codesign.tuning.flag_search import search_flags
from uarchlab.codesign.tuning.ground_truth import GroundTruthSettings, make_ground_truth
from uarchlab.support.errors import InputError
from uarchlab.traces.simulated.programs import Program
from uarchsim.errors import SimulationError
from uarchsim.flags.space import Setting, load_space

SOURCE = """
#include <stdio.h>
#include "size.h"
int main(void) {
    volatile int sum = 0;
    for (int i = 0; i < SIZE; i++) sum += i;
    while (MODE == 1) sum++;
    if (MODE == 2) *(volatile int *)8 = 0;
    printf("%d\\n", sum + (MODE == 3));
    fputc(MODE == 4, fopen("result", "w"));
    return MODE == 5;
}
"""


@pytest.fixture(autouse=True)
def one_process():
    with joblib.parallel_config(backend="sequential"):
        yield


def search(size=100, **settings):
    Path("sum.c").write_text(SOURCE)
    Path("size.h").write_text(f"#define SIZE {size}\n#ifndef MODE\n#define MODE 0\n#endif\n")
    listed = [Setting(name, tuple(flags.split()), {}) for name, flags in ({"O1": "-O1"} | settings).items()]
    return search_flags({"sum": Program(sources=["sum.c"])}, load_space("clang"), listed, Path("work"))["sum"]


def test_duplicates_run_once_and_bad_settings_are_dropped_and_counted():
    modes = {f"mode{mode}": f"-O1 -DMODE={mode}" for mode in range(1, 6)}
    tuning = search(same="-O1 -DUNUSED", other="-O0", unknown="-mllvm -no-such-pass", **modes)
    assert list(tuning.binaries) == ["O1", "other"]
    assert tuning.counts() == {"kept": 2, "duplicate": 1, "compile-failed": 1, "run-failed": 2, "wrong-output": 3}
    outcomes = {outcome.setting.name: outcome for outcome in tuning.outcomes}
    assert outcomes["same"].binary == "O1"
    assert "no-such-pass" in outcomes["unknown"].cause
    assert "limit" in outcomes["mode1"].cause
    assert len(list(Path("work").glob("run-*"))) == 7


def test_a_search_resumes_and_never_uses_the_runs_of_other_sources():
    first = search(other="-O0").binaries["other"]
    done = {path: path.stat().st_mtime_ns for path in [first.executable, *Path("work").glob("run-*")]}
    resumed = search(other="-O0", more="-O1 -fno-builtin -fno-omit-frame-pointer").binaries
    assert {path: path.stat().st_mtime_ns for path in done} == done
    assert resumed["other"].profile.to_record() == first.profile.to_record()
    assert "more" in resumed
    assert search(size=900, other="-O0").binaries["other"].profile.kinds.sum() > first.profile.kinds.sum() + 800


def test_a_killed_compiler_is_not_kept_as_the_settings_failure():
    Path("cc").write_text("#!/bin/sh\nkill -9 $$\n")
    Path("cc").chmod(0o755)
    Path("a.c").touch()
    space = load_space("gcc").model_copy(update={"command": str(Path("cc").absolute())})
    with pytest.raises(SimulationError, match="Killed"):
        build_binary(space, [Path("a.c")], ["-O1"], None, Path("build"))
    assert not Path("build").exists()


def test_a_baseline_that_fails_ends_the_search():
    with pytest.raises(InputError, match="sum: at O1, exits with status 1"):
        search(O1="-O1 -DMODE=5")


def test_the_ground_truth_is_a_co_design_table_and_gives_it_back():
    make_ground_truth(GroundTruthSettings(programs=["spelling"], settings=1, architectures=7), Path("study"))
    truth, table = GroundTruth.read(Path("study")), read_run_table(Path("study"))
    assert truth.settings["setting"].tolist() == ["O1", "O2", "O3", "Os", "s001"]
    assert len(table.runs) == 7 * len(truth.profiles["spelling"])
    runs = pd.read_parquet("study/runs.parquet").query("setting == 's001'")
    assert runs["architecture"].tolist() == table.parameters.index.tolist()
    assert runs["cycles"].tolist() == truth.profiles["spelling"]["s001"].cycles(truth.designs).tolist()
    assert [path.name for path in Path().iterdir()] == ["study"]
