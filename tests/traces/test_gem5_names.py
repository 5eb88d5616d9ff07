import pandas as pd
import pytest

from uarchlab.traces.absence import with_counters
from uarchlab.traces.gem5.names import counter_name, rename_stats

HIERARCHY = "board.cache_hierarchy"
SPELLINGS = {
    "cpu.rename.serializeStallCycles": ["system.switch_cpus1.rename.status::SerializeStall"],
    "cpu.rename.blockCycles": ["system.cpu.rename.BlockCycles", "board.processor.switch.core.rename.status::Blocked"],
    "cpu.rename.ROBFullEvents": ["system.bigCluster.cpus2.rename.ROBFullEvents"],
    "cpu.decode.blockedCycles": ["system.cpu.decode.BlockedCycles", "system.cpu.decode.status::Blocked"],
    "cpu.fetch.cycles": ["system.cpu.fetch.Cycles", "system.cpu.fetch.status::running"],
    "cpu.fetch.nisnDist::3": ["system.cpu0.fetch.rateDist::3"],
    "cpu.fetchStats0.icacheStallCycles": ["system.cpu.fetch.icacheStallCycles"],
    "cpu.iew.blockCycles": ["system.cpu.iew.iewBlockCycles", "system.cpu.iew.dispatchStatus::blocked"],
    "cpu.instsAdded": ["system.cpu.iq.iqInstsAdded"],
    "cpu.intInstQueueReads": ["system.cpu.iq.int_inst_queue_reads"],
    "cpu.statIssuedInstType_0::IntAlu": ["system.cpu.iq.FU_type_0::IntAlu", "system.cpu.issuedInstType_0::IntAlu"],
    "cpu.lsq0.blockedByCache": ["system.cpu.iew.lsq.thread0.cacheBlocked"],
    "cpu.commit.commitEligibleSamples": ["system.cpu.commit.bw_lim_events"],
    "cpu.commitStats0.numMemRefs": ["system.cpu.commit.refs", "system.cpu.commit.memRefs"],
    "cpu.commitStats0.committedInstType::MemRead": ["system.cpu.op_class_0::MemRead"],
    "cpu.executeStats0.numIntRegReads": ["system.cpu.int_regfile_reads", "system.cpu.intRegfileReads"],
    "cpu.branchPred.lookups_0::total": ["system.cpu.branchPred.lookups"],
    "cpu.branchPred.ras.incorrect": ["system.cpu.branchPred.RASInCorrect", "system.cpu.branchPred.RASIncorrect"],
    "cpu.mmu.dtb.readMisses": ["system.cpu.dtb.read_misses"],
    "cpu.dcache.replacements": ["system.cpu.dcache.tags.replacements", f"{HIERARCHY}.l1dcaches0.replacements"],
    "cpu.dcache.blockedCauses::no_mshrs": ["system.cpu.dcache.blocked::no_mshrs"],
    "cpu.dcache.ReadReq.mshrMissLatency::cpu.data": [
        "system.cpu.dcache.ReadReq_mshr_miss_latency::switch_cpus.data",
        f"{HIERARCHY}.l1d-cache-0.ReadReq.mshrMissLatency::processor.cores.core.data",
    ],
    "cpu.dcache.demandMisses::total": [
        "system.cpu.dcache.demand_misses::total",
        "system.ruby.l1_cntrl0.L1Dcache.demand_misses",
        "system.ruby.l0_cntrl1.Dcache.m_demand_misses",
        "system.cpu0.l1d.cache.m_demand_misses",
        f"{HIERARCHY}.ruby_system.l1_controllers.L1Dcache.m_demand_misses",
        f"{HIERARCHY}.ruby_system.controllers0.cacheMemory.m_demand_misses",
        f"{HIERARCHY}.core_clusters0.dcache.cache.m_demand_misses",
    ],
    "cpu.icache.demandHits::total": [f"{HIERARCHY}.ruby_system.l1_controllers0.Icache.m_demand_hits"],
    "cpu.dtb_walker_cache.replacements": [f"{HIERARCHY}.dptw_caches1.replacements"],
    "l2.demandMisses::total": [
        "testsys.cpu.l2cache.demand_misses::total",
        "system.cpu_cluster.l2.demandMisses::total",
        "system.ruby.l1_cntrl0.L2cache.m_demand_misses",
        "system.cpu.l2.cache.m_demand_misses",
        f"{HIERARCHY}.ruby_system.l2_controllers.cache.m_demand_misses",
    ],
    "l3.demandMisses::total": [
        "system.ruby.hnf3.cntrl.cache.m_demand_misses",
        f"{HIERARCHY}.ruby_system.l3_controllers.L2cache.m_demand_misses",
    ],
    "ruby.RequestType.LD.latency_hist_seqr::samples": ["system.ruby.LD.latency_hist::samples"],
    "mem_ctrls.dram.totQLat": [
        "system.physmem.totQLat",
        "system.mem_ctrls1.totQLat",
        "system.mem_ctrl.dram.totQLat",
        "board.memory.mem_ctrl0.dram.totQLat",
    ],
}


