"""CBC beside the plain way to write it: one default XGBoost classifier for each workload and class.

python benchmarks/cbc_training.py
"""

import time
from pathlib import Path

import pandas as pd
import xgboost

from uarchlab.localize.evaluation.ranking import true_ranks
from uarchlab.localize.method import make_method
from uarchlab.localize.selection import Selection, SelectionSettings, select_counters
from uarchlab.traces.dataset import BUG_FREE, Dataset, per_cycle
from uarchlab.traces.storage import read_dataset


def plain(training: Dataset, test: Dataset, selection: Selection) -> pd.DataFrame:
    scores = []
    for workload, windows in training.counters.groupby("workload"):
        asked = test.counters[test.counters["workload"] == workload]
        known, unknown = per_cycle(windows, selection.union), per_cycle(asked, selection.union)
        units = training.labels["unit"][windows["design"]]
        confidence = {
            unit: xgboost.XGBClassifier().fit(known, units == unit).predict_proba(unknown)[:, 1]
            for unit in units.unique()
        }
        scores.append(pd.DataFrame(confidence, index=asked["design"]).groupby("design").mean())
    return sum(scores[1:], scores[0])


def ours(training: Dataset, test: Dataset, selection: Selection) -> pd.DataFrame:
    method = make_method("cbc", {}, seed=0)
    method.fit(training, selection)
    return method.score(test.counters).by_design


def main() -> None:
    data = read_dataset(Path(__file__).parents[1] / "data/external/gem5-o3")
    training = data.split("train")
    test = data.only(data.designs.query("split == 'test' and unit != @BUG_FREE")["design"])
    selection = select_counters(training, SelectionSettings())
    print("| Way | Wall s | CPU s | Top-1, any impact |\n|---|---|---|---|")
    for way in (plain, ours):
        wall, cpu = time.perf_counter(), time.process_time()
        scores = way(training, test, selection).drop(columns=BUG_FREE)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        top_1 = (true_ranks(scores, test.labels["unit"][scores.index]) == 1).mean()
        print(f"| {way.__name__} | {wall:.1f} | {cpu:.1f} | {top_1:.1%} |")


if __name__ == "__main__":
    main()
