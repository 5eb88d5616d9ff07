import json
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tool_output import champsim_json, champsim_text

from uarchlab.support.errors import InputError
from uarchlab.traces.champsim.migration import from_format_1, to_format_1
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
# Hits, misses and merges. Of the L1D's 100 misses, 30 are demand fills. The L2C's 2 merges take over prefetches.
RECENT = {
    "L1D": {"LOAD": (900, 50, 20), "PREFETCH": (5, 50, 10)},
    "L2C": {"LOAD": (20, 10, 2), "PREFETCH": (0, 40, 0)},
    **{cache: {"LOAD": (0, 0, 0), "PREFETCH": (0, 0, 0)} for cache in ("L1I", "LLC", "ITLB", "DTLB", "STLB")},
}
RECENT_TEXT = (
    "Off-chip DRAM Size: 4 GiB\nRegion of Interest Statistics\nCPU 0 cumulative IPC: 2 instructions: 1000 cycles: 500\n"
    "CPU 0 Branch Prediction Accuracy: 90% MPKI: 4 Average ROB Occupancy at Mispredict: 20\nBRANCH_RETURN: 4\n"
    + "".join(
        "".join(
            f"cpu0->cpu0_{cache} {kind} ACCESS: {hits + misses} HIT: {hits} MISS: {misses} MSHR_MERGE: {merges}\n"
            for kind, (hits, misses, merges) in {"TOTAL": map(sum, zip(*kinds.values(), strict=True)), **kinds}.items()
        )
        + f"cpu0->cpu0_{cache} AVERAGE MISS LATENCY: 200 cycles\n"
        for cache, kinds in list(RECENT.items())[:2]
    )
    + "DRAM Statistics\nChannel 0 RQ ROW_BUFFER_HIT: 6\n  ROW_BUFFER_MISS: 4\n  AVG DBUS CONGESTED CYCLE: 2.5\n"
    "Channel 0 WQ ROW_BUFFER_HIT: 1\n  ROW_BUFFER_MISS: 2\n  FULL: 7\nChannel 0 REFRESHES ISSUED: 3\n"
)
RECENT_REGION = {
    "cores": [
        {"instructions": 1000, "cycles": 500, "mispredict": {"BRANCH_RETURN": 4}, "Avg ROB occupancy at mispredict": 20}
    ],
    "DRAM": [
        {"RQ ROW_BUFFER_HIT": 6, "RQ ROW_BUFFER_MISS": 4, "WQ ROW_BUFFER_HIT": 1, "WQ ROW_BUFFER_MISS": 2}
        | {"AVG DBUS CONGESTED CYCLE": 2.5, "REFRESHES ISSUED": 3}
    ],
} | {
    f"cpu0_{cache}": {"miss latency": 200 if kinds["LOAD"][1] else None}
    | {
        kind: {"hit": [hits], "miss": [misses], "mshr_merge": [merges]}
        for kind, (hits, misses, merges) in kinds.items()
    }
    for cache, kinds in RECENT.items()
}
RECENT_JSON = json.dumps([{"name": "Simulation", "roi": RECENT_REGION}], separators=(",", ":"))
KEY_VALUES = (
    "[ROI Statistics]\n"
    + "".join(
        f"Core_{core}_{line}\n"
        for core in (0, 1)
        for line in (
            *("instructions 2000", "cycles 500", "IPC 4.0", "branch_MPKI 2.50000", "L1D_RFOs 9", "L1D_rq_full 2"),
            *("LLC_total_miss 10", "LLC_writeback_hit 3", "LLC_prefetch_late 4", "LLC_average_miss_latency 300.0"),
        )
    )
    + "Channel_0_RQ_row_buffer_miss 20\nChannel_0_WQ_full 1\nChannel_0_dbus_congested 6\n\navg_congested_cycle 11\n"
)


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
    from_json = read(champsim_json(cores))
    assert from_json == pytest.approx(
        {name: count for name, count in found.items() if count or name in from_json}, abs=1
    )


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


