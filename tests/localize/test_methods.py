"""What every method must do."""

import pickletools
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from samples import SMALL, SYMPTOMS, save_tables

import uarchlab
from uarchlab.localize.evaluation.accuracy import evaluate_on
from uarchlab.localize.method import method_names
from uarchlab.support.digests import folder_digest
from uarchlab.traces.dataset import Dataset

DESIGN = "new-0_rob.slow.c"


@pytest.fixture(scope="module", params=method_names())
def trained(request, dataset_folder, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models") / request.param
    return uarchlab.train(dataset_folder, folder, request.param, settings=SMALL.get(request.param)).model, folder


def scores(answer):
    return {suspect.unit: suspect.score for suspect in answer.ranking}


def test_a_new_process_gives_the_same_scores_without_tensorflow(trained, dataset_folder):
    model, folder = trained
    script = "import sys, uarchlab; print(uarchlab.load_model(sys.argv[1]).locate(sys.argv[2]))"
    script += "; assert 'tensorflow' not in sys.modules"
    printed = subprocess.check_output([sys.executable, "-c", script, folder, dataset_folder], text=True)
    assert printed.strip() == str(model.locate(dataset_folder))


def test_the_answer_is_the_same_alone_under_another_name_and_in_a_batch(trained, dataset):
    model, _ = trained
    in_batch = next(answer for answer in model.locate(dataset) if answer.design == DESIGN)
    (alone,) = model.locate(Dataset.build(dataset.only([DESIGN]).counters.assign(design="anonymous")))
    assert replace(alone, design=DESIGN) == in_batch
    assert set(scores(alone)) == set(SYMPTOMS)
    assert list(scores(alone).values()) == sorted(scores(alone).values(), reverse=True)


def test_a_missing_workload_is_answered_from_the_rest(trained, dataset):
    model, _ = trained
    (answer,) = model.locate(Dataset.build(dataset.only([DESIGN]).counters.query("workload != 'fft'")))
    assert answer.missing_workloads == ["fft"]
    assert all(0 <= score <= 1 for score in scores(answer).values())


def test_training_repeats_to_the_byte_whatever_the_test_designs_hold(trained, dataset):
    model, folder = trained
    counters = dataset.counters.copy()
    counters.loc[counters["design"].str.startswith("new"), list(SYMPTOMS.values())] *= 3
    changed = save_tables(Dataset.build(counters, dataset.designs), Path("data"))
    uarchlab.train(changed, "again", model.card.method, settings=model.card.settings)
    assert folder_digest(Path("again")) == folder_digest(folder)


def test_a_method_that_reads_counters_is_far_above_chance(trained, dataset):
    model, _ = trained
    top_1 = evaluate_on(model, dataset.split("test")).overall["accuracy"].iloc[0]
    assert (top_1 >= 0.7) == bool(model.method.counters)


def test_no_file_is_a_pickle(trained):
    files = [path for path in trained[1].rglob("*") if path.is_file()]
    assert files
    for path in files:
        with pytest.raises(ValueError):
            list(pickletools.genops(path.read_bytes()))
