"""`compare`, through the command and from Python."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from logged import logged_runs
from pages import Page
from run_folders import table, write
from samples import ROOT, dump_text
from tool_output import champsim_text

import uarchlab
from uarchlab.localize.comparison.differences import parameter_differences

EXAMPLE = [ROOT / "examples/stale-history" / side for side in ("before", "after")]
LOADS, MISSES = "commitStats0.numLoadInsts", "dcache.demandMisses::total"
MISS_TICKS = "dcache.demandMissLatency::total"


def gem5(cycles=2000, instructions=1000, period=500, loads=0.3, misses=0):
    counts = {"numCycles": cycles, "commitStats0.numInsts": instructions, LOADS: round(loads * instructions)}
    counts |= {"dcache.demandAccesses::total": 400} | (
        {MISSES: misses, MISS_TICKS: 10 * misses * period} if misses else {}
    )
    clock = {"simTicks": cycles * period, "simFreq": 10**12, "system.cpu_clk_domain.clock": period}
    return dump_text(clock | {f"system.cpu.{name}": count for name, count in counts.items()})


def compare(before, after, **options):
    return uarchlab.compare(write(before, "before"), write(after, "after"), **options)


def causes(answer):
    return {part.cause: part.slowdown for part in answer.causes}


def test_it_names_the_real_bug_of_the_example(command):
    finished = command("compare", *EXAMPLE, "--json", "--fail-on-bug")
    [answer] = finished.lines
    first, worst = answer["ranking"][0], answer["workloads"][0]
    assert (finished.status, answer["verdict"]) == (1, "bug")
    assert (first["unit"], first["part"]) == ("branch", "direction-predictor")
    assert first["evidence"][0]["workloads"][0]["workload"] == worst["workload"] == "dijkstra"
    assert (worst["before"]["ipc"], worst["after"]["ipc"]) == pytest.approx((1.243, 0.698), abs=1e-3)
    assert answer["causes"][0]["cause"] == "mispredicted branches"
    assert sum(part["slowdown"] for part in answer["causes"]) == pytest.approx(answer["suite"]["slowdown"])
    assert sum(worst["causes"].values()) == pytest.approx(worst["slowdown"])


def test_the_text_and_the_page_show_the_verdict_the_suspect_and_its_counts(command):
    lines = command("compare", *EXAMPLE, "--html", "page.html").out.splitlines()
    assert lines[0].startswith("bug: ")
    assert "branch (direction-predictor)" in lines[1]
    assert len(lines) < 40
    assert ["dijkstra", "1.243", "0.698", "50.34", "us", "89.65", "us", "+78.1%"] in [line.split() for line in lines]
    page = Page("page.html")
    assert all(words in page.text for words in ("branch (direction-predictor)", str(EXAMPLE[0]), "localizer-general"))
    assert "expected" not in page.text


def test_a_gain_ranks_no_suspects(command):
    finished = command("compare", *EXAMPLE[::-1], "--json", "--fail-on-bug")
    assert (finished.status, finished.lines[0]["verdict"], finished.lines[0]["ranking"]) == (0, "no-bug", [])


def test_two_single_runs_are_one_workload_and_an_absent_stat_is_zero():
    write({"old.txt": gem5(), "m5out/stats.txt": gem5(3000, misses=50)})
    answer = uarchlab.compare("runs/old.txt", "runs/m5out")
    assert [(result.workload, result.slowdown) for result in answer.workloads] == [("workload", 0.5)]
    assert answer.ranking[0].unit == "memory"
    assert (0, 50) in [(one.before, one.after) for change in answer.ranking[0].evidence for one in change.workloads]
    assert "rob" in answer.unseen_units


@pytest.mark.parametrize(
    ("before", "after", "names"),
    [
        ("stats_a_wide stats_b_wide", "stats_a_narrow stats_b_narrow", "stats_a stats_b"),
        ("a-no-lru-1core b-no-lru-1core", "a-next-line-drrip-1core b-next-line-drrip-1core", "a b"),
        ("a b", "a_rob_64 b_rob_64", "a b"),
        ("before_a before_b", "after_a after_b", "a b"),
        ("a-before", "a-after", "a"),
        ("base_gcc base_mcf", "2027-01-04_gcc 2027-01-04_mcf", "gcc mcf"),
        ("stats_rob192_gcc_old stats_rob192_mcf_old", "stats_rob32_gcc_new stats_rob32_mcf_new", "gcc mcf"),
        ("A_ref b_ref", "a_ref b_ref", "a_ref b_ref"),
    ],
)
def test_workloads_pair_up_without_the_design_in_their_names(before, after, names):
    def files(side):
        return {f"{name}.csv": table(1000 * size, 3000) for size, name in enumerate(side.split(), start=1)}

    answer = compare(files(before), files(after))
    assert (answer.verdict, [result.workload for result in answer.workloads]) == ("no-bug", names.split())


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        ({"spec_mcf.csv": table()}, {"spec_gcc.csv": table()}, "no workload in common"),
        ({"mcf_a.csv": table(), "mcf_b.csv": table()}, {"gcc_a.csv": table(), "gcc_b.csv": table()}, "in common"),
        ({"mcf_ref.csv": table(), "mcf_2.csv": table()}, {"gcc_ref.csv": table(), "gcc_2.csv": table()}, "in common"),
        ({"a.txt": gem5()}, {"a.txt": champsim_text([{"instructions": 9, "cycles": 9, "mispredictions": 1}])}, "tool"),
        ({"a.csv": table()}, {"a.csv": table(misses=-5)}, "after: the traces cannot be used"),
    ],
)
def test_runs_that_cannot_be_compared_are_refused(command, before, after, cause):
    finished = command("compare", write(before, "before"), write(after, "after"))
    assert (finished.status, finished.out) == (2, "")
    assert cause in finished.err


def test_a_table_may_have_a_row_for_each_workload():
    for side, cycles in [("before", 200), ("after", 260)]:
        Path(f"{side}.csv").write_text(f"Workload;Instructions;Cycles\nmcf;100;{cycles}\ngcc;100;300\n")
    answer = uarchlab.compare("before.csv", "after.csv")
    assert [(result.workload, result.status) for result in answer.workloads] == [("mcf", "slower"), ("gcc", "passed")]


def test_a_slower_clock_alone_blames_no_unit():
    answer = compare({"a.txt": gem5()}, {"a.txt": gem5(1800, period=1000)})
    assert (answer.verdict, answer.ranking) == ("bug", [])
    assert "the slower clock explains the loss" in answer.reason
    assert (answer.suite.slowdown, causes(answer)["the clock"]) == pytest.approx((0.8, 1))
    assert [(one.kind, one.before, one.after) for one in answer.differences] == [("clock", 2, 1)]
    assert compare({"a.txt": gem5()}, {"a.txt": gem5(3000, period=1000, misses=50)}).ranking[0].unit == "memory"


def test_other_code_is_shown_and_not_judged(command):
    write({"a.txt": gem5()}, "before")
    finished = command("compare", "before", write({"a.txt": gem5(9000, 2000, loads=0.5)}), "--json", "--fail-on-bug")
    [answer] = finished.lines
    assert (finished.status, answer["verdict"], answer["ranking"], answer["suite"]) == (3, "unfamiliar", [], None)
    assert [(one["before"], one["after"]) for one in answer["differences"]] == [(300, 500), (1000, 2000)]
    assert "not compared" in command("compare", "before", "runs", "--html", "page.html").out


def test_another_cpu_model_gets_a_verdict_and_no_suspect(command):
    out_of_order = gem5().replace("dcache.demandAccesses::total", "rename.renamedInsts")
    answer = compare({"a.txt": out_of_order}, {"a.txt": gem5(5000, misses=50)})
    assert (answer.verdict, answer.suite.slowdown, answer.ranking, answer.causes) == ("bug", 1.5, [], [])
    assert "CPU model        out-of-order  in-order" in command("compare", "before", "after").out


@pytest.mark.skipif(sys.platform == "darwin", reason="its file systems take only UTF-8 names")
def test_a_name_that_is_not_utf_8_is_read():
    files = {os.fsdecode(b"caf\xe9.csv"): table()}
    assert compare(files, files, html="page.html").workloads[0].workload == r"caf\xe9"


def test_a_missing_workload_ranks_nothing_unless_the_others_are_slower():
    answer = compare({"a.txt": gem5(), "b.txt": gem5()}, {"a.txt": gem5(misses=5)})
    assert (answer.verdict, answer.ranking) == ("unfamiliar", [])
    assert answer.unchecked == ["not checked, since only the run before has them: b"]


def test_unknown_counters_are_listed_by_how_far_they_moved(command):
    header = "instructions,cycles,replays,walks,loads\n"
    answer = compare({"a.csv": header + "1000,2000,10,40,300\n"}, {"a.csv": header + "1000,2600,90,50,300\n"})
    assert (answer.verdict, answer.ranking) == ("bug", [])
    assert [change.counters for change in answer.moved] == [["replays"], ["walks"]]
    out = command("compare", "before", "after").out
    assert "a 10 -> 90" in out
    assert "No unit is ranked, since the counters are not named as" in out


def test_instructions_and_cycles_alone_get_a_verdict():
    answer = compare({"a.csv": "instructions,cycles\n1000,2000\n"}, {"a.csv": "instructions,cycles\n1000,2500\n"})
    assert (answer.verdict, answer.suite.slowdown, answer.moved) == ("bug", pytest.approx(0.25), [])


def test_configurations_are_listed_and_never_ranked_by():
    config = "[root]\ntype=Root\nchildren=system\n[system]\ntype=System\nchildren=cpu\n[system.cpu]\ntype=BaseO3CPU\n"
    plain = compare({"stats.txt": gem5()}, {"stats.txt": gem5(3000, misses=50)})
    answer = compare({"config.ini": config + "numROBEntries=192\n"}, {"config.ini": config + "numROBEntries=8\n"})
    assert [(one.name, one.before, one.after) for one in answer.differences] == [
        ("system.cpu.numROBEntries", "192", "8")
    ]
    assert answer.ranking == plain.ranking
    assert uarchlab.compare("before/stats.txt", "after/stats.txt").differences == answer.differences


def test_a_parameter_that_a_part_takes_over_is_listed_once():
    before, after = ({"l2.tags.size": size, "l2.size": size, "l2.tags.ways": size} for size in ("8", "4"))
    found = parameter_differences({"added": "1"} | before, after)
    assert [one.name for one in found] == ["l2.size", "l2.tags.ways", "added"]


def test_the_causes_of_the_worst_workload_stand_beside_the_suites(command):
    compare({"a.txt": gem5(), "b.txt": gem5()}, {"a.txt": gem5(1000), "b.txt": gem5(2200, misses=50)})
    rows = [line.split() for line in command("compare", "before", "after").out.splitlines()]
    assert ["Where", "the", "time", "went", "suite", "b"] in rows
    assert ["in", "all", "-25.8%", "+10.0%"] in rows


def test_weights_give_each_program_the_weighted_mean_of_its_cpi():
    Path("weights.csv").write_text("program,workload,weight\nx,a,0.75\nx,b,0.25\ny,c,1\ny,d,1\n")
    before = {"a.txt": gem5(1000), "b.txt": gem5(5000), "c.txt": gem5(1000)}
    answer = compare(before, before | {"b.txt": gem5(9000)}, weights="weights.csv")
    x, y = answer.suite.programs
    assert (x.before.ipc, x.after.ipc, x.slowdown, y.slowdown) == pytest.approx((1 / 2, 1 / 3, 0.5, 0))
    assert answer.suite.slowdown == pytest.approx(1.5**0.5 - 1)
    assert answer.reason.startswith("22.5% slower")
    assert answer.notes == ["The weights of y d are left out, since they have no run"]


RUN = st.tuples(st.integers(500, 9000), st.just(1000), st.sampled_from([250, 500]), st.just(0.3), st.integers(0, 99))


@settings(max_examples=12, deadline=None)
@given(runs=st.lists(st.tuples(RUN, RUN), min_size=3, max_size=3), is_weighted=st.booleans())
def test_the_causes_add_up_to_the_change_in_time(runs, is_weighted):
    Path("weights.csv").write_text("program,workload,weight\nx,a,0.9\nx,b,0.1\ny,c,1\n")
    sides = ({f"{name}.txt": gem5(*pair[side]) for name, pair in zip("abc", runs, strict=True)} for side in range(2))
    answer = compare(*sides, weights="weights.csv" if is_weighted else None)
    suite = answer.suite
    assert sum(causes(answer).values()) == pytest.approx(suite.slowdown, abs=1e-9)
    assert suite.slowdown == pytest.approx(suite.after.seconds / suite.before.seconds - 1, abs=1e-9)
    assert all(sum(one.causes.values()) == pytest.approx(one.slowdown, abs=1e-9) for one in answer.workloads)


def test_a_long_suite_is_cut_to_the_workloads_that_lost_most(command):
    names = "abcdefghijkl"
    compare(
        {f"{name}.csv": table() for name in names},
        {f"{n}.csv": table(cycles=2000 + 99 * names.index(n)) for n in names},
    )
    out = command("compare", "before", "after", "--html", "page.html").out
    assert [line.split()[0] for line in out.splitlines()[3:13]] == [*"lkjihgfe", "suite", "(4"]
    assert [tag for tag, _ in Page("page.html").tags].count("tr") == (8 + 2) + (12 + 2)


def test_names_stay_text(command):
    name = "<img src=x> | *a* @team \x1b[2J"
    compare({f"{name}.csv": table()}, {f"{name}.csv": table(cycles=3000, misses=50)}, html="page.html")
    assert "img" not in [tag for tag, _ in Page("page.html").tags]
    assert "\x1b" not in command("compare", "before", "after").out
    markdown = command("compare", "before", "after", "--markdown", "-").out
    assert r"| \<img src=x\> \| \*a\* @&#8288;team \\x1b\[2J | 0.500 | 0.333 | +50.0% |" in markdown
    command("compare", "before", "after", "--markdown", "comment.md")
    assert Path("comment.md").read_text() == markdown


@pytest.mark.parametrize(
    "options",
    [
        "--markdown before/a.csv --html out",
        "--markdown out --html before/a.csv",
        "--markdown out --html out",
        "--markdown - --json",
        "--tolerance -1",
    ],
)
def test_bad_options_write_nothing(command, options):
    finished = command("compare", write({"a.csv": table()}, "before"), "before", *options.split())
    assert (finished.status, finished.out, Path("out").exists()) == (2, "", False)
    assert Path("before/a.csv").read_text() == table()


def test_the_answer_can_be_logged(empty_store):
    shutil.copytree(empty_store, ".", dirs_exist_ok=True)
    compare({"a.csv": table()}, {"a.csv": table(cycles=3000)}, log=True)
    [run] = logged_runs("answers")
    assert (run.data.params["before"], run.data.metrics["1_bugs"]) == ("before", 1)
