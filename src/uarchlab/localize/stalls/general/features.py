"""The features that all faults are scored by. None names a unit, a counter or a workload, so what is learnt from
some faults and sources carries over to the others."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self, get_args

import numpy as np

from uarchlab.localize.pair_rates import PairRates
from uarchlab.localize.stalls.general.fault_table import Fault, FaultTable, Kind
from uarchlab.localize.stalls.general.symptoms import Movement, lost_cycles, measure

# Each feature with its weight before any training.
PRIOR = {
    "log_coverage": 1.0,  # of the share of the loss that the fault's symptoms account for together
    "change": 1.0,  # how far its first symptom moved, relative to its old value
    "event": 3.0,  # the coverage, by the fault's kind
    "latency": 3.0,
    "stall": 3.0,
    "limit": 4.0,
    "pressure": 1.5,
    "pattern": 1.5,
    "hidden": 0.0,
}
_KINDS = get_args(Kind)
# Set by hand. A fault that covers less of the loss is as good as unseen, and one that another cause explains keeps
# a tenth of its strength, so that it still ranks above the faults that show nothing.
_LEAST_COVERAGE, _EXPLAINED_AWAY = 0.02, 0.9


@dataclass(frozen=True)
class Findings:
    """The faults that the runs have counters for. `strengths` is faults x workloads, and `weights` add up to 1."""

    rates: PairRates
    table: FaultTable
    measured: dict[str, Movement]
    faults: list[Fault]
    strengths: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, rates: PairRates, table: FaultTable) -> Self:
        measured = {name: found for name, symptom in table.symptoms.items() if (found := measure(symptom, rates))}
        faults = [fault for fault in table.faults if all(name in measured for name in fault.shows)]
        strengths = np.zeros((len(faults), len(rates.workloads)))
        for row, fault in zip(strengths, faults, strict=True):
            row[:] = np.min([measured[name].strength for name in fault.shows], axis=0)
            causes = [measured[name].strength for name in fault.unless if name in measured]
            row *= 1 - _EXPLAINED_AWAY * np.max([0 * row, *causes], axis=0)
        # The square root lets workloads with a small loss have a say too.
        weights = np.sqrt(lost_cycles(rates) / rates.cpi[0]) * (rates.cpi[1] > rates.cpi[0])
        return cls(rates, table, measured, faults, strengths, weights / (weights.sum() or 1))

    @cached_property
    def coverage(self) -> np.ndarray:
        return self.strengths @ self.weights

    @cached_property
    def features(self) -> np.ndarray:
        """Faults x features, in the order of PRIOR."""
        coverage = self.coverage
        changes = np.array([self.measured[fault.shows[0]].change for fault in self.faults]).reshape(
            self.strengths.shape
        )
        by_kind = [coverage * [fault.kind == kind for fault in self.faults] for kind in _KINDS]
        change = (self.strengths * changes / (1 + changes)) @ self.weights
        return np.column_stack([np.log1p(coverage / _LEAST_COVERAGE), change, *by_kind])
