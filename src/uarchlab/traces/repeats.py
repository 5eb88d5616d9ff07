"""Repeated runs of one workload as one: their mean, and its standard errors."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from uarchlab.traces.dataset import TOTALS, counts
from uarchlab.traces.joining import join_windows
from uarchlab.traces.reading import Reading


def mean_of(runs: Sequence[Reading]) -> Reading:
    """Runs with different numbers of windows are first cut as the run of median length is."""
    if len(runs) == 1:
        return runs[0]
    instructions, cycles = np.array([totals(run) for run in runs]).T
    clocks = [run.clock_ghz for run in runs if run.clock_ghz]
    with np.errstate(invalid="ignore", divide="ignore"):
        cpi_error = _standard_error(cycles / instructions, [run.cpi_error for run in runs])
        clock_ghz = time_error = None
        if len(clocks) == len(runs):
            times = cycles / clocks
            clock_ghz = clocks[0] if len(set(clocks)) == 1 else float(cycles.sum() / times.sum())
            time_error = _standard_error(times / instructions, [run.time_error for run in runs])
        windows = _mean_windows([run.windows for run in runs])
    return Reading(windows, clock_ghz, sum(run.repeats or 1 for run in runs), cpi_error, time_error)


def totals(run: Reading) -> tuple[float, float]:
    """Its instructions and cycles."""
    return float(np.nansum(run.windows["instructions"].to_numpy())), float(np.nansum(run.windows["cycles"].to_numpy()))


def _standard_error(values: np.ndarray, stated: list[float | None]) -> float:
    """Of the mean, as a share of it.

    The scatter of the values includes the noise that each of them states, so the two are not added. But a few values
    can agree by chance, so the error is no less than the stated ones imply.
    """
    scatter = float(np.std(values - values[0], ddof=1) / np.sqrt(len(values)) / values.mean())
    errors = [error for error in stated if error is not None]
    return max(scatter, float(np.linalg.norm(errors)) / len(errors)) if len(errors) == len(stated) else scatter


def _mean_windows(parts: list[pd.DataFrame]) -> pd.DataFrame:
    joined = join_windows([part.sort_values("window") if "window" in part else part for part in parts])
    names = TOTALS + [name for name in joined.columns.tolist() if name not in (*TOTALS, "window")]
    runs = np.split(counts(joined, names), np.cumsum([len(part) for part in parts])[:-1])
    if len({len(run) for run in runs}) > 1:
        edges = _edges(sorted(runs, key=len)[len(runs) // 2])
        runs = [_resample(run, edges) for run in runs]
    mean = np.nansum(runs, axis=0) / np.sum(~np.isnan(runs), axis=0)
    # A missing total or a negative count is damage, which must reach validation.
    mean[:, : len(TOTALS)] = np.mean([run[:, : len(TOTALS)] for run in runs], axis=0)
    least = np.fmin.reduce(runs)
    return pd.DataFrame(np.where(least < 0, least, mean), columns=names)


def _edges(run: np.ndarray) -> np.ndarray:
    """Where the windows start and end, as shares of the run's cycles."""
    elapsed = np.append(0, np.nancumsum(run[:, TOTALS.index("cycles")]))
    return elapsed / elapsed[-1]


def _resample(run: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The counts between `edges`, with each window's events spread evenly over it."""
    own = _edges(run)

    def between_edges(column: np.ndarray) -> np.ndarray:
        return np.diff(np.interp(edges, own, np.append(0, np.nancumsum(column)))).clip(
            min=np.fmin.reduce(column, initial=0)
        )

    values, unmeasured = (np.apply_along_axis(between_edges, 0, table) for table in (run, np.isnan(run) * 1.0))
    return np.where(unmeasured > 0, np.nan, values)
