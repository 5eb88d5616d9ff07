"""How gem5 24.0 spells the stats of a component that versions from 2015 to 25.1 spell otherwise."""

import re

from uarchlab.traces.gem5.components import BUSES, CACHES, CPU, MEMORY, RUBY

# Each name of 24.0, then its other spellings. Those that _STAGE_PREFIX mends are not listed.
_CPU_NAMES = {
    "branchPred.ras.used": "branchPred.usedRAS branchPred.RASUsed",
    "branchPred.ras.incorrect": "branchPred.RASInCorrect branchPred.RASIncorrect",
    "branchPred.indirectMispredicted": "branchPredindirectMispredicted",
    "fetch.nisnDist": "fetch.rateDist",
    "fetchStats0.numInsts": "fetch.insts",
    "fetchStats0.numBranches": "fetch.branches Branches exec_context.thread_0.numBranches",
    "fetchStats0.icacheStallCycles": "fetch.icacheStallCycles exec_context.thread_0.icacheStallCycles",
    "fetchStats0.numFetchSuspends": "numFetchSuspends",
    "fetch.tlbSquashes": "fetch.itlbSquashes",
    "rename.lookups": "rename.renameLookups",
    "rename.intLookups": "rename.int_rename_lookups",
    "rename.fpLookups": "rename.fp_rename_lookups",
    "rename.vecLookups": "rename.vec_rename_lookups",
    "rename.fullRegistersEvents": "rename.fullRegisterEvents",
    "rename.serializing": "rename.serializingInsts",
    "rename.tempSerializing": "rename.tempSerializingInsts",
    "numIssuedDist": "iq.issued_per_cycle",
    "statFuBusy": "iq.fu_full",
    "fuBusy": "iq.fu_busy_cnt",
    "statIssuedInstType_0": "iq.FU_type_0 issuedInstType_0",
    "statIssuedInstType_1": "iq.FU_type_1 issuedInstType_1",
    "iew.iqFullEvents": "iew.iewIQFullEvents",
    "iew.lsqFullEvents": "iew.iewLSQFullEvents",
    "iew.instsToCommit": "iew.wb_sent",
    "iew.writebackCount": "iew.wb_count",
    "iew.producerInst": "iew.wb_producers",
    "iew.consumerInst": "iew.wb_consumers",
    "numSquashedInsts": "iew.execSquashedInsts",
    "numSwp": "iew.exec_swp",
    "lsq0.blockedByCache": "lsq0.cacheBlocked",
    "executeStats0.numInsts": "iew.executedInsts",
    "executeStats0.numLoadInsts": "iew.execLoadInsts numLoadInsts",
    "executeStats0.numStoreInsts": "iew.exec_stores numStoreInsts",
    "executeStats0.numBranches": "iew.exec_branches numBranches",
    "executeStats0.numNop": "iew.exec_nop numNop",
    "executeStats0.numMemRefs": "iew.exec_refs numRefs num_mem_refs exec_context.thread_0.numMemRefs",
    "executeStats0.numDiscardedOps": "discardedOps numDiscardedOps",
    "executeStats0.dcacheStallCycles": "exec_context.thread_0.dcacheStallCycles",
    "commit.numCommittedDist": "commit.committed_per_cycle",
    "commit.committedInstType_0": "commit.op_class_0",
    "commit.committedInstType_1": "commit.op_class_1",
    "commit.commitEligibleSamples": "commit.bw_lim_events",
    "commit.functionCalls": "commit.function_calls commitStats0.functionCalls",
    "commitStats0.numInsts": "commit.committedInsts commit.instsCommitted exec_context.thread_0.numInsts",
    "commitStats0.numOps": "commit.committedOps commit.opsCommitted committedOps numOps exec_context.thread_0.numOps",
    "commitStats0.numMemRefs": "commit.refs commit.memRefs",
    "commitStats0.numLoadInsts": "commit.loads num_load_insts exec_context.thread_0.numLoadInsts",
    "commitStats0.numStoreInsts": "num_store_insts exec_context.thread_0.numStoreInsts",
    "commitStats0.numIntInsts": "commit.int_insts commit.integer num_int_insts exec_context.thread_0.numIntInsts",
    "commitStats0.numFpInsts": "commit.fp_insts commit.floating num_fp_insts exec_context.thread_0.numFpInsts",
    "commitStats0.numVecInsts": "commit.vec_insts commit.vector commit.vectorInstructions num_vec_insts "
    "exec_context.thread_0.numVecInsts",
    "commitStats0.committedInstType": "op_class op_class_0 committedInstType_0 "
    "exec_context.thread_0.statExecutedInstType",
    "commitStats0.committedControl": "committedControl_0",
    "exec_context.thread_0.numCallsReturns": "num_func_calls commitStats0.numCallsReturns",
    "rob.reads": "rob.rob_reads",
    "rob.writes": "rob.rob_writes",
    "workload.numSyscalls": "workload.num_syscalls",
}
for _file, _old in {"Int": "int", "Fp": "fp", "Vec": "vec", "VecPred": "pred", "CC": "cc", "Misc": "misc"}.items():
    for _access in ("Reads", "Writes"):
        _CPU_NAMES[f"executeStats0.num{_file}Reg{_access}"] = (
            f"{_old}_regfile_{_access.lower()} num_{_old}_register_{_access.lower()} "
            f"{_old.replace('pred', 'vecPred')}Regfile{_access} exec_context.thread_0.num{_file}Reg{_access}"
        )
