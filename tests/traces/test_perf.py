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


def readings(text):
    Path("run.txt").write_text(text)
    source = format_of(Path("run.txt"))
    assert source.name == "perf"
    return source.read(Path("run.txt"))


def read(text):
    (reading,) = readings(text)
    return reading.windows


def plain(rows, header="'./a.out'", footer="1.000000000 seconds time elapsed"):
    return f" Performance counter stats for {header}:\n\n{rows}\n\n  {footer}\n"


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
            {"cpu_core/cpu-cycles:u/": 9, "cpu_atom/cpu-cycles:u/": 5, "cpu_core/event=1/u": 2, "cs": 1},
            {"cycles": 9, "cpu_atom/cycles/": 5, "cpu/event=1/": 2, "context-switches": 1},
        ),
        ({"cpu_core/cycles/": None, "cpu_atom/cycles/": 9}, {"cycles": 9}),
        (
            {"armv8_cortex_a53/cpu_cycles/": 2, "armv8_cortex_a72/cpu_cycles/": 9},
            {"cycles": 9, "armv8_cortex_a53/cpu_cycles/": 2},
        ),
        ({"cycles:u": 5, "cycles:k": 2}, {"cycles": 7, "cycles:u": 5, "cycles:k": 2}),
        ({"cycles:G": 5, "cycles:H": 2}, {"cycles": 7, "cycles:G": 5, "cycles:H": 2}),
        ({"cycles:uH": 5, "cycles:kH": 2}, {"cycles": 7, "cycles:u": 5, "cycles:k": 2}),
        ({"cpu_core/TOPDOWN.SLOTS/": 6, "cpu_core/topdown-retiring/u": 2}, {"slots": 6, "topdown-retiring": 2}),
        ({"cpu/slots/": 6, "PERF_METRICS.RETIRING": 2}, {"slots": 6, "topdown-retiring": 2}),
        ({"armv8_pmuv3_0/STALL_SLOT/": 6, "EX_RET_OPS:u": 2}, {"stall_slot": 6, "ex_ret_ops": 2}),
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
        ("3,,instructions,9,100.00\n7,,misses,9,100.00\n" * 2 + "3,,instructions,9,100.00\n", "last run lacks misses"),
        ("3,,instructions,9,100\n1.2E+11,,cycles,1E+11,100\n", "line 2 is no row"),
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


@settings(max_examples=60)
@given(st.lists(st.sampled_from(["plain", "json", ",", ";"]), min_size=2, max_size=3), st.booleans(), st.booleans())
def test_appended_runs_are_read_one_by_one(layouts, interval, headers):
    runs = [[{name: count + run for name, count in window.items()} for window in TWO] for run in range(len(layouts))]
    texts = [
        perf_text(run[: 1 + interval], layout, interval=interval) for run, layout in zip(runs, layouts, strict=True)
    ]
    found = readings("".join(text if headers else text.split("\n", 1)[1] for text in texts))
    assert [reading.windows.to_dict("records") for reading in found] == [run[: 1 + interval] for run in runs]


@pytest.mark.parametrize(
    ("text", "repeats"),
    [
        (
            plain(
                "  2.00 msec task-clock  # 1.0 CPUs utilized  ( +-  1.20% )\n"
                "  6,000,000  cycles  # 3.000 GHz  ( +-  0.40% )  (50.00%)\n"
                "  9,000,000  instructions  # 1.50 insn per cycle\n"
                "                           # 0.10 stalled cycles per insn  ( +-  0.30% )  (50.00%)",
                header="'./a.out' (7 runs)",
                footer="0.0021 +- 0.0001 seconds time elapsed  ( +-  5.00% )",
            ),
            7,
        ),
        (
            "2,00;msec;task-clock;1,20%;9;100,00;;\n6000000;;cycles;0,40%;9;50,00;;\n"
            "9000000;;instructions;0,30%;9;50,00;;\n",
            None,
        ),
        (
            "".join(
                f'{{"counter-value" : "{count}.000000", "unit" : "", "event" : "{event}", "variance" : {error}}}\n'
                for event, count, error in [
                    ("task-clock", 2000000, "1,20"),
                    ("cycles", 6000000, "0,40"),
                    ("instructions", 9000000, "0,30"),
                ]
            ),
            None,
        ),
    ],
)
def test_the_errors_of_repeated_runs_and_the_clock(text, repeats):
    (found,) = readings(text)
    assert (found.repeats, found.clock_ghz) == (repeats, 3.0)
    assert found.cpi_error == pytest.approx(0.005)
    assert found.time_error == pytest.approx((0.012**2 + 0.003**2) ** 0.5)


def test_the_plain_layout_omits_an_error_of_zero_and_a_single_run_has_none():
    footer = "0.0021 +- 0.0001 seconds time elapsed  ( +-  5.00% )"
    (found,) = readings(plain("  600  cycles  ( +-  0.40% )\n  900  instructions", "'a' (3 runs)", footer))
    assert (found.cpi_error, found.time_error) == pytest.approx((0.004, 0.05))
    (found,) = readings(plain("  600  cycles\n  900  instructions"))
    assert (found.repeats, found.cpi_error, found.time_error) == (None, None, None)


@pytest.mark.parametrize(
    ("cycles", "header", "clock"),
    [
        ("6,000,000  cycles:u", "'a'", None),
        ("4,000,000  cycles:u\n  2,000,000  cycles:k", "'a'", 3.0),
        ("6,000,000  cycles", "'system wide'", None),
        ("6,000,000  cpu_core/cycles/  (60.00%)\n  4,000,000  cpu_atom/cycles/  (40.00%)", "'a'", None),
        ("6,000,000  cpu_core/cycles/\n  <not counted>  cpu_atom/cycles/  (0.00%)", "'a'", 3.0),
    ],
)
def test_the_clock_is_given_only_where_cycles_and_time_are_of_the_same_work(cycles, header, clock):
    assert readings(plain(f"  2.00 msec cpu-clock\n  {cycles}", header))[0].clock_ghz == clock


@pytest.mark.parametrize(
    "row",
    [
        "  {time}  {count}  {event}  ({share}%)\n",
        "{time},{count},,{event},9,{share},,\n",
        '{{"interval" : {time}, "counter-value" : "{count}", "event" : "{event}", "pcnt-running" : {share}}}\n',
    ],
)
def test_on_a_hybrid_cpu_the_totals_are_of_the_core_type_that_did_the_work(row):
    text = "".join(
        row.format(time=time, count=count, event=f"cpu_{core}/cycles/", share=share)
        for time in ("0.100000000", "0.200000000")
        for core, count, share in [("core", 8400, "0.60"), ("atom", 6000, "99.40")]
    )
    assert read(text).sum().to_dict() == {"cycles": 12000, "cpu_core/cycles/": 16800}


@pytest.mark.parametrize(
    "text",
    [
        '"# started on Monday"\n\n"  0.100000001","1,500","","cycles","9","100.00","",""\n',
        "# started on Monday,,,,,,,\n,,,,,,,\n0.1000001,1500,,cycles,1.2E+11,100,,\n",
    ],
)
def test_a_file_that_a_spreadsheet_saved_again(text):
    assert read(text).to_dict("records") == [{"cycles": 1500}]


def test_a_run_leaves_out_the_windows_in_which_the_program_slept():
    Path("design").mkdir()
    Path("design/sort.csv").write_text(perf_text([TWO[0], dict.fromkeys(TWO[0]), TWO[1]], ","))
    assert read_run(Path("design")).counters[["window", "cycles"]].to_numpy().tolist() == [[0, 1000], [1, 2000]]
