"""Where one run's cycles went."""

from glob import escape
from pathlib import Path

import numpy as np
import pandas as pd

from uarchlab.localize.accounting.gem5_o3 import fullest_cycles, printed_width
from uarchlab.localize.accounting.top_down import Breakdown, top_down
from uarchlab.localize.pair_rates import RunRates
from uarchlab.localize.stalls.description import description_of
from uarchlab.support.errors import InputError, listing
from uarchlab.traces.architecture_file import find_configuration, read_architecture
from uarchlab.traces.dataset import TOTALS, Dataset, counts
from uarchlab.traces.runs import read_run


def breakdown(run: str | Path, dumps: str | None = None, width: int | None = None) -> Breakdown:
    """The top-down account of a file, one run's folder, a folder of workloads or a dataset of one design.

    `dumps` picks some of gem5's, as in `2-`. `width` is the slots of a cycle, for a run that does not tell them.
    """
    if width is not None and width < 1:
        raise InputError(f"the width must be at least 1, not {width}")
    found = _account(Path(run), dumps, width)
    if not found.top_down:
        raise InputError(f"{run}: has no top-down account: {next(iter(found.skipped.values()))}")
    return found


def _account(run: Path, dumps: str | None, width: int | None) -> Breakdown:
    dataset = read_run(run, dumps, needs_totals=False)
    _check(run, dataset)
    rates = RunRates.of_run(dataset)
    # One table of all workloads no longer tells a narrow core from one that never used its width.
    if not width and not dataset.single_run and _may_differ_in_width(rates):
        places = {workload: _place_of(workload, run) for workload in rates.workloads}
        if all(places.values()):
            return Breakdown.of({name: _account(place, dumps, None) for name, place in places.items() if place})
    return top_down(rates, description_of(dataset).name, width or _known_width(run, dataset, rates))


def _check(run: Path, dataset: Dataset) -> None:
    designs = dataset.counters["design"].unique()
    if len(designs) > 1:
        raise InputError(f"{run}: holds {len(designs):,} designs ({listing(designs, most=3)}); give the runs of one")
    names = TOTALS + dataset.counter_names
    events = counts(dataset.counters, names)
    if damaged := [names[column] for column in np.flatnonzero((np.isinf(events) | (events < 0)).any(0))]:
        raise InputError(f"{run}: is damaged: it has negative or infinite counts of {listing(damaged, most=3)}")


def _may_differ_in_width(rates: RunRates) -> bool:
    fullest = fullest_cycles(rates)
    return fullest.size > 0 and len(np.unique(fullest.max(0))) > 1


def _place_of(workload: str, run: Path) -> Path | None:
    places = [path for name in (escape(workload), f"{escape(workload)}.*") for path in run.glob(name)]
    return places[0] if len(places) == 1 else None


def _known_width(path: Path, dataset: Dataset, rates: RunRates) -> int | None:
    """From the dataset's architectures, a simulator's configuration beside the run, or gem5's histograms."""
    if (table := dataset.architectures) is not None and "width" in table:
        declared = table["width"][table["architecture"].isin(dataset.designs["architecture"])]
        if (widths := pd.to_numeric(declared, errors="coerce").dropna()).ge(1).any():
            return int(widths.max())
    formats = set(dataset.measured["format"])
    # A stats.txt has its configuration beside it, but other files may lie among those of other designs.
    folder = path.parent if path.name.startswith("stats.txt") else path
    if formats & {"gem5", "champsim"} and folder.is_dir() and (configuration := find_configuration(folder)):
        width = read_architecture(configuration).get("width")
        if isinstance(width, float | int) and width >= 1 and (path == folder or configuration.parent == folder):
            return int(width)
    return printed_width(rates.counters) if "gem5" in formats else None
