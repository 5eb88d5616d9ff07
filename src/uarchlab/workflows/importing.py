"""From raw runs to a stored dataset."""

import logging
from pathlib import Path

from uarchlab.support.errors import listing
from uarchlab.support.outputs import check_replaceable
from uarchlab.traces.dataset import Dataset
from uarchlab.traces.runs import read_designs
from uarchlab.traces.storage import KIND, write_dataset


def import_runs(
    runs: str | Path,
    output: str | Path,
    designs: str | Path | None = None,
    *,
    layout: str | None = None,
    dumps: str | None = None,
    skip_empty: bool = False,
) -> Dataset:
    """Write the raw runs (or the tables) in `runs` as a dataset, labelled by the table `designs`.

    `layout` is the runs' path below `runs`, such as `{workload}/{design}/stats.txt`. `dumps` picks some of gem5's, as
    in `2-`. With `skip_empty`, empty runs are left out, with a warning for each.
    """
    check_replaceable(Path(output), KIND)
    dataset = read_designs(Path(runs), Path(designs) if designs else None, layout, dumps, skip_empty)
    write_dataset(dataset, Path(output))
    measured, listed = set(dataset.counters["design"].unique()), set(dataset.designs["design"])
    for cause, names in [("not in the designs table", measured - listed), ("no runs of", listed - measured)]:
        if names:
            logging.getLogger(__name__).warning("%s: %s: %s", runs, cause, listing(sorted(names)))
    return dataset
