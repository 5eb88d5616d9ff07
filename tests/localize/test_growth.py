"""Growing and combining models: what is fitted again, and what is kept."""

from pathlib import Path

import numpy as np
import pytest
from samples import SMALL, save_tables

import uarchlab
from uarchlab.localize.evaluation.accuracy import evaluate_on
from uarchlab.support.errors import InputError
from uarchlab.traces.dataset import Dataset


def files(folder):
    return {
        path.name: path.read_bytes() for path in Path(folder, "data/localizer").iterdir() if path.stem[-1].isdigit()
    }


@pytest.mark.parametrize(
    ("method", "lacking", "added", "refitted"),
    [
        ("cbc", "workload", 1, set()),
        ("cbc", "unit", 3, set()),
        ("cbc-cnn", "workload", 1, set()),
        ("cbc-cnn", "unit", 3, set()),
        ("p2bc", "workload", 5, {"classifiers-0.json"}),
        ("p2bc", "unit", 1, set()),
    ],
)
def test_growth_fits_only_what_it_must(dataset, dataset_folder, method, lacking, added, refitted):
    if lacking == "workload":
        smaller = Dataset.build(dataset.counters.query("workload != 'crc'"), dataset.designs)
    else:
        smaller = dataset.only(dataset.designs.query("unit != 'memory'")["design"])
    uarchlab.train(save_tables(smaller, Path("smaller")), "small", method, settings=SMALL[method])
    uarchlab.grow("small", dataset_folder, "grown")

    before, after = files("small"), files("grown")
    assert {name for name in before if before[name] != after[name]} == refitted
    assert len(after) - len(before) == added
    grown = uarchlab.load_model("grown")
    assert (grown.card.workloads, grown.card.units) == (["crc", "fft", "sort"], ["fetch", "memory", "rob"])
    cases = evaluate_on(grown, dataset.split("test")).bugs
    assert (cases["rank"] == 1).mean() > 0.6
    assert (cases["predicted"][cases["unit"] == "memory"] == "memory").any()


def test_growth_needs_the_old_data_and_something_new(command, dataset, dataset_folder, model_folder):
    assert "no workload or unit that the model lacks" in command("grow", model_folder, dataset_folder, "-o", "m").err
    fewer = save_tables(Dataset.build(dataset.counters.query("workload != 'crc'"), dataset.designs), Path("fewer"))
    assert "and lacks crc" in command("grow", model_folder, fewer, "-o", "m").err
    renamed = dataset.counters.rename(columns=lambda name: name.replace("system.", ""))
    other = save_tables(Dataset.build(renamed, dataset.designs), Path("other"))
    assert "another source" in command("grow", model_folder, other, "-o", "m").err


def test_an_ensemble_is_the_mean_of_its_members_normalised_scores(command, dataset, dataset_folder, model_folder):
    uarchlab.train(dataset_folder, "prior", "prior")
    assert command("combine", model_folder, "prior", "-o", "both", "--json").lines[0]["method"] == "ensemble"
    first, second, both = (
        uarchlab.load_model(folder).method.score(dataset.counters).by_design.to_numpy()
        for folder in (model_folder, "prior", "both")
    )
    np.testing.assert_allclose(both, (first / first.sum(axis=1, keepdims=True) + second) / 2)

    with pytest.raises(InputError, match="each of another method"):
        uarchlab.combine([model_folder, model_folder], "twice")
    fewer = dataset.only(dataset.designs.query("architecture != 'old-0'")["design"])
    uarchlab.train(save_tables(fewer, Path("fewer")), "other", "prior")
    with pytest.raises(InputError, match="not trained on the same designs"):
        uarchlab.combine([model_folder, "other"], "mixed")
