"""Checks on each trace: the windows of one workload on one design."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from pydantic import Field

from uarchlab.support.settings import Settings
from uarchlab.traces.dataset import TOTALS, TRACE, Dataset, counts, trace_starts
from uarchlab.validation.checks import Check, Failure, Summary

_IMPOSSIBLE_IPC = 1000
_WRAPPED = 2.0**63
_VALUES_AT_ONCE = 1 << 18


class Limits(Settings):
    lowest_ipc: float = Field(0.005, ge=0, description="of a whole trace")
    highest_ipc: float = Field(12, gt=0, description="of any window, per core")
    rising_share: float = Field(0.75, gt=0, le=1, description="of a trace's counters that may only rise")


class _Traces:
    """Reduces per-window flags to per-trace ones."""

    def __init__(self, windows: pd.DataFrame) -> None:
        self.windows = windows
        self.starts = trace_starts(windows)
        self.lengths = np.diff(self.starts, append=len(windows))

    def column(self, name: str) -> np.ndarray:
        return self.windows[name].to_numpy(dtype=np.float64, na_value=np.nan)

    def total(self, values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, self.starts, dtype=np.float64)

    def any(self, flags: np.ndarray) -> np.ndarray:
        return np.logical_or.reduceat(flags, self.starts)

    def steps(self, values: np.ndarray) -> np.ndarray:
        """Each window's change from the one before; NaN for a trace's first."""
        steps = values - np.roll(values, 1, axis=0)
        steps[self.starts] = np.nan
        return steps

    def first_row(self, flags: np.ndarray, trace: int) -> int:
        start = self.starts[trace]
        return int(start + flags[start : start + self.lengths[trace]].argmax())

    def check_windows(
        self, name: str, rule: str, flags: np.ndarray, cause: str, counters: tuple[str, ...] = ()
    ) -> Check:
        """No window may be flagged. `cause` is formatted with the columns of the first that is."""

        def explain(trace: int) -> str:
            row = self.first_row(flags, trace)
            return cause.format(**{key: f"{self.windows[key].iat[row]:.12g}" for key in ["window", *TOTALS]})

        return Check(
            name,
            rule,
            self.total(flags),
            explain,
            counters=lambda trace: counters,
            counted="the windows that break this rule",
        )


def summarise_traces(dataset: Dataset, limits: Limits) -> Summary:
    traces = _Traces(dataset.counters)
    with np.errstate(invalid="ignore", divide="ignore"):
        checks = [
            *_window_checks(traces),
            *_count_checks(traces, dataset.counter_names, limits),
            *_ipc_checks(traces, limits),
        ]
    return Summary(
        "traces",
        "traces (one workload on one design)",
        dataset.counters[TRACE].iloc[traces.starts].reset_index(drop=True),
        checks,
    )


def damaged_traces(dataset: Dataset) -> list[Failure]:
    """The failures that hold whatever the core's speed."""
    return summarise_traces(dataset, Limits(lowest_ipc=0, highest_ipc=_IMPOSSIBLE_IPC)).all_failures()


def _window_checks(traces: _Traces) -> list[Check]:
    window = traces.column("window")
    steps = traces.steps(window)
    in_order = (steps == 0) | (steps == 1)
    in_order[traces.starts] = window[traces.starts] == 0
    return [
        traces.check_windows(
            "duplicate_windows",
            "No window stands twice in a trace",
            steps == 0,
            "window {window} stands more than once",
        ),
        traces.check_windows(
            "gaps_in_windows",
            "No window is missing: they are numbered from 0, with no gap",
            ~in_order,
            "windows must go 0, 1, 2, ...; the one before window {window} is missing",
        ),
    ]


