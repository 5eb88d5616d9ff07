"""What happens in a run on some designs, and the counters that follow from it."""

from dataclasses import dataclass

import numpy as np

from uarchsim.inorder.space import Structures
from uarchsim.inorder.timing import MISPREDICT_CYCLES, READS_MEMORY, WRITES_MEMORY
from uarchsim.tracing.trace import CONTROL_TRANSFERS, Kind

_WRONG_PATH_DECODES = 2  # of the instructions fetched after a mispredicted branch
_MULTIPLIER_KINDS = (Kind.MULTIPLY, Kind.DIVIDE)
_ALU_KINDS = (Kind.ALU, Kind.LOAD, Kind.STORE, Kind.ATOMIC, *CONTROL_TRANSFERS)  # addresses and comparisons too


@dataclass(frozen=True)
class Events:
    """`kinds` counts instructions by Kind. From `cycles` on, a field has a value for each design."""

    designs: Structures
    kinds: np.ndarray
    register_reads: int
    cycles: np.ndarray
    icache_misses: np.ndarray
    dcache_misses: np.ndarray
    writebacks: np.ndarray
    mispredicts: np.ndarray

    def count(self, kinds: tuple[Kind, ...]) -> int:
        return int(self.kinds[list(set(kinds))].sum())

    @property
    def instructions(self) -> int:
        return int(self.kinds.sum())

    @property
    def fetches(self) -> np.ndarray:
        """Fetch goes on down the wrong path, where it costs energy but leaves the I-cache as it was."""
        return self.instructions + self.mispredicts * MISPREDICT_CYCLES[self.designs.icache]

    @property
    def decoded(self) -> np.ndarray:
        return self.instructions + self.mispredicts * _WRONG_PATH_DECODES

    def counters(self) -> dict[str, np.ndarray]:
        """The counts behind the rates of the paper's Table III. The shifter is part of the ALU."""
        counts = {
            "instructions": self.instructions,
            "alu_accesses": self.count(_ALU_KINDS),
            "multiplies": self.count(_MULTIPLIER_KINDS),
            "decoded": self.decoded,
            "register_reads": self.register_reads,
            "predictor_lookups": self.count(CONTROL_TRANSFERS),
            "mispredicts": self.mispredicts,
            "icache_accesses": self.fetches,
            "icache_misses": self.icache_misses,
            "dcache_accesses": self.count(READS_MEMORY + WRITES_MEMORY),
            "dcache_misses": self.dcache_misses,
        }
        return {name: np.full(np.shape(self.cycles), count) for name, count in counts.items()}
