from pathlib import Path

import pandas as pd
import pytest
from run_folders import stats, table, write
from samples import gem5_text

import uarchlab
from uarchlab.support.errors import InputError
from uarchlab.traces.reading import Reading
from uarchlab.traces.repeats import mean_of
from uarchlab.traces.runs import read_designs, read_run
from uarchlab.traces.storage import read_dataset


@pytest.mark.parametrize(
    "name",
    [
        "w0/run{}.txt",
        "w0/seed{}/stats.txt",
        "w0/{}/m5out/stats.txt",
        "w0.run{}.txt",
        "w0_seed{}/stats.txt.gz",
        "run{}/w0.txt",
        "w0/rep-{}/out.txt",
    ],
)
def test_repeats_become_one_trace_with_the_error_of_its_mean(name):
    run = read_run(write({name.format(1): stats(cycles=1980), name.format(2): stats(cycles=2020)}))
    assert run.counters[["workload", "instructions", "cycles"]].to_numpy().tolist() == [["w0", 1000, 2000]]
    (row,) = run.measured.itertuples()
    assert (row.format, row.repeats, row.cpi_error) == ("gem5", 2, pytest.approx(0.01))
    assert not run.single_run


@pytest.mark.parametrize(
    ("name", "second", "workloads", "warns"),
    [
        ("mcf/{}/stats.txt", stats(loads=400), ["mcf_1", "mcf_2"], True),
        ("mcf/{}/stats.txt", stats(cycles=3000, loads=200), ["mcf_1", "mcf_2"], True),
        ("mcf/{}6/stats.txt", stats(loads=200), ["mcf_16", "mcf_26"], True),
        ("mcf_run{}.txt", stats(3000, 6000, 600), ["mcf_run1", "mcf_run2"], True),
        ("mcf/simpoint{}/stats.txt", stats(loads=200), ["mcf_simpoint1", "mcf_simpoint2"], False),
        ("gcc_{}.txt", stats(loads=200), ["gcc_1", "gcc_2"], False),
    ],
    ids=range(6),
)
def test_simpoints_and_inputs_are_no_repeats(name, second, workloads, warns, caplog):
    assert read_run(write({name.format(1): stats(loads=200), name.format(2): second})).workloads == workloads
    assert ("do not look like repeats" in caplog.text) == warns


def perf(cycles):
    return f"1000000,,instructions,1000,100.00,,\n{cycles},,cycles,1000,100.00,,\n"


@pytest.mark.parametrize("name", ["{}_{}.csv", "{}.{}.csv", "{}/perf{}.csv", "{}/perf_{}.txt"])
def test_numbered_perf_files_of_one_program_are_repeats(name):
    workloads = ["fft", "sort", "zip"]
    files = {name.format(own, run): perf(2_000_000 + run) for own in workloads for run in (1, 2, 3)}
    write(files, "runs/b")
    write(files | {name.format("fft", 1): perf(2_600_000)}, "runs/a")
    for dataset in (read_run(Path("runs/a")), read_designs(Path("runs"))):
        assert (dataset.workloads, {*dataset.measured["repeats"]}) == (workloads, {3})


@pytest.mark.parametrize(
    "files",
    [
        {"gcc_1.csv": perf(1_000_000), "gcc_2.csv": perf(2_000_000)},
        {"sort_16.csv": perf(1_000_000), "sort_32.csv": perf(1_000_001)},
        {"w0.csv": perf(1_000_000), "w1.csv": perf(1_000_001)},
        {"gcc_1.txt": stats(), "gcc_2.txt": stats()},
    ],
)
def test_other_numbered_files_are_workloads(files):
    assert read_run(write(files)).workloads == [Path(name).stem for name in files]


def reading(cycles, **figures):
    return Reading(pd.DataFrame({"instructions": 1000 / len(cycles), "cycles": cycles}), **figures)


def test_errors_of_a_mean():
    assert mean_of([reading([700])] * 3).cpi_error == 0
    stated = mean_of([reading([700], repeats=5, cpi_error=0.02)] * 4)
    assert (stated.repeats, stated.cpi_error) == (20, pytest.approx(0.01))
    throttled = mean_of([reading([600], clock_ghz=2), reading([600], clock_ghz=3)])
    assert (throttled.cpi_error, throttled.time_error, throttled.clock_ghz) == pytest.approx((0, 0.2, 2.4))


def test_repeats_with_different_numbers_of_windows_keep_their_mean_totals():
    mean = mean_of([reading([100, 100]), reading([100, 100, 100]), reading([100, 100, 100, 100])]).windows
    assert mean["cycles"].tolist() == pytest.approx([100, 100, 100])
    assert mean["instructions"].sum() == pytest.approx(1000)