def _count_checks(traces: _Traces, counters: list[str], limits: Limits) -> list[Check]:
    names = np.array([*TOTALS, *counters])
    shape = (len(traces.starts), len(names))
    measured, non_finite, negative, rises, falls = (np.zeros(shape, dtype=bool) for _ in range(5))
    width = max(1, _VALUES_AT_ONCE // max(1, len(traces.windows)))
    for start in range(0, len(names), width):
        index = slice(start, start + width)
        values = counts(traces.windows, names[index].tolist())
        steps = traces.steps(values)
        measured[:, index] = traces.any(~np.isnan(values))
        non_finite[:, index] = traces.any(
            (np.abs(values) >= _WRAPPED) | (np.isnan(values) & np.isin(names[index], TOTALS))
        )
        negative[:, index] = traces.any(values < 0)
        rises[:, index] = traces.any(steps > 0)
        falls[:, index] = traces.any(steps < 0)

    def first_window(bad: np.ndarray, trace: int, flag: Callable[[np.ndarray], np.ndarray]) -> str:
        row = traces.first_row(flag(traces.column(names[bad[trace]][0])), trace)
        return f"window {traces.windows['window'].iat[row]}"

    only_rise = rises & ~falls
    share = only_rise.sum(axis=1) / np.maximum((rises | falls).sum(axis=1), 1)
    # Over three or four windows a warming core can rise throughout, unless the windows themselves grow.
    cycles = traces.column("cycles")
    growing = only_rise[:, TOTALS.index("cycles")] & (
        cycles[traces.starts + traces.lengths - 1] >= 1.5 * cycles[traces.starts]
    )
    can_tell = (traces.lengths >= 5) | ((traces.lengths >= 3) & growing)
    return [
        Check(
            "no_counters",
            "Each trace has a counter besides instructions and cycles",
            (~measured[:, len(TOTALS) :].any(axis=1)).astype(int),
            lambda trace: "no counter but instructions and cycles was measured",
        ),
        Check(
            "non_finite_counts",
            "No counter is NaN, infinite or wrapped round, and no total is missing",
            non_finite.sum(axis=1),
            lambda trace: (
                "is missing, NaN or impossibly large in "
                + first_window(non_finite, trace, lambda values: ~(np.abs(values) < _WRAPPED))
            ),
            counters=lambda trace: names[non_finite[trace]].tolist(),
            counted="the counters that break this rule",
        ),
        Check(
            "negative_counts",
            "No counter is negative in any window",
            negative.sum(axis=1),
            lambda trace: "is negative in " + first_window(negative, trace, lambda values: values < 0),
            counters=lambda trace: names[negative[trace]].tolist(),
            counted="the counters that break this rule",
        ),
        Check(
            "share_of_counters_that_only_rise",
            f"Counts are not cumulative: at most {limits.rising_share:.0%} of a trace's counters only rise",
            np.where(can_tell, share, 0),
            lambda trace: (
                f"{share[trace]:.0%} of the counters only rise, so the trace looks cumulative; "
                "each window must hold its own events alone"
            ),
            high=limits.rising_share,
            counters=lambda trace: names[only_rise[trace]].tolist(),
            counted="the share of its changing counters that never fall",
        ),
    ]


def _ipc_checks(traces: _Traces, limits: Limits) -> list[Check]:
    instructions, cycles = traces.column("instructions"), traces.column("cycles")
    ipc = traces.total(instructions) / traces.total(cycles)
    return [
        traces.check_windows(
            "windows_with_implausible_ipc",
            f"No window has zero cycles, or an IPC over {limits.highest_ipc:g}",
            (cycles == 0) | ((cycles > 0) & (instructions > limits.highest_ipc * cycles)),
            "window {window} has {instructions} instructions in {cycles} cycles; "
            f"an IPC over {limits.highest_ipc:g} is implausible",
            tuple(TOTALS),
        ),
        Check(
            "ipc",
            f"Each trace has an IPC between {limits.lowest_ipc:g} and {limits.highest_ipc:g}",
            ipc,
            lambda trace: f"an IPC of {ipc[trace]:.3g} is implausible",
            low=limits.lowest_ipc,
            high=limits.highest_ipc,
            counters=lambda trace: TOTALS,
            counted="its instructions per cycle",
        ),
    ]
