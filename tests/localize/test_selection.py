import numpy as np
import pandas as pd
import pytest

from uarchlab.localize.holdout import HoldoutSettings, hold_out
from uarchlab.localize.selection import SelectionSettings, select_counters
from uarchlab.traces.dataset import Dataset


def healthy(seed, designs=3, windows=30):
    """Counters that follow IPC more or less closely, in pairs that follow each other."""
    random = np.random.default_rng(seed)
    size = designs * windows
    ipc = random.normal(0, 1, size)
    table = {"design": np.repeat([f"d{n}" for n in range(designs)], windows), "workload": "w", "cycles": 1000}
    table |= {"window": np.tile(range(windows), designs), "instructions": 1000 + 100 * ipc}
    for number in range(8):
        counter = random.choice([-1, 1]) * ipc + random.normal(0, 0.25 * (number + 1), size)
        table |= {f"c{number}": 50 + counter, f"c{number}-twin": 50 + counter + random.normal(0, 0.05, size)}
    counters = pd.DataFrame(table)
    return Dataset.build(counters, counters[["design"]].drop_duplicates().assign(unit="none"))


def naive_selection(dataset, alpha, beta):
    names = dataset.counter_names
    mean = sum(trace[["instructions", *names]].corr() for _, trace in dataset.counters.groupby("design"))
    mean = (mean / len(dataset.designs)).abs()
    kept = []
    for name in sorted(names, key=lambda name: -mean["instructions"][name]):
        if mean["instructions"][name] >= alpha and all(mean[name][other] <= beta for other in kept):
            kept.append(name)
    return kept


@pytest.mark.parametrize("seed", range(5))
def test_selection_agrees_with_plain_pearson_correlations(seed):
    expected = naive_selection(healthy(seed), 0.7, 0.95)
    assert 2 <= len(expected) <= 6
    assert select_counters(healthy(seed), SelectionSettings()).by_workload == {"w": expected}


def test_buggy_designs_do_not_change_the_selection(dataset):
    bug_free = dataset.only(dataset.designs.query("unit == 'none'")["design"])
    assert select_counters(dataset, SelectionSettings()) == select_counters(bug_free, SelectionSettings())


def test_runs_of_one_window_are_correlated_across_designs():
    assert select_counters(healthy(0, designs=30, windows=1), SelectionSettings()).union[0].startswith("c0")


def test_a_selection_can_be_empty():
    assert select_counters(healthy(0), SelectionSettings(alpha=1)).by_workload == {"w": []}


def test_validation_architectures_are_training_ones_that_are_not_fitted_on(dataset):
    fitted, aside = (set(part.designs["architecture"]) for part in hold_out(dataset, HoldoutSettings()))
    assert (len(fitted), len(aside)) == (4, 1)
    assert fitted | aside == set(dataset.split("train").designs["architecture"])


def test_a_family_is_set_aside_whole(dataset):
    designs = dataset.designs.assign(family=dataset.designs["architecture"].isin(["old-0", "old-3"]).astype(str))
    _, aside = hold_out(Dataset.build(dataset.counters, designs), HoldoutSettings())
    assert set(aside.designs["architecture"]) in ({"old-0", "old-3"}, {"old-1", "old-2", "old-4"})
