"""The parameters of an out-of-order core and its memory system."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

LINE_BYTES = 64

# The models' tables have these sizes.
MAX_WINDOW = 1024
MAX_UNITS = 16
MAX_PREDICTOR_ENTRIES = 65536
MAX_RETURN_STACK = 64
MAX_MSHRS = 64
MAX_L1_KIB = 1024
MAX_L2_KIB = 16384
MAX_L3_KIB = 65536


def _parameter(description: str, low: float, high: float, default: Any = ...) -> Any:
    return Field(default, description=description, ge=low, le=high)


def _is_power_of_two(number: int) -> bool:
    return number.bit_count() == 1


class Architecture(BaseModel):
    """What the designers intended. Defaults follow gem5's out-of-order core and classic caches."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    architecture: str = Field("custom", description="Name", min_length=1)
    width: int = _parameter("Instructions fetched, decoded, renamed and committed a cycle", 1, 16)
    rob: int = _parameter("Reorder buffer entries", 4, MAX_WINDOW)
    iq: int = _parameter("Issue queue entries", 2, MAX_WINDOW)
    lq: int = _parameter("Load queue entries", 1, MAX_WINDOW)
    sq: int = _parameter("Store queue entries", 1, MAX_WINDOW)
    int_regs: int = _parameter("Physical integer registers", 34, MAX_WINDOW)
    fp_regs: int = _parameter("Physical floating-point registers", 34, MAX_WINDOW)
    alus: int = _parameter("Integer units, which also resolve branches", 1, MAX_UNITS)
    mem_ports: int = _parameter("Loads and stores issued a cycle", 1, MAX_UNITS)
    mul_latency: int = _parameter("Cycles of an integer multiply", 1, 100)
    fp_latency: int = _parameter("Cycles of an FP add; a multiply takes 1 more, a fused one 2", 1, 100)
    l1d_kib: int = _parameter("L1 data cache size, KiB", 1, MAX_L1_KIB)
    l1d_ways: int = _parameter("L1 data cache ways", 1, 64)
    l1d_latency: int = _parameter("Cycles of an L1 data lookup; load to use takes one more", 1, 100)
    l1i_kib: int = _parameter("L1 instruction cache size, KiB", 1, MAX_L1_KIB)
    l2_kib: int = _parameter("L2 size, KiB", 1, MAX_L2_KIB)
    l2_ways: int = _parameter("L2 ways", 1, 64)
    l2_latency: int = _parameter("Cycles of an L2 lookup", 1, 200)
    predictor: Literal["tournament", "bimode"] = Field(description="Branch direction predictor")
    predictor_entries: int = _parameter("Entries in each of its tables", 1, MAX_PREDICTOR_ENTRIES)
    btb_entries: int = _parameter("Branch target buffer entries", 1, MAX_PREDICTOR_ENTRIES)
    frontend_depth: int = _parameter("Cycles from fetch to decode", 1, 30)
    clock_ghz: float = _parameter("Clock, GHz; it sets how many cycles memory takes", 0.1, 10)

    extra_issue_width: int = _parameter("Instructions issued a cycle beyond `width`", 0, 16, 2)
    squash_width: int = _parameter("Wrong-path instructions dropped a cycle", 1, MAX_WINDOW, 8)
    fetch_queue: int = _parameter("Fetch queue entries", 1, 256, 32)
    return_stack: int = _parameter("Return address stack entries", 1, MAX_RETURN_STACK, 16)
    multipliers: int = _parameter("Integer multiply and divide units", 1, MAX_UNITS, 1)
    fp_units: int = _parameter("Floating-point units", 1, MAX_UNITS, 2)
    div_latency: int = _parameter("Cycles of an integer divide, unpipelined", 1, 200, 20)
    fp_div_latency: int = _parameter("Cycles of a floating-point divide, unpipelined", 1, 200, 12)
    fp_sqrt_latency: int = _parameter("Cycles of a square root, unpipelined", 1, 200, 24)
    l1i_ways: int = _parameter("L1 instruction cache ways", 1, 64, 8)
    l1i_latency: int = _parameter("Cycles of an L1 instruction lookup", 1, 100, 1)
    l1d_mshrs: int = _parameter("L1 data cache MSHRs", 1, MAX_MSHRS, 10)
    l2_mshrs: int = _parameter("L2 MSHRs", 1, MAX_MSHRS, 20)
    l3_kib: int = _parameter("L3 size, KiB; 0 for none", 0, MAX_L3_KIB, 0)
    l3_ways: int = _parameter("L3 ways", 1, 64, 16)
    l3_latency: int = _parameter("Cycles of an L3 lookup", 1, 200, 24)
    l3_mshrs: int = _parameter("L3 MSHRs", 1, MAX_MSHRS, 32)
    prefetcher: Literal["none", "spp"] = Field("none", description="L2 prefetcher: none, or signature path")
    cache_bus_latency: int = _parameter("Cycles to the next cache level and back", 0, 100, 3)
    memory_bus_latency: int = _parameter("Cycles from the last cache to memory and back", 0, 200, 12)
    memory_latency_ns: float = _parameter("Memory latency, ns", 1, 500, 30.0)
    memory_gib_per_s: float = _parameter("Memory bandwidth, GiB/s", 1, 1000, 12.8)

    @model_validator(mode="after")
    def _check_tables_can_be_indexed(self) -> Self:
        for table in ("predictor_entries", "btb_entries"):
            if not _is_power_of_two(getattr(self, table)):
                raise ValueError(f"{table} must be a power of two")
        for cache in ("l1i", "l1d", "l2", "l3"):
            kib, ways = getattr(self, f"{cache}_kib"), getattr(self, f"{cache}_ways")
            sets, rest = divmod(kib * 1024, ways * LINE_BYTES)
            if kib and (rest or not _is_power_of_two(sets)):
                raise ValueError(
                    f"{cache}_kib {kib} and {cache}_ways {ways} must give a number of sets that is "
                    f"a power of two, with {LINE_BYTES}-byte lines"
                )
        return self
