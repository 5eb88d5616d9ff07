import re
import shlex

import pytest
from run_folders import stats, write

import uarchlab
from uarchlab.support.errors import InputError

DESIGNS = {"big_core": 1, "little": 2}
WORKLOADS = {"605.mcf_s": 1, "fft": 2, "sort-64k": 3}
PATTERNS = [
    "{design}/{workload}/stats.txt",
    "{workload}/{design}/stats.txt",
    "{workload}/{design}.txt.gz",
    "stats_{workload}_{design}.txt",
    "results/stats_{workload}_{design}.txt",
    "{design}-{workload}/m5out/stats.txt",
    "{design}/suite/{workload}.txt",
    "{design}/{workload}-{design}.txt",
    "sweep/{design}/{workload}/out.txt",
]
# What tells the programs apart: their lengths, or their mix where they were stopped at a count or at a time.
SWEEPS = {
    "whole": lambda design, workload: stats(1000 * workload, 3000 * design),
    "counted": lambda design, workload: stats(1000, 3000 * design, 100 * workload),
    "timed": lambda design, workload: stats(2000 // design, 3000, 200 * workload // design),
    "alike": lambda design, workload: stats(1000, 3000 * design + workload),
}


def sweep(pattern, kind="whole"):
    return write(
        {
            pattern.format(design=design, workload=workload): SWEEPS[kind](slowness, size)
            for design, slowness in DESIGNS.items()
            for workload, size in WORKLOADS.items()
        }
    )


def names(**options):
    dataset = uarchlab.import_runs("runs", "imported", **options)
    assert len(dataset.counters) == 6
    return dataset.designs["design"].tolist(), dataset.workloads


RIGHT = (list(DESIGNS), list(WORKLOADS))


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_layout_names_the_runs(pattern):
    sweep(pattern, "alike")
    assert names(layout=pattern) == RIGHT


@pytest.mark.parametrize("kind", ["whole", "counted"])
@pytest.mark.parametrize("pattern", PATTERNS)
def test_the_programs_that_ran_show_the_layout(pattern, kind):
    sweep(pattern, kind)
    assert names() == RIGHT


@pytest.mark.parametrize("pattern", PATTERNS[1::2])
def test_the_designs_table_shows_the_layout(pattern):
    sweep(pattern, "alike")
    write({"designs.csv": "design\nbig_core\nlittle\n"})
    assert names() == RIGHT


@pytest.mark.parametrize(
    ("pattern", "kind"), [(PATTERNS[1], "timed"), *((PATTERNS[index], "alike") for index in (1, 3, 4, 5, 7))]
)
def test_a_doubtful_folder_is_refused_with_a_layout_that_works(pattern, kind):
    sweep(pattern, kind)
    with pytest.raises(InputError) as error:
        names()
    assert names(layout=shlex.split(re.search(r"--layout (\S+)", str(error.value))[1])[0]) == RIGHT


def test_designs_with_no_workload_folders_and_workloads_with_no_design_folder():
    write({"narrow/stats.txt": stats(cycles=3000), "wide/stats.txt": stats()})
    assert uarchlab.import_runs("runs", "imported").designs["design"].tolist() == ["narrow", "wide"]
    write({"fft/stats.txt": stats(loads=100), "sort/stats.txt": stats(loads=300)}, "mine")
    with pytest.raises(InputError, match=r"one design.*\n  --layout '{workload}/stats.txt'"):
        uarchlab.import_runs("mine", "imported")


def test_the_name_of_champsims_binary_is_no_part_of_the_workload():
    sweep("{design}/{workload}.champsimtrace.xz-bimodal-{design}-1core.txt", "alike")
    assert names()[1] == [f"{workload}.champsimtrace.xz" for workload in WORKLOADS]
    assert names(layout="{design}/{workload}.champsimtrace.*") == RIGHT


def test_a_layout_marks_repeats_and_joins_folders(caplog):
    write({f"core/{bug}/fft/{seed}.txt": stats(cycles=seed) for bug in "ab" for seed in (1000, 3000)})
    write({"core/a/old.txt": stats()})
    dataset = uarchlab.import_runs("runs", "imported", layout="{design}/{design}/{workload}/{repeat}.txt")
    assert dataset.counters[["design", "cycles"]].to_numpy().tolist() == [["core_a", 2000], ["core_b", 2000]]
    assert "do not match the layout, and passed over: core/a/old.txt" in caplog.text


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        ("{design}/{benchmark}.txt", "{benchmark} is none of"),
        ("*/*.txt", "has neither"),
        ("{design}/{workload}.csv", "no file in it matches"),
        ("{design}/*.txt", "holds two runs"),
    ],
)
def test_a_bad_layout_is_named_with_its_cause(layout, cause):
    sweep("{design}/{workload}.txt")
    with pytest.raises(InputError, match=cause):
        names(layout=layout)


def test_empty_runs_are_left_out_only_when_asked(command, caplog):
    sweep(PATTERNS[0])
    write({"little/fft/stats.txt": ""})
    with pytest.raises(InputError, match="--skip-empty"):
        names()
    assert command("import", "runs", "-o", "imported", "--skip-empty", "--json").lines[0]["windows"] == 5
    assert "little/fft/stats.txt: is empty" in caplog.text
