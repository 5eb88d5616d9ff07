"""A run's behaviour on every design, in about 400 counts."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from uarchsim.inorder import costs, timing
from uarchsim.inorder.events import Events
from uarchsim.inorder.space import GRID, Numbers, Structures, structures


@dataclass(frozen=True, eq=False)
class Profile:
    """Misses and mispredictions freeze the whole pipeline, so each structure's cost adds to the others'."""

    kinds: np.ndarray  # instructions, by Kind
    register_reads: int
    pipeline_cycles: np.ndarray  # with no miss or misprediction, for D-cache hits of 1, 2, ... cycles
    icache_misses: np.ndarray  # by position in CACHES
    dcache_misses: np.ndarray
    writebacks: np.ndarray
    mispredicts: np.ndarray  # by position in BTBS

    def events(self, numbers: Numbers = None) -> Events:
        return self._events(structures(numbers))

    def everywhere(self) -> tuple[np.ndarray, np.ndarray]:
        """The cycles and the energy of all designs. With an axis for each structure, most terms stay small."""
        events = self._events(Structures(*np.indices(GRID, sparse=True)))
        return events.cycles.ravel(), costs.energy(events).ravel()

    def _events(self, designs: Structures) -> Events:
        icache, dcache, btb = designs
        with_dcache = (
            self.pipeline_cycles[timing.HIT_CYCLES - 1]
            + self.dcache_misses * timing.MISS_CYCLES
            + self.writebacks * timing.WRITEBACK_CYCLES
        )
        icache_misses, mispredicts = self.icache_misses[icache], self.mispredicts[btb]
        fetch_stalls = icache_misses * timing.MISS_CYCLES[icache] + mispredicts * timing.MISPREDICT_CYCLES[icache]
        return Events(
            designs,
            self.kinds,
            self.register_reads,
            with_dcache[dcache] + fetch_stalls,
            icache_misses,
            self.dcache_misses[dcache],
            self.writebacks[dcache],
            mispredicts,
        )

    def cycles(self, numbers: Numbers = None) -> np.ndarray:
        return self.events(numbers).cycles

    def energy(self, numbers: Numbers = None) -> np.ndarray:
        """In joules."""
        return costs.energy(self.events(numbers))

    def counters(self, numbers: Numbers = None) -> dict[str, np.ndarray]:
        return self.events(numbers).counters()

    def to_record(self) -> dict[str, Any]:
        """Integers and lists of them, for JSON or Parquet."""
        return {field.name: np.asarray(getattr(self, field.name)).tolist() for field in fields(self)}

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        counts: dict[str, Any] = {field.name: np.array(record[field.name], np.int64) for field in fields(cls)}
        counts["register_reads"] = int(record["register_reads"])
        return cls(**counts)
