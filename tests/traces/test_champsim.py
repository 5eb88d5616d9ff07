from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tool_output import champsim_json, champsim_text

from uarchlab.support.errors import InputError
from uarchlab.traces.formats import format_of

TOTAL, COUNT = st.integers(1, 10**10), st.integers(0, 10**6)
CORE = st.fixed_dictionaries(
    {"instructions": TOTAL, "cycles": TOTAL, "mispredictions": COUNT, "L1D": COUNT, "LLC": COUNT}
)
GENERATION = st.sampled_from([1, 2, 3])
CORES = [
    {"instructions": 4000, "cycles": 9000, "mispredictions": 50, "L1D": 70, "LLC": 8},
    {"instructions": 2000, "cycles": 1000, "mispredictions": 11, "L1D": 30, "LLC": 2},
]


def read(text):
    Path("run.txt").write_text(text)
    source = format_of(Path("run.txt"))
    assert source.name == "champsim"
    (window,) = source.read(Path("run.txt"))[0].windows.to_dict("records")
    return window


@given(st.lists(CORE, min_size=1, max_size=3), GENERATION)
def test_each_generation_and_the_json_give_the_region_of_interest(cores, generation):
    found = read(champsim_text(cores, generation))
    total = {name: sum(core[name] for core in cores) for name in cores[0]}
    expected = {
        "instructions": total["instructions"],
        "cycles": total["cycles"],
        "branch.conditional.mispredictions": total["mispredictions"],
        "l1d.load.misses": total["L1D"],
        "l1d.prefetch.issued": 3 * len(cores),
        "llc.total.accesses": total["LLC"] + 100 * len(cores),
        "llc.prefetch.issued": 3,
        "llc.miss_cycles": 50 * total["LLC"],
        "dram.write.row_misses": 14,
    }
    assert {name: found[name] for name in expected} == expected
    assert found.pop("dram.write.queue_full") == 15
    assert read(champsim_json(cores)) == pytest.approx(found, abs=1)


@settings(max_examples=150)
@given(GENERATION, st.data())
def test_a_cut_report_is_refused_or_has_only_right_counts(generation, data):
    whole = champsim_text(CORES, generation)
    text = whole[: len(whole) - data.draw(st.integers(1, 400) | st.integers(1, len(whole) - 20))]
    try:
        found = read(text)
    except InputError as error:
        assert "is cut short" in str(error)
    else:
        assert found == read(whole)


def test_the_totals_of_the_whole_run_may_come_second():
    text = champsim_text(CORES)
    start, region, memory = (text.index(title) for title in ("Total Sim", "Region of", "DRAM Stat"))
    assert read(text[:start] + text[region:memory] + text[start:region] + text[memory:]) == read(text)


def test_the_release_that_prints_write_counts_one_label_late():
    text = champsim_text(CORES).partition("Channel 0 WQ")[0]
    found = read(text + "WQ ROW_BUFFER_HIT: Channel 0 \n  ROW_BUFFER_MISS:         13\n  FULL:         14\n")
    assert (found["dram.write.row_hits"], found["dram.write.row_misses"]) == (13, 14)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (champsim_text(CORES).partition("Warmup complete")[0], "ends during the warm-up"),
        (champsim_text(CORES) * 2, "more than one run"),
        (champsim_text(CORES).replace("cycles: 9000", "cycles: 9OOO"), "no number"),
        (champsim_json(CORES)[:-30], "JSON is cut short"),
        (champsim_json(CORES).replace("Simulation", "Warmup"), "only the warm-up"),
        (champsim_json(CORES).replace("cycles", "ticks"), "lacks 'cycles'"),
        (champsim_json([]), "has no CPU"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(text, cause):
    with pytest.raises(InputError, match=f"^run.txt: .*{cause}"):
        read(text)
