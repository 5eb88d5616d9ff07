"""Why P2BC trails CBC: how much of stage one's error is the architecture's, and not the bug's.

Stage two is trained twice, on the error traces as they are and with each architecture's own bug-free error taken
off. The second needs a bug-free run of the design under test, so it is a diagnosis and not a method. Both are
scored on the validation architectures.

python benchmarks/p2bc_noise.py DATASET ...
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from uarchlab.localize.evaluation.ranking import true_ranks
from uarchlab.localize.holdout import HoldoutSettings, hold_out
from uarchlab.localize.method import make_method
from uarchlab.localize.paper.p2bc import own_bug_free
from uarchlab.localize.selection import SelectionSettings, select_counters
from uarchlab.traces.dataset import BUG_FREE
from uarchlab.traces.storage import read_dataset


def main() -> None:
    settings = yaml.safe_load((Path(__file__).parents[1] / "params.yaml").read_bytes())["methods"]["p2bc"]
    print("| Dataset | Cases | RMS error: architecture | bug | Top-1 | without the architecture's error |")
    print("|---|---|---|---|---|---|")
    for folder in map(Path, sys.argv[1:]):
        training, validation = hold_out(read_dataset(folder), HoldoutSettings())
        method = make_method("p2bc", settings, seed=0)
        method.fit(training, select_counters(training, SelectionSettings()))
        known = method.error_traces(training.counters, training.labels["architecture"].map(method.folds))
        asked = method.error_traces(validation.counters)
        shared, buggy = own_bug_free(asked, validation), (validation.designs["unit"] != BUG_FREE).to_numpy()
        units = sorted(set(training.designs["unit"]) - {BUG_FREE})
        figures = [f"{np.sqrt(np.mean(part[buggy] ** 2)):.3f}" for part in (shared, asked - shared)]
        for inputs, questions in [(known, asked), (known - own_bug_free(known, training), asked - shared)]:
            networks = method.fit_stage_two(inputs, training, units)
            ranks = true_ranks(pd.DataFrame(networks.predict(questions), columns=units), validation.designs["unit"])
            figures.append(f"{(ranks[buggy] == 1).mean():.0%}")
        print(f"| {folder.name} | {buggy.sum()} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()