def renamed(stats):
    table = pd.DataFrame({f"system.{stat}": values for stat, values in stats.items()})
    counters = rename_stats(table, table.columns)
    assert rename_stats(counters, counters.columns).equals(counters)
    return {name.removeprefix("system."): values for name, values in counters.to_dict("list").items()}


@pytest.mark.parametrize(("counter", "stats"), SPELLINGS.items())
def test_one_counter_keeps_one_name(counter, stats):
    assert {counter_name(stat) for stat in [*stats, f"system.{counter}"]} == {f"system.{counter}"}


@pytest.mark.parametrize(
    "stat",
    [
        "system.cpu.dcache.overallMissRate::total",
        "system.cpu.dcache.demand_avg_miss_latency::total",
        "system.cpu.numIssuedDist::mean",
        "system.cpu.iq.rate",
        "system.l2.tags.tagsInUse",
        "hostSeconds",
    ],
)
def test_a_rate_or_a_level_is_no_counter(stat):
    assert counter_name(stat) is None


def test_two_spellings_count_once_and_two_cores_twice():
    stats = {"cpu0.fetchStats0.icacheStallCycles": [5, 0], "cpu0.fetch.status::icacheWaitResponse": [5, 7]}
    stats["cpu1.fetchStats0.icacheStallCycles"] = [100, 100]
    assert renamed(stats) == {"cpu.fetchStats0.icacheStallCycles": [105, 107]}


def test_the_three_levels_of_ruby_stay_apart():
    levels = {"l0_cntrl0.Dcache": 30, "l1_cntrl0.cache": 20, "l2_cntrl0.L2cache": 10}
    counters = renamed({f"ruby.{cache}.m_demand_misses": [misses] for cache, misses in levels.items()})
    assert [counters[f"{cache}.demandMshrMisses::total"] for cache in ("cpu.dcache", "l2", "l3")] == [[30], [20], [10]]


def test_a_classic_cache_s_misses_are_not_taken_for_mshr_misses():
    assert renamed({"l2.demand_misses::total": [4]}) == {"l2.demandMisses::total": [4]}


def test_an_old_controller_s_dram_bursts_leave_out_those_from_its_write_queue():
    stats = {"totQLat": [900], "readBursts": [50], "servicedByWrQ": [8]}
    counters = renamed({f"mem_ctrls{channel}.{stat}": value for stat, value in stats.items() for channel in (0, 1)})
    assert (counters["mem_ctrls.dram.readBursts"], counters["mem_ctrls.dram.totQLat"]) == ([84], [1800])


def test_the_old_out_of_order_cpu_s_operations_are_not_added_to_commit_s():
    counters = renamed({"cpu.rob.reads": [1], "cpu.committedOps": [8], "cpu.commit.opsCommitted": [9]})
    assert (counters["cpu.commitStats0.numOpsNotNOP"], counters["cpu.commitStats0.numOps"]) == ([8], [9])


def test_a_model_s_former_names_get_the_values_of_today_s_counters():
    windows = pd.DataFrame(
        {"system.cpu.rename.idleCycles": [3.0], "system.l2.demandMisses::total": [5.0]}
        | {"system.cpu.dcache.demandHits::cpu.data": [7.0], "system.mem_ctrls.dram.totQLat": [8.0]}
    )
    former = {
        "system.cpu.rename.status::Idle": 3,
        "system.cpu.rename.status::Blocked": 0,
        "system.ruby.l2_cntrl.L2cache.m_demand_misses": 5,
        "system.cpu.dcache.demandHits::switch_cpus.data": 7,
        "system.mem_ctrls0.dram.totQLat": 4,
        "system.mem_ctrls1.dram.totQLat": 4,
    }
    assert with_counters(windows, list(former))[list(former)].iloc[0].to_dict() == former
