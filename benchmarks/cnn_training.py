"""Batched CNN training beside a loop of Keras fits, on the gem5 set: the same layers, data, steps and optimiser.

python benchmarks/cnn_training.py [--paper] [--workloads N]
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from uarchlab.localize.evaluation.ranking import true_ranks, wilson_interval
from uarchlab.localize.method import make_method
from uarchlab.localize.paper.cbc_cnn import CbcCnnSettings, stretches
from uarchlab.localize.paper.network_training import fit_scaling, keras
from uarchlab.localize.paper.networks import standardise
from uarchlab.localize.selection import Selection, SelectionSettings, select_counters
from uarchlab.support.progress import progress
from uarchlab.traces.dataset import BUG_FREE, Dataset
from uarchlab.traces.storage import read_dataset

ROOT = Path(__file__).parents[1]


def fit_one(traces: np.ndarray, positive: np.ndarray, settings: CbcCnnSettings) -> keras.Model:
    model = keras.Sequential(
        [
            keras.Input(traces.shape[1:]),
            # Keras scales up what dropout leaves, and ours does not; the first layer learns either scale.
            keras.layers.SpatialDropout1D(settings.channel_dropout),
            *(keras.layers.Conv1D(filters, settings.kernel, activation="relu") for filters in settings.filters),
            keras.layers.Flatten(),
            *(keras.layers.Dense(width, activation="relu") for width in settings.dense),
            keras.layers.Dense(1, activation="sigmoid"),
        ]
    )
    steps = settings.epochs * -(-len(traces) // settings.batch)
    rate = keras.optimizers.schedules.PolynomialDecay(settings.learning_rate, steps, end_learning_rate=0)
    model.compile(keras.optimizers.Adam(rate), "binary_crossentropy")
    model.fit(traces, positive, batch_size=settings.batch, epochs=settings.epochs, verbose=0)
    return model


def loop(training: Dataset, test: Dataset, selection: Selection, settings: CbcCnnSettings) -> pd.DataFrame:
    keras.utils.set_random_seed(0)
    units = training.designs["unit"]
    scores = pd.DataFrame(0.0, test.designs["design"], sorted(units.unique()))
    for workload in progress(training.workloads, "Keras fits", len(training.workloads)):
        known, asked = (
            stretches(part.windows_of(workload), selection.union, settings.steps) for part in (training, test)
        )
        scaling = fit_scaling(known)
        for unit in scores:
            model = fit_one(standardise(known, *scaling), (units == unit).to_numpy(dtype=float), settings)
            scores[unit] += np.asarray(model(standardise(asked, *scaling)))[:, 0]
        keras.backend.clear_session()
    return scores


def batched(training: Dataset, test: Dataset, selection: Selection, settings: CbcCnnSettings) -> pd.DataFrame:
    method = make_method("cbc-cnn", settings.model_dump(), seed=0)
    method.fit(training, selection)
    return method.score(test.counters).by_design


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--paper", action="store_true", help="the paper's layers, and not those of params.yaml")
    parser.add_argument("--workloads", type=int, help="only the first N")
    options = parser.parse_args()
    sizes = yaml.safe_load((ROOT / "params.yaml").read_bytes())["methods"]["cbc-cnn"]
    settings = CbcCnnSettings.parse({} if options.paper else sizes, "params.yaml")

    data = read_dataset(ROOT / "data/external/gem5-o3")
    selection = select_counters(data.split("train"), SelectionSettings())
    data = Dataset.build(
        data.counters[data.counters["workload"].isin(data.workloads[: options.workloads])], data.designs
    )
    test = data.only(data.designs.query("split == 'test' and unit != @BUG_FREE")["design"])
    print("| Way | Networks | Wall s | CPU s | Top-1 (95% interval) | Top-3 |\n|---|---|---|---|---|---|")
    for way in (batched, loop):
        wall, cpu = time.perf_counter(), time.process_time()
        scores = way(data.split("train"), test, selection, settings)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        ranks = true_ranks(scores.drop(columns=BUG_FREE), test.labels["unit"][scores.index])
        low, high = wilson_interval((ranks == 1).sum(), len(ranks))
        accuracy = f"{(ranks == 1).mean():.0%} ({low:.0%}-{high:.0%}) | {(ranks <= 3).mean():.0%}"
        networks = scores.shape[1] * len(data.workloads)
        print(f"| {way.__name__} | {networks} | {wall:.0f} | {cpu:.0f} | {accuracy} |", flush=True)


if __name__ == "__main__":
    main()
