"""Measure how much of each buggy design's loss `split_loss` leaves unexplained, and what it names for each kind of bug.

DATASET is a dataset or a folder of raw runs. A case is a design that loses over 1% of its IPC against its reference.
A case's unexplained share is the sum over workloads of |unexplained| over that of |loss|, so nothing cancels.
`offsetting` is the sum of the causes' sizes over the size of their sum: 1 if none stands against the loss.
"""

import argparse
import time
from pathlib import Path

import pandas as pd

from uarchlab.localize.accounting.loss import split_loss
from uarchlab.localize.pair_rates import Counters, PairRates
from uarchlab.localize.pairs import pair_traces
from uarchlab.localize.stalls.description import description_of
from uarchlab.traces.dataset import BUG_FREE, TOTALS, Dataset, counts
from uarchlab.traces.runs import read_designs

LEAST_IMPACT = 0.01


def references(dataset: Dataset) -> dict[str, str]:
    """The declared one, or else the bug-free design of the same architecture."""
    designs = dataset.labels
    bug_free = designs[designs["unit"] == BUG_FREE].reset_index().groupby("architecture")["design"].first()
    chosen = designs["reference"].fillna(designs["architecture"].map(bug_free))
    return chosen[designs["unit"] != BUG_FREE].dropna().to_dict()


def measure(dataset: Dataset) -> pd.DataFrame:
    description, counters = description_of(dataset), Counters(TOTALS + dataset.counter_names)
    events, cases = counts(dataset.counters, counters.names), []
    for design, (pairs, _) in pair_traces(dataset, references(dataset), description).items():
        rates = PairRates.of(pairs, events, counters)
        before, after = rates.cpi
        if (1 - before / after).mean() <= LEAST_IMPACT:
            continue
        start = time.process_time()
        losses = split_loss(rates, description.name)
        seconds = time.process_time() - start
        sizes = {loss.cause: loss.cycles.sum() for loss in losses}
        cases.append(
            {
                "bug_type": dataset.labels["bug_type"][design],
                "unexplained": abs(losses[-1].cycles).sum() / abs(after - before).sum(),
                "offsetting": sum(map(abs, sizes.values())) / abs(sum(sizes.values())),
                "cpu_seconds": seconds,
                "largest": max(sizes, key=sizes.__getitem__),
            }
        )
    return pd.DataFrame(cases)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path, metavar="DATASET")
    parser.add_argument("--designs", type=Path, help="the labels, for a folder of raw runs")
    arguments = parser.parse_args()
    cases = measure(read_designs(arguments.dataset, arguments.designs))
    print(f"{len(cases)} cases")
    print(cases.quantile([0.5, 0.9, 1], numeric_only=True).round(3).to_string(), end="\n\n")
    by_kind = cases.groupby("bug_type").agg(
        cases=("largest", "size"),
        unexplained=("unexplained", "median"),
        most_often_largest=("largest", lambda causes: "{} ({})".format(*next(causes.value_counts().items()))),
    )
    print(by_kind.round(3).to_string())


if __name__ == "__main__":
    main()
