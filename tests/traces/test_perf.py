from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tool_output import LOCALES, PLACES, perf_text

from uarchlab.support.errors import InputError
from uarchlab.traces.formats import format_of
from uarchlab.traces.runs import read_run

RAW = "cpu/event=0xa2,umask=0x10/"
COUNT = st.integers(0, 10**13)
WINDOW = st.fixed_dictionaries(
    {
        "task-clock": st.integers(0, 10**8).map(lambda quarters: quarters / 4),
        "instructions:u": COUNT,
        "cycles:u": COUNT,
        RAW + "u": st.none() | COUNT,
    }
)
LAYOUT = st.sampled_from(["plain", "json", ",", ";", "\t", " ", "|", ":", ", ", "::"])
METRIC = {
    "plain": "     0.200200000          TopdownL1      #     20.0 %  tma_backend_bound\n",
    ",": "     0.200200000,,,,,20.0,%  tma_backend_bound\n",
    "json": '{"interval" : 0.200200000, "metric-value" : "20.0", "metric-unit" : "%  tma_backend_bound"}\n',
}
TWO = [{"instructions": 1500, "cycles": 1000, "misses": 7}, {"instructions": 900, "cycles": 2000, "misses": 12}]


def read(text):
    Path("run.txt").write_text(text)
    source = format_of(Path("run.txt"))
    assert source.name == "perf"
    return source.read(Path("run.txt"))[0].windows


@settings(max_examples=150)
@given(
    st.lists(WINDOW, min_size=1, max_size=3),
    LAYOUT,
    st.sampled_from(list(PLACES)),
    st.sampled_from(LOCALES),
    st.booleans(),
)
def test_every_layout_and_locale_reads_to_the_counts(windows, layout, places, locale, interval):
    windows = windows if interval else windows[:1]
    expected = pd.DataFrame(windows, dtype=float).rename(columns=lambda event: event.removesuffix("u").rstrip(":"))
    found = read(perf_text(windows, layout, places, locale, interval))
    assert set(found) == set(expected)
    assert found[expected.columns].equals(expected * len(PLACES[places]))


@settings(max_examples=80)
@given(st.sampled_from(["plain", "json", ","]), st.sampled_from(["all", "cpu", "core"]), st.data())
def test_a_file_cut_in_its_last_window_is_refused_or_right(layout, places, data):
    whole, first = perf_text(TWO, layout, places), perf_text(TWO[:1], layout, places)
    text = whole[: data.draw(st.integers(len(first), len(whole)))]
    try:
        found = read(text)
    except InputError as error:
        assert "is cut short" in str(error)
    else:
        assert found.equals(read(whole if text[len(first) :].strip() else first))


@pytest.mark.parametrize(
    ("events", "counters"),
    [
        (
            {"cpu_core/cpu-cycles:u/": 5, "cpu_atom/cpu-cycles:u/": 9, "cpu_core/event=1/u": 2, "cs": 1},
            {"cycles": 5, "cpu_atom/cycles/": 9, "cpu/event=1/": 2, "context-switches": 1},
        ),
        ({"cpu_core/cycles/": None, "cpu_atom/cycles/": 9}, {"cycles": 9}),
        (
            {"armv8_cortex_a53/cpu_cycles/": 2, "armv8_cortex_a72/cpu_cycles/": 9},
            {"cycles": 9, "armv8_cortex_a53/cpu_cycles/": 2},
        ),
        ({"cycles:u": 5, "cycles:k": 2}, {"cycles": 7, "cycles:u": 5, "cycles:k": 2}),
        ({"cycles:G": 5, "cycles:H": 2}, {"cycles": 7, "cycles:G": 5, "cycles:H": 2}),
        ({"cycles:uH": 5, "cycles:kH": 2}, {"cycles": 7, "cycles:u": 5, "cycles:k": 2}),
        ({"cycles:u": 5, "cycles": 8}, {"cycles": 8, "cycles:u": 5}),
        ({"INST_RETIRED.ANY": 5, "sched:sched_switch": 2}, {"instructions": 5, "sched:sched_switch": 2}),
    ],
)
@pytest.mark.parametrize("layout", ["plain", ","])
def test_the_names_of_events(events, counters, layout):
    assert read(perf_text([events], layout)).iloc[0].dropna().to_dict() == counters


@pytest.mark.parametrize("layout", ["plain", "json", ","])
def test_a_summary_a_repeated_event_and_the_programs_output_change_nothing(layout):
    text = perf_text(TWO, layout)
    *lines, last = text.splitlines(keepends=True)
    summary = perf_text([{"instructions": 2400, "cycles": 3000}], layout, interval=False).split("\n", 1)[1]
    noisy = "12 tests passed\n" + "".join(lines) + "3 files read\nworking..." + last + last + METRIC[layout] + summary
    assert read(noisy).equals(read(text))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (perf_text(TWO) * 2, "more than one run"),
        (perf_text(TWO) + perf_text(TWO).split("\n", 1)[1], "goes back in time"),
        (perf_text(TWO[:1], ",", interval=False).split("\n", 1)[1] * 2, "more than one run"),
        (perf_text(TWO[:1], interval=False).partition("       0.12")[0], "cut short"),
        (perf_text(TWO).partition("cles")[0], "cut short in line 5"),
        ("3,,instructions,9,100.00\nsorting... 7,,misses,9,100.00\n", "line 2 is no row"),
        ("CPU0,5,,cycles,9,100.00\nCPU1,5,,cycles,9,100.00\nCPU0,3,,instructions,9,100.00\n", "different CPUs"),
        ("2,,cycles,9,100.00\n9,,cycles,9,100.00\n5,,misses,9,100.00\n", "counts of cycles are far apart"),
        (perf_text([]), "holds no counts"),
        (perf_text(TWO, ",").replace(",1500,", ",15x0,"), "line 3 is no row"),
        (perf_text(TWO).replace(" 1500 ", " 15x0 "), "line 4 is no row"),
        (perf_text(TWO, "json").replace("0.100200000", "null"), "line 3 is no row"),
        (perf_text(TWO, ",").replace("misses,", "misses,/batch,"), "several cgroups"),
        (perf_text(TWO, ",", "cpu").replace("0.100200000,CPU1,7", "#"), "at 0.100200000 s lacks rows of misses"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(text, cause):
    with pytest.raises(InputError, match=f"^run.txt: .*{cause}"):
        read(text)


def test_a_threads_name_may_hold_a_hash_and_the_program_may_have_the_last_word():
    rows = "  0.100000000  java-123  2,000  cycles\n  0.100000000  GC Thread#0-124  5,000  cycles\n"
    assert read(rows + "Sorted OK")["cycles"].tolist() == [7000]


def test_a_run_that_was_mostly_on_the_other_core_type_is_refused():
    both = {f"cpu_{core}/{event}/": 9 for core in ("core", "atom") for event in ("cycles", "instructions")}
    small = both | {"cpu_core/cycles/": None, "cpu_core/instructions/": None}
    Path("design").mkdir()
    Path("design/sort.txt").write_text(perf_text([both, small, small]))
    with pytest.raises(InputError, match="another core type"):
        read_run(Path("design"))


def test_a_run_leaves_out_the_windows_in_which_the_program_slept():
    Path("design").mkdir()
    Path("design/sort.csv").write_text(perf_text([TWO[0], dict.fromkeys(TWO[0]), TWO[1]], ","))
    assert read_run(Path("design")).counters[["window", "cycles"]].to_numpy().tolist() == [[0, 1000], [1, 2000]]
