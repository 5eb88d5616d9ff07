"""The clock of the CPU that was measured. `stats.txt` has each clock domain's period, but not who belongs to it."""

import numpy as np

from uarchlab.traces.gem5.cpus import Cpu
from uarchlab.traces.gem5.dumps import Dumps

_DEFAULT_TICKS_PER_SECOND = 1e12
# A CPU starts and stops within a few cycles of its dump, so ticks over cycles is this near its period.
_SAME_PERIOD = 0.01


def clock_ghz(levels: dict[str, np.ndarray], events: Dumps, measured: list[Cpu], others: list[Cpu]) -> float | None:
    """Of the busiest of the `measured` CPUs. `levels` has each dump's periods, and `events` its counts."""
    cpu = max(measured, key=lambda cpu: events[cpu.cycles].sum())
    cycles = events[cpu.cycles]
    if not cycles.any():
        return None
    clocks = [stat for stat in levels if stat.endswith(".clock")]
    periods = {stat.removesuffix(".clock"): float(np.average(levels[stat], weights=cycles)) for stat in clocks}
    period = _period(cpu, {name: ticks for name, ticks in periods.items() if ticks > 0}, _observed(events, cpu, others))
    rates = [levels[name].max() for name in ("simFreq", "sim_freq") if name in levels]
    ghz = (rates[0] if rates else _DEFAULT_TICKS_PER_SECOND) / period / 1e9 if period else 0
    return float(ghz) if 0 < ghz < np.inf else None


def _observed(events: Dumps, cpu: Cpu, others: list[Cpu]) -> float | None:
    """Ticks over cycles, in the dumps in which `cpu` ran. It is above the period if the CPU was halted for a while."""
    ran = events[cpu.cycles] > 0
    cycles = events[cpu.cycles][ran].sum()
    ticks = events.total([name for name in ("simTicks", "sim_ticks") if name in events.rows])[ran].sum()
    switched_out = f"{cpu.path}.power_state.pwrStateResidencyTicks::OFF"
    turns: dict[tuple[str, int], float] = {}
    for other in others:
        turns[other.vector] = max(turns.get(other.vector, 0), events[other.cycles][ran].sum())
    if any(turns.values()) and switched_out in events.rows:
        ticks -= events[switched_out][ran].sum()
    else:
        cycles += sum(turns.values())  # gem5's scripts give all the CPUs of a core one clock
    return float(ticks / cycles) if ticks > 0 else None


def _period(cpu: Cpu, periods: dict[str, float], observed: float | None) -> float | None:
    """A domain that is the CPU's by its name; else one that the observed period confirms; else the system's."""
    system = cpu.path.partition(".")[0]
    named = [f"{cpu.path}.clk_domain", f"{system}.cpu_clk_domain"]
    if cpu.cluster != system:
        named.insert(1, f"{cpu.cluster}.clk_domain")
    if observed:
        periods = {name: ticks for name, ticks in periods.items() if ticks <= observed * (1 + _SAME_PERIOD)}
        nearest = sorted(periods, key=lambda name: abs(periods[name] - observed))
        named += [name for name in nearest if periods[name] >= observed * (1 - _SAME_PERIOD)]
    return next((periods[name] for name in [*named, f"{system}.clk_domain"] if name in periods), observed)