for _file in ("Int", "Fp", "Vec"):
    _CPU_NAMES[f"executeStats0.num{_file}AluAccesses"] = (
        f"num_{_file.lower()}_alu_accesses exec_context.thread_0.num{_file}AluAccesses"
    )
_CPU_SPELLINGS = {old: name for name, spellings in _CPU_NAMES.items() for old in spellings.split()}

# Scalars that became an element of a vector.
_ELEMENTS = {
    "branchPred.lookups": "branchPred.lookups_0::total",
    "commit.branches": "commitStats0.committedControl::IsControl",
    "num_conditional_control_insts": "commitStats0.committedControl::IsCondControl",
    "exec_context.thread_0.numCondCtrlInsts": "commitStats0.committedControl::IsCondControl",
}
# 25.1 bundles the cycles that a stage spent in each state into a vector (gem5's pull requests 2510, 2517 and 2518).
# The states are in lower case here, since the stages differ in that.
_STATES = {
    "fetch.status": {
        "running": "fetch.cycles",
        "idle": "fetch.idleCycles",
        "squashing": "fetch.squashCycles",
        "blocked": "fetch.blockedCycles",
        "trappending": "fetch.pendingTrapStallCycles",
        "quiescepending": "fetch.pendingQuiesceStallCycles",
        "itlbwait": "fetch.tlbCycles",
        "icachewaitresponse": "fetchStats0.icacheStallCycles",
        "icachewaitretry": "fetch.icacheWaitRetryStallCycles",
    },
    "decode.status": {
        "running": "decode.runCycles",
        "idle": "decode.idleCycles",
        "squashing": "decode.squashCycles",
        "blocked": "decode.blockedCycles",
        "unblocking": "decode.unblockCycles",
    },
    "rename.status": {
        "running": "rename.runCycles",
        "idle": "rename.idleCycles",
        "squashing": "rename.squashCycles",
        "blocked": "rename.blockCycles",
        "unblocking": "rename.unblockCycles",
        "serializestall": "rename.serializeStallCycles",
    },
    "iew.dispatchStatus": {
        "idle": "iew.idleCycles",
        "squashing": "iew.squashCycles",
        "blocked": "iew.blockCycles",
        "unblocking": "iew.unblockCycles",
    },
}
_CACHE_SPELLINGS = {
    "blocked": "blockedCauses",
    "tags.replacements": "replacements",
    "tags.tag_accesses": "tags.tagAccesses",
    "tags.data_accesses": "tags.dataAccesses",
    "prefetcher.num_hwpf_issued": "prefetcher.pfIssued",
    "unused_prefetches": "prefetcher.pfUnused",
    "unusedPrefetches": "prefetcher.pfUnused",
}
# Until 20.1 the controller and its DRAM were one object.
_DRAM_STATS = re.compile(
    r"tot(?:Q|Bus|MemAcc)Lat|(?:read|write)RowHits|perBank(?:Rd|Wr)Bursts|bytesPerActivate"
    r"|bytes_(?:read|inst_read|written)|num_(?:reads|writes|other)"
)
_DRAM_BYTES = {
    "bytesReadDRAM": "dram.dramBytesRead",
    "dram.bytesRead": "dram.dramBytesRead",
    "bytesWritten": "dram.dramBytesWritten",
    "dram.bytesWritten": "dram.dramBytesWritten",
}
_RUBY_HISTOGRAMS = {
    "latency_hist": "m_latencyHistSeqr",
    "hit_latency_hist": "m_hitLatencyHistSeqr",
    "miss_latency_hist": "m_missLatencyHistSeqr",
    "outstanding_req_hist": "m_outstandReqHistSeqr",
    "delayHist": "delayHistogram",
}
_RUBY_DEMAND = re.compile(r"(?:m_)?demand_(hits|misses|accesses)")
_RUBY_REQUEST = re.compile(r"(\w+)\.((?:hit_|miss_)?latency_hist)(?:_seqr)?")
_CACHE_COMMAND = re.compile(r"([A-Z][A-Za-z]+)_(\w+)")
_BUS_STATS = re.compile(r"trans_dist|pkt_count|pkt_size|snoop_fanout|(?<=snoop_filter\.)\w+")
# `iq.iqInstsAdded` became `instsAdded`, `iew.iewIdleCycles` `iew.idleCycles`, and `fetch.Cycles` `fetch.cycles`.
_STAGE_PREFIX = re.compile(r"(?:iq\.iq|(iew\.)iew|(fetch\.|decode\.|rename\.))([A-Z])(?=[a-z])")
_RENAMED_OBJECTS = {
    "iew.lsq.thread": "lsq",
    "memDep": "MemDepUnit__",
    "thread0.": "thread_0.",
    "dtb.": "mmu.dtb.",
    "itb.": "mmu.itb.",
}


