"""A model trained on one version or memory system of gem5 answers for another."""

from pathlib import Path

import pandas as pd
import pytest
from samples import GEM5_SET, dump_text

import uarchlab
from uarchlab.traces.storage import read_dataset

NAMES_25_1 = {
    "fetch.cycles": "fetch.status::running",
    "fetch.squashCycles": "fetch.status::squashing",
    "fetch.pendingTrapStallCycles": "fetch.status::trapPending",
    "fetch.icacheWaitRetryStallCycles": "fetch.status::icacheWaitRetry",
    "decode.idleCycles": "decode.status::Idle",
    "decode.runCycles": "decode.status::Running",
    "decode.blockedCycles": "decode.status::Blocked",
    "decode.unblockCycles": "decode.status::Unblocking",
    "decode.squashCycles": "decode.status::Squashing",
    "rename.idleCycles": "rename.status::Idle",
    "rename.runCycles": "rename.status::Running",
    "rename.blockCycles": "rename.status::Blocked",
    "rename.unblockCycles": "rename.status::Unblocking",
    "rename.squashCycles": "rename.status::Squashing",
    "rename.serializeStallCycles": "rename.status::SerializeStall",
    "iew.blockCycles": "iew.dispatchStatus::blocked",
    "iew.unblockCycles": "iew.dispatchStatus::unblocking",
    "iew.squashCycles": "iew.dispatchStatus::squashing",
    "statIssuedInstType_0": "issuedInstType_0",
    "commit.functionCalls": "commitStats0.functionCalls",
}
# The stats for serializing and for data cache misses.
SOURCES = {
    "24": (
        "cpu.rename.serializeStallCycles",
        ["cpu.dcache.demandMisses::total", "cpu.dcache.demandMshrMisses::total", "cpu.dcache.replacements"],
    ),
    "25.1 with Ruby": ("cpu.rename.status::SerializeStall", ["ruby.l1_cntrl0.L1Dcache.m_demand_misses"]),
}


def test_the_gem5_set_reads_the_same_under_25_1_s_names():
    original = pd.read_parquet(GEM5_SET / "counters.parquet", filters=[("workload", "==", "stencil")])
    later = original.copy()
    for old, new in NAMES_25_1.items():
        later.columns = later.columns.str.replace(f"cpu.{old}", f"cpu.{new}")
    later["system.cpu.fetch.status::icacheWaitResponse"] = later["system.cpu.fetchStats0.icacheStallCycles"]
    assert len(original.columns.difference(later.columns)) > len(NAMES_25_1)
    for name, table in {"original": original, "later": later}.items():
        Path(name).mkdir()
        table.to_parquet(f"{name}/counters.parquet")
    read = [read_dataset(Path(name)).counters for name in ("original", "later")]
    pd.testing.assert_frame_equal(*read, check_like=True, check_dtype=False)


def save(folder, source, serializing=1, misses=1, mispredicts=1):
    for number, workload in enumerate("abc", 1):
        cycles = 100_000 * number + 2_000 * (serializing + 4 * misses + 4 * mispredicts)
        stats = {"cpu.numCycles": cycles, "cpu.commitStats0.numInsts": 200_000}
        stats["cpu.commit.branchMispredicts"] = 300 * number * mispredicts
        stall, cache_misses = SOURCES[source]
        stats |= {stall: 600 * number * serializing} | dict.fromkeys(cache_misses, 800 * number * misses)
        Path(folder, workload).mkdir(parents=True, exist_ok=True)
        Path(folder, workload, "stats.txt").write_text(dump_text({f"system.{stat}": stats[stat] for stat in stats}))
    return folder


@pytest.mark.parametrize(("trained", "asked"), [list(SOURCES), list(SOURCES)[::-1]])
def test_a_model_answers_for_the_other_source(trained, asked):
    save("runs/good", trained)
    save("runs/weak", trained, mispredicts=5)
    Path("runs/designs.csv").write_text("design,architecture,unit\ngood,a,none\nweak,a,branch\n")
    uarchlab.import_runs("runs", "dataset")
    uarchlab.train("dataset", "model")
    model = uarchlab.load_model("model")
    for unit, bug in {"rename": {"serializing": 30}, "memory": {"misses": 8}}.items():
        (answer,) = model.locate(save(unit, asked, **bug), save("reference", asked))
        assert answer.verdict == "bug"
        assert {"rename", "memory"} & {suspect.unit for suspect in answer.ranking if suspect.evidence} == {unit}
        assert answer.missing_counters == (["system.cpu.dcache.replacements"] if trained == "24" else [])