def test_the_mean_latency_of_recent_versions_is_over_the_demand_fills():
    found = read(RECENT_TEXT)
    assert (found["l1d.miss_cycles"], found["l2c.miss_cycles"]) == (30 * 200, 10 * 200)
    assert (found["dram.refreshes"], found["dram.bus.congestion_times_reads"]) == (3, 25)


def test_text_json_and_both_in_one_file_agree_also_on_idle_caches():
    assert (
        read(RECENT_TEXT)
        == read(RECENT_JSON) | {"dram.write.queue_full": 7}
        == read(RECENT_TEXT + RECENT_JSON + "done\n")
    )
    assert read(RECENT_TEXT)["stlb.total.misses"] == 0


@pytest.mark.parametrize("mean", [400 / 10000, 400 / 10])
def test_the_release_that_divides_the_latency_by_the_hits(mean):
    rows = f"cpu0_DTLB TOTAL ACCESS: 10010 HIT: 10000 MISS: 10\ncpu0_DTLB AVERAGE MISS LATENCY: {mean} cycles\n"
    start = "Region of Interest Statistics\nCPU 0 cumulative IPC: 2 instructions: 1000 cycles: 500\n"
    assert read(start + rows + "WQ ROW_BUFFER_HIT: Channel 0\n")["dtlb.miss_cycles"] == 400


def test_format_1_is_corrected_and_back_and_other_tables_are_left_alone():
    now = pd.DataFrame([read(RECENT_TEXT), read(champsim_text(CORES, 2))])
    stored = now.copy()
    stored.loc[0, ["l1d.miss_cycles", "l2c.miss_cycles"]] = [100 * 200, 50 * 200]
    assert from_format_1(stored).equals(now)
    assert to_format_1(now).equals(stored)
    other = pd.DataFrame({"l1d.miss_cycles": [7], "l1d.total.misses": [2]})
    assert from_format_1(other).equals(other)


def test_the_layout_of_pythia():
    assert read(KEY_VALUES) == {
        **{
            "instructions": 4000,
            "cycles": 1000,
            "branch.mispredictions": 10,
            "branch.rob_entries_at_mispredictions": 0,
        },
        **{"l1d.rfo.accesses": 18, "l1d.rq.full": 4, "llc.total.misses": 20, "llc.write.hits": 6},
        **{"llc.prefetch.late": 4, "llc.miss_cycles": 3000, "dram.read.row_misses": 20, "dram.write.queue_full": 1},
        **{"dram.bus.congestions": 6, "dram.bus.congestion_times_reads": 220},
    }


def test_the_rows_that_forks_add_and_branches_that_come_first():
    found = read(
        "CPU 0 Branch Prediction Accuracy: 90% MPKI: 4\nRegion of Interest Statistics\n"
        "CPU 0 cummulative IPC: 2 instructions: 1000 cycles: 500\n"
        "L2C LOAD TRANSLATION ACCESS: 50  HIT: 42  MISS: 8  HIT %: 84  MISS %: 16  MPKI: 8\n"
        "L2C TIMELY PREFETCHES: 9 LATE PREFETCHES: 3 DROPPED PREFETCHES: 0\nL2C RQ\tACCESS: 60\tMERGED: 10\n"
    )
    expected = {"l2c.load_translation.misses": 8, "l2c.prefetch.late": 3, "l2c.rq.merged": 10}
    assert found.items() >= (expected | {"branch.mispredictions": 4}).items()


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
        (RECENT_TEXT + RECENT_JSON[:-30], "JSON is cut short"),
        (RECENT_TEXT.partition("Channel 0 REF")[0], "lack the DRAM's refreshes"),
        (KEY_VALUES.partition("Core_1_cycles")[0], "lack a CPU's instructions and cycles"),
        (KEY_VALUES.partition("Channel")[0], "lack those of the DRAM"),
        (KEY_VALUES.replace("cycles 500", "cycles 5OO"), "no number"),
        (RECENT_JSON * 2, "more than one run"),
        (KEY_VALUES * 2, "more than one run"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(text, cause):
    with pytest.raises(InputError, match=f"^run.txt: .*{cause}"):
        read(text)
