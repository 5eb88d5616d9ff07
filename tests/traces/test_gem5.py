import gzip
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import dump_text, gem5_text

from uarchlab.support.errors import InputError
from uarchlab.traces.formats import format_of
from uarchlab.traces.gem5 import dumps
from uarchlab.traces.gem5.reader import read_gem5
from uarchlab.traces.gem5.selection import parse_dumps

COLUMNS = ["instructions", "cycles", "system.cpu.rob.reads", "system.l2.overallMisses::total"]
COUNT = st.one_of(st.just(0), st.integers(0, 10**12))
WINDOW = st.tuples(st.integers(1, 10**9), st.integers(1, 10**9), COUNT, COUNT)
TWO = gem5_text(pd.DataFrame([(30, 20, 5, 1), (10, 20, 0, 2)], columns=COLUMNS))


def read(text, name="stats.txt"):
    Path(name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    return format_of(Path(name)).read(Path(name))[0].windows


@given(st.lists(st.tuples(WINDOW, st.booleans()), min_size=1, max_size=6), st.sampled_from(["s.txt", "s.txt.gz"]))
def test_any_pattern_of_resets_reads_to_the_events_of_each_window(windows, name):
    trace = pd.DataFrame([window for window, _ in windows], columns=COLUMNS)
    found = read(gem5_text(trace, [reset for _, reset in windows]), name)
    assert found.reindex(columns=COLUMNS, fill_value=0).to_numpy().tolist() == trace.to_numpy().tolist()
    assert set(found) <= set(COLUMNS)


@given(st.integers(1, len(TWO)))
def test_a_cut_file_gives_whole_windows_or_is_refused(length):
    text = TWO[:length]
    if text.count("\n-") == 2 * text.count("End Simulation Statistics") > 0:
        assert read(text)["instructions"].tolist() == [30, 10][: text.count("End")]
    else:
        with pytest.raises(InputError, match=r"cut short|is empty|no counts"):
            read(text)


def test_line_ends_and_chunk_borders_change_nothing(monkeypatch):
    clean = read(TWO)
    assert read(TWO.replace("\n", "\r\n")).equals(clean)
    assert read("\ufeff" + TWO.lstrip().replace("\n", "\r")).equals(clean)
    monkeypatch.setattr(dumps, "_CHUNK_BYTES", 53)
    assert read(TWO).equals(clean)


def test_cores_add_up_and_a_zero_alias_is_passed_over():
    stats = {"simInsts": 999}
    for core, instructions in enumerate([70, 30]):
        prefix = f"board.processor.cores{core}.core"
        stats |= {f"{prefix}.numCycles": 50, f"{prefix}.committedInsts": 0, f"{prefix}.rob.reads": 4}
        stats[f"{prefix}.thread_0.numInsts"] = instructions
    window = read(dump_text(stats)).iloc[0]
    assert (window["instructions"], window["cycles"], window["system.cpu.rob.reads"]) == (100, 100, 8)


def test_threads_add_up_a_checker_does_not_and_ruby_gives_its_totals():
    stats = {"system.cpu.numCycles": 50, "system.cpu.checker.numCycles": 50, "system.cpu.checker.committedInsts": 9}
    stats |= {"system.cpu.commitStats0.numInsts": 5, "system.cpu.commitStats1.numInsts": 4}
    stats |= {f"system.ruby.l1_cntrl{core}.L1Dcache.demand_misses": 3 for core in range(2)}
    stats |= {
        "system.ruby.L1Cache_Controller.Load": "|   7  70.00% |   3",
        "system.ruby.L1Cache_Controller.Load::total": 10,
    }
    assert read(dump_text(stats)).filter(regex="^(?!.*checker)").iloc[0].to_dict() == {
        "instructions": 9,
        "cycles": 50,
        "system.ruby.L1Cache_Controller.Load::total": 10,
        "system.cpu.dcache.demandMisses::total": 6,
        "system.cpu.dcache.demandMshrMisses::total": 6,
    }


def test_ticks_past_the_precision_of_a_float():
    def dump(number):
        ticks = {"simTicks": 1001 * number, "finalTick": 2**58 + 1001 * number}
        return dump_text(ticks | {"system.cpu.numCycles": number, "system.cpu.committedInsts": number})

    assert read("".join(map(dump, range(1, 9))))["cycles"].tolist() == [1] * 8


def test_an_unknown_level_is_null_and_an_empty_last_dump_is_no_window():
    def dump(tick, level):
        counts = {"system.cpu.numCycles": tick, "system.cpu.committedInsts": tick, "system.queue.depth": level}
        return dump_text({"sim_ticks": tick, "final_tick": tick, **counts})

    windows = read(dump(10, 7) + dump(30, 3) + dump(30, 3))
    assert windows["cycles"].tolist() == [10, 20]
    assert windows["system.queue.depth"].isna().all()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("design,unit\n", "holds no counts in a known format"),
        (TWO[:-80], "ends in the middle of dump 2"),
        (TWO[:150] + TWO, "dump 1 lacks its End line"),
        (TWO + TWO, "dump 3 goes back in time"),
        (TWO.replace(" 5  #", " five  #"), "system.cpu.rob.reads is 'five'"),
        (TWO.replace("numCycles", "ticks"), "has no CPU"),
        (TWO.replace("finalTick", "other"), "lacks simTicks or finalTick"),
        (TWO.replace(" 30  #", " nan  #"), "numInsts is negative, not a whole number"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(text, cause):
    with pytest.raises(InputError, match=f"^stats.txt: .*{cause}"):
        read(text)


def test_nan_in_a_stat_that_counts_elsewhere_is_kept_for_validation():
    windows = read(TWO.replace(" 1  #", " nan  #"))
    assert windows["system.l2.overallMisses::total"].tolist() == [float("inf"), 2]


def test_a_cut_gzip_file_is_refused():
    Path("stats.txt.gz").write_bytes(gzip.compress(TWO.encode())[:-20])
    with pytest.raises(InputError, match="gzip file is damaged or cut short"):
        read_gem5(Path("stats.txt.gz"))


@pytest.mark.parametrize("reset", [True, False])
@pytest.mark.parametrize(
    ("choice", "instructions"),
    [("2", [20]), ("3-", [30, 40]), ("4, 1-2,2", [10, 20, 40]), ("last", [40]), ("2-LAST", [20, 30, 40])],
)
def test_chosen_dumps_hold_their_own_events(choice, instructions, reset):
    trace = pd.DataFrame([(10 * number, 7, number, 0) for number in (1, 2, 3, 4)], columns=COLUMNS)
    Path("stats.txt").write_text(gem5_text(trace, [reset] * 4))
    assert read_gem5(Path("stats.txt"), parse_dumps(choice))[0].windows["instructions"].tolist() == instructions


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        ("", "no choice of dumps"),
        ("1;2", "no choice of dumps"),
        ("0-1", "numbered from 1"),
        ("2-1", "from the earlier"),
        ("3-", "stats.txt: has no dump 3; its last is dump 2"),
        ("1-999999999999", "has no dump 999999999999"),
    ],
)
def test_a_bad_choice_of_dumps_is_refused(choice, cause):
    Path("stats.txt").write_text(TWO)
    with pytest.raises(InputError, match=cause):
        read_gem5(Path("stats.txt"), parse_dumps(choice))


@pytest.mark.parametrize(
    ("printed", "counter"),
    [("cpu.lsq0.loadToUse", "cpu.lsq0.loadToUse"), ("ruby.miss_latency_hist", "ruby.m_missLatencyHistSeqr")],
)
def test_a_mean_latency_becomes_each_window_s_sum(printed, counter):
    def dump(tick, samples, mean):
        stats = {"simTicks": tick, "finalTick": tick, "system.cpu.numCycles": tick, "system.cpu.committedInsts": tick}
        return dump_text(stats | {f"system.{printed}::samples": samples, f"system.{printed}::mean": mean})

    windows = read(dump(10, 0, "nan") + dump(20, 3, "3.333333") + dump(30, 7, "10.000000"))
    assert windows[f"system.{counter}::sum"].tolist() == [0, 10, 60]
    assert windows[f"system.{counter}::samples"].tolist() == [0, 3, 4]
