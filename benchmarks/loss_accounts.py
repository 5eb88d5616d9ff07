"""Measure how much of each buggy design's loss `split_loss` leaves unexplained, and what it names for each kind of bug.

DATASET is a dataset or a folder of raw runs. A case is a design that loses over 1% of its IPC against its reference.
A case's unexplained share is the sum over workloads of |unexplained| over that of |loss|, so nothing cancels.
`offsetting` is the sum of the causes' sizes over the size of their sum: 1 if none stands against the loss.
"""

import argparse
import time
from pathlib import Path

import pandas as pd

from uarchlab.localize.accounting.causes import Cause
from uarchlab.localize.accounting.loss import split_loss
from uarchlab.localize.stalls.general.cases import PairSet, labelled_cases
from uarchlab.traces.runs import read_designs

# The counters place these, but no counted event stands behind them.
ONLY_LOCATED = {Cause.FETCH_LATENCY.words, Cause.MISPREDICTION_PENALTY.words, Cause.RENAME_BANDWIDTH.words}


def measure(source: Path, designs: Path | None) -> pd.DataFrame:
    rows = []
    for case in labelled_cases("", PairSet(source=source), read_designs(source, designs)):
        if case.alone:
            continue
        rates, start = case.findings.rates, time.process_time()
        losses = split_loss(rates, case.source)
        seconds = time.process_time() - start
        whole = abs(rates.cpi[1] - rates.cpi[0]).sum()
        located = sum(abs(loss.cycles).sum() for loss in losses if loss.cause in ONLY_LOCATED)
        sizes = {loss.cause: loss.cycles.sum() for loss in losses}
        rows.append(
            {
                "kind": case.kind,
                "unexplained": abs(losses[-1].cycles).sum() / whole,
                "or_only_located": (abs(losses[-1].cycles).sum() + located) / whole,
                "offsetting": sum(map(abs, sizes.values())) / abs(sum(sizes.values())),
                "cpu_seconds": seconds,
                "largest": max(sizes, key=sizes.__getitem__),
            }
        )
    return pd.DataFrame(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path, metavar="DATASET")
    parser.add_argument("--designs", type=Path, help="the labels, for a folder of raw runs")
    arguments = parser.parse_args()
    cases = measure(arguments.dataset, arguments.designs)
    print(f"{len(cases)} cases")
    print(cases.quantile([0.5, 0.9, 1], numeric_only=True).round(3).to_string(), end="\n\n")
    by_kind = cases.groupby("kind").agg(
        cases=("largest", "size"),
        unexplained=("unexplained", "median"),
        most_often_largest=("largest", lambda causes: "{} ({})".format(*next(causes.value_counts().items()))),
    )
    print(by_kind.round(3).to_string())


if __name__ == "__main__":
    main()
