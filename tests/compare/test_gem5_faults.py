"""Faults of gem5's O3 CPU that no dataset holds. Each moves its own counters, and others that could mislead."""

import numpy as np
import pytest

from uarchlab.localize.pair_rates import Counters, PairRates
from uarchlab.workflows.general import load_general_model

# Per instruction.
HEALTHY = {
    "cycles": 1.0,
    "decode.squashCycles": 0.02,
    "decode.decodedInsts": 2.5,
    "decode.idleCycles": 0.1,
    "decode.unblockCycles": 0.03,
    "rename.idleCycles": 0.15,
    "rename.unblockCycles": 0.1,
    "rename.renamedInsts": 2.43,
    "rename.IQFullEvents": 0.05,
    "rename.ROBFullEvents": 0.02,
    "rename.serializing": 0.008,
    "rename.serializeStallCycles": 0.2,
    "iew.dispatchedInsts": 2.3,
    "iew.consumerInst": 2.0,
    "iew.instsToCommit": 2.1,
    "iew.writebackCount": 2.095,
    "executeStats0.numInsts": 2.103,
    "statFuBusy::MemRead": 0.01,
    "lsq0.loadToUse::sum": 1.0,
    "lsq0.loadToUse::total": 0.3,
    "MemDepUnit__0.insertedLoads": 0.35,
    "MemDepUnit__0.conflictingLoads": 0.17,
    "dcache.demandMissLatency::total": 500,
    "dcache.blockedCycles::no_mshrs": 0.001,
}
SLOW_LOADS = {"lsq0.loadToUse::sum": 1.4}
FULL_ISSUE_QUEUE = {"rename.IQFullEvents": 0.3, "iew.consumerInst": 1.9}
RESTARTS = {"decode.unblockCycles": 0.2, "rename.idleCycles": 0.3}
FAULTS = {
    ("rename", "bandwidth"): {"rename.unblockCycles": 0.9, **RESTARTS},
    ("rename", "latency"): {"rename.renamedInsts": 2.7, "decode.decodedInsts": 2.77},
    ("rob", "capacity"): {"rename.ROBFullEvents": 0.03, "rename.IQFullEvents": 0, "iew.consumerInst": 1.9},
    ("execute", "bandwidth"): {"iew.writebackCount": 2.08, **SLOW_LOADS},
    ("lsq", "ports"): {"executeStats0.numInsts": 2.25, **SLOW_LOADS},
    ("lsq", "memory-dependence"): {"MemDepUnit__0.conflictingLoads": 0.33, **FULL_ISSUE_QUEUE},
    ("memory", "mshr"): {
        "dcache.blockedCycles::no_mshrs": 0.4,
        "executeStats0.numInsts": 2.4,
        "statFuBusy::MemRead": 0.4,
        **FULL_ISSUE_QUEUE,
    },
    ("memory", "l1d"): {"dcache.demandMissLatency::total": 650, "rename.serializeStallCycles": 0.35},
}


@pytest.mark.parametrize(("unit", "part"), FAULTS)
def test_the_cause_ranks_ahead_of_its_consequences(unit, part):
    faulty = HEALTHY | {"cycles": 1.15} | FAULTS[unit, part]
    values = np.array([[list(HEALTHY.values())], [list(faulty.values())]])
    rates = PairRates(Counters(list(HEALTHY)), ["work"], values, np.full((2, 1), 2.0))
    first = load_general_model().rank(rates, "gem5")[0]
    assert (first.unit, first.part) == (unit, part)