def test_appended_runs_are_repeats(command):
    run = "# started on Mon Jan  4 10:00:00 2027\n\n{},,instructions,1000,100.00,,\n{},,cycles,1000,100.00,,\n"
    folder = write({"a.csv": run.format(700, 500) + run.format(710, 400)})
    (found,) = command("inspect", "runs/a.csv", "--json").lines
    assert found["runs"] == [{"instructions": 700, "cycles": 500}, {"instructions": 710, "cycles": 400}]
    assert "instructions 710, cycles 400" in command("inspect", "runs/a.csv").out
    assert read_run(folder).measured["repeats"].tolist() == [2]
    with pytest.raises(InputError, match="differ too much to be repeats"):
        read_run(write({"a.csv": run.format(700, 500) + run.format(7000, 4000)}))


@pytest.mark.parametrize(
    ("file", "given", "name"),
    [("fft.txt", "fft.txt", "fft"), ("m5out/stats.txt", "m5out", "m5out"), ("a/m5out/stats.txt", "a", "a")],
)
def test_a_file_or_one_runs_folder_is_a_single_run(file, given, name):
    folder = write({file: stats(), str(Path(file).with_name("trace.txt")): ""})
    run = read_run(folder / given)
    assert (run.single_run, run.workloads) == (True, [name])


def test_dots_in_names_are_kept():
    names = ["605.mcf_s", "429.mcf", "a.b/stats.txt", "605.mcf_s-665B.txt", "plain", "bt.A.log.txt.gz"]
    run = read_run(write(dict.fromkeys(names, stats())))
    assert run.workloads == ["429.mcf", "605.mcf_s", "605.mcf_s-665B", "a.b", "bt.A.log", "plain"]


def test_stray_files_stop_nothing():
    strays = {"slurm-12.out": stats(), "job.o1234": "", "fft.err": "", "hosts.txt": "node7\n", "meta.json": "{}"}
    strays |= {"summary.csv": table(), "core": "\0\0", "stderr.txt": "", "logs/fft.log": "started\n"}
    assert read_run(write({"fft.txt": stats(), "crc.txt": stats(), **strays})).workloads == ["crc", "fft"]


def test_every_empty_or_damaged_run_is_named():
    write({"a/fft.txt": stats(), "a/crc.txt": "", "b/fft.txt": "Segmentation fault\n", "b/sort/stats.txt": ""})
    with pytest.raises(InputError, match=r"(?s)b/fft.txt: holds no counts.*crc.txt: is empty.*stats.txt: is empty"):
        uarchlab.import_runs("runs", "imported")


@pytest.mark.parametrize("extension", [".log", ".out", ""])
def test_an_empty_file_that_is_named_as_the_runs_are_is_no_stray(extension):
    with pytest.raises(InputError, match=f"crc{extension}: is empty"):
        read_run(write({f"fft{extension}": stats(), f"crc{extension}": ""}))


def test_a_run_saved_twice_is_one_run_and_two_runs_under_one_name_are_refused():
    assert read_run(write({"a.txt": stats(), "a.txt.gz": stats()})).measured["repeats"].isna().tolist() == [True]
    with pytest.raises(InputError, match="holds two runs of a"):
        read_run(write({"a.txt.gz": stats(cycles=9)}))


def test_folders_of_different_programs_are_workloads_whatever_their_file_is_called():
    run = read_run(write({"fft/measured.csv": table(1000), "sort/measured.csv": table(2000)}))
    assert run.workloads == ["fft", "sort"]


def test_a_job_log_in_a_workloads_folder_is_named_by_the_folder():
    assert read_run(write({"fft/slurm-71.out": stats(), "sort/slurm-72.out": stats()})).workloads == ["fft", "sort"]


def test_a_folder_of_designs_is_no_run():
    with pytest.raises(InputError, match="holds several designs"):
        read_run(write({f"{design}/fft/stats.txt": stats() for design in "ab"}))


def test_measurements_are_stored_and_follow_their_designs():
    write({"a/w.run1.csv": table(cycles=1980), "a/w.run2.csv": table(cycles=2020), "b/w.csv": table()})
    imported = uarchlab.import_runs("runs", "imported")
    stored = read_dataset(Path("imported"))
    pd.testing.assert_frame_equal(stored.measured, imported.measured)
    assert stored.only(["a"]).measurements[["design", "format", "repeats"]].to_numpy().tolist() == [["a", "table", 2]]


def test_dumps_are_picked_from_gem5s_stats_alone(command):
    windows = pd.DataFrame({"instructions": [100, 300, 500], "cycles": [900, 200, 400], "system.x": 1})
    write({"a/fft/stats.txt": gem5_text(windows)})
    assert command("inspect", "runs/a/fft/stats.txt", "--dumps", "2-", "--json").lines[0]["instructions"] == 800
    assert command("import", "runs", "-o", "imported", "--dumps", "last", "--json").lines[0]["windows"] == 1
    with pytest.raises(InputError, match="only from gem5's stats"):
        read_run(write({"fft.csv": table()}, "tables"), dumps="1")
    with pytest.raises(InputError, match="is a dataset"):
        read_run(Path("imported"), dumps="1")