def respell(component: str, stat: str, element: str) -> tuple[str, str]:
    """A stat below `component`, and its element if it is a vector (what follows `::`), as 24.0 has them."""
    if component == CPU:
        return _cpu_stat(stat, element)
    if component in CACHES:
        return _cache_stat(stat, element)
    if component == MEMORY:
        return _memory_stat(stat, element), element
    if component == RUBY:
        return _ruby_stat(stat), element
    if component in BUSES:
        return _BUS_STATS.sub(lambda match: _camel_case(match[0]), stat), element
    return stat, element


def _cpu_stat(stat: str, element: str) -> tuple[str, str]:
    if name := _STATES.get(stat, {}).get(element.lower()):
        return name, ""
    if not element and stat in _ELEMENTS:
        stat, _, element = _ELEMENTS[stat].partition("::")
        return stat, element
    for old, new in _RENAMED_OBJECTS.items():
        if stat.startswith(old):
            parents, dot, leaf = stat.removeprefix(old).rpartition(".")
            stat = new + parents + dot + _camel_case(leaf)
    if match := _STAGE_PREFIX.match(stat):
        stat = (match[1] or match[2] or "") + match[3].lower() + stat[match.end() :]
    if stat in _CPU_SPELLINGS:
        return _CPU_SPELLINGS[stat], element
    return _camel_case(stat.removeprefix("iq.")) if stat.startswith("iq.") else stat, element


def _cache_stat(stat: str, element: str) -> tuple[str, str]:
    if stat in _CACHE_SPELLINGS:
        return _CACHE_SPELLINGS[stat], element
    if "." in stat or "_" not in stat:
        return stat, element
    if match := _RUBY_DEMAND.fullmatch(stat):
        return f"demand{match[1].title()}", element or "total"
    if match := _CACHE_COMMAND.fullmatch(stat):
        return f"{match[1]}.{_camel_case(match[2])}", element
    return _camel_case(stat.removeprefix("m_")), element


def _memory_stat(stat: str, element: str) -> str:
    if not element and stat in _DRAM_BYTES:
        return _DRAM_BYTES[stat]
    own = stat.removeprefix("dram.")
    return f"dram.{_camel_case(own)}" if _DRAM_STATS.fullmatch(own) else stat


def _ruby_stat(stat: str) -> str:
    if match := _RUBY_REQUEST.fullmatch(stat):
        return f"RequestType.{match[1]}.{match[2]}_seqr"
    return _RUBY_HISTOGRAMS.get(stat.removesuffix("_seqr"), stat)


def _camel_case(name: str) -> str:
    first, *others = name.split("_")
    return first + "".join(word[:1].upper() + word[1:] for word in others)
