"""The general model: its symptoms, its training, and the copy that ships."""

import json
import shutil
from pathlib import Path

import mlflow
import pandas as pd
import pytest
from logged import logged_runs
from pages import Page
from run_folders import table, write
from samples import ROOT, dump_text, save_tables

import uarchlab
from uarchlab.localize.stalls.general.cases import PairSet, labelled_cases
from uarchlab.localize.stalls.general.fault_table import UNITS, built_in_faults
from uarchlab.localize.stalls.general.validation import folds_by_unit
from uarchlab.traces.dataset import Dataset
from uarchlab.traces.storage import read_dataset
from uarchlab.tracking.local_store import LocalStore
from uarchlab.workflows.general import load_general_model

PRODUCTION = "models:/localizer-general/Production"
EXAMPLE = ROOT / "examples/stale-history"
HEALTHY = {
    "commitStats0.numOps": 100_000,
    "branchPred.condIncorrect": 200,
    "branchPred.mispredicted_0::Return": 5,
    "branchPred.ras.incorrect": 5,
    "dcache.demandMshrMisses::total": 300,
    "rename.ROBFullEvents": 500,
    "rename.serializeStallCycles": 10,
    "iew.consumerInst": 60_000,
    "commit.numCommittedDist::2": 10_000,
    "commit.numCommittedDist::4": 20_000,
}


def design(name, lost=0, changes=None):
    """Three workloads, which a fault strikes to different degrees."""
    rows = []
    for workload, degree in {"crc": 1, "fft": 0.5, "sort": 0.2}.items():
        stats = {stat: count + degree * (changes or {}).get(stat, 0) for stat, count in HEALTHY.items()}
        row = {"design": name, "workload": workload, "window": 0, "instructions": 100_000}
        rows.append(row | {"cycles": 80_000 + degree * lost} | {f"system.cpu.{k}": v for k, v in stats.items()})
    return pd.DataFrame(rows)


def ranking(lost, changes, model=None):
    before = save_tables(Dataset.build(design("before")), Path(f"before-{len(list(Path().iterdir()))}"))
    after = save_tables(Dataset.build(design("after", lost, changes)), Path(f"after-{before}"))
    return uarchlab.compare(before, after, model=model).ranking


RETURNS = dict.fromkeys(
    ["branchPred.condIncorrect", "branchPred.mispredicted_0::Return", "branchPred.ras.incorrect"], 800
)


@pytest.mark.parametrize(
    ("changes", "unit", "part"),
    [
        (RETURNS, "branch", "return-stack"),
        ({"branchPred.condIncorrect": 800}, "branch", "direction-predictor"),
        ({"rename.ROBFullEvents": 12_000, "iew.consumerInst": -9000}, "rob", "capacity"),
        # The reorder buffer fills behind the misses, and its counter moves most.
        ({"dcache.demandMshrMisses::total": 600, "rename.ROBFullEvents": 3000}, "memory", "l1d"),
        ({"rename.serializeStallCycles": 10_000}, "rename", "serialization"),
        ({}, "execute", "latency"),
    ],
)
def test_the_cause_comes_first_with_its_part(changes, unit, part):
    suspects = ranking(10_000, changes)
    assert (suspects[0].unit, suspects[0].part) == (unit, part)
    assert sum(suspect.score for suspect in suspects) == pytest.approx(1, abs=1e-4)


def test_the_evidence_has_the_counts_before_and_after():
    change = ranking(10_000, RETURNS)[0].evidence[0]
    assert change.counters == ["system.cpu.branchPred.mispredicted_0::Return"]
    assert [(one.workload, one.before, one.after) for one in change.workloads][:2] == [
        ("crc", 0.05, 8.05),
        ("fft", 0.05, 4.05),
    ]


@pytest.mark.parametrize("source", ["gem5", "champsim", "perf", "core"])
def test_each_table_uses_all_its_symptoms_and_only_our_units(source):
    table = built_in_faults(source)
    assert {name for fault in table.faults for name in fault.shows + fault.unless} == table.symptoms.keys()
    assert {fault.unit for fault in table.faults} <= {*UNITS}


def test_a_fold_shares_no_unit_architecture_or_program_with_what_it_is_asked():
    cases = []
    for name, kept in {"champsim": 1, "gem5-x86": 1, "gem5-o3": 2}.items():
        settings = PairSet(source=ROOT / "data/external" / name, most_per_kind=kept)
        cases += labelled_cases(name, settings, read_dataset(settings.source))
    folds = folds_by_unit(cases)
    assert sum(len(asked) for _, asked in folds) == len(cases)
    for training, asked in folds:
        assert training
        for key in (lambda case: {case.units[0]}, lambda case: {case.architecture}, lambda case: case.programs):
            assert not set().union(*map(key, training)) & set().union(*map(key, asked))


def test_the_shipped_model_is_the_pipelines_and_the_one_in_production(monkeypatch):
    shipped = load_general_model()
    assert shipped.model_dump() == json.loads((ROOT / "metrics/general.json").read_text())["model"]
    monkeypatch.chdir(ROOT)
    if (store := LocalStore.find()) and (ROOT / "mlruns/mlflow.db").exists() and store.model_folder(PRODUCTION):
        assert shipped == load_general_model(PRODUCTION), "run `make ship`"


def test_a_team_teaches_it_their_usual_suspect_and_promotes_that(command, empty_store, monkeypatch):
    shutil.copytree(empty_store, ".", dirs_exist_ok=True)
    signs = {"dcache.demandMshrMisses::total": 150, "rename.ROBFullEvents": 4000}
    names = [f"bug-{number}" for number in range(6)]
    windows = pd.concat([design("good"), *(design(name, 9000 + 500 * at, signs) for at, name in enumerate(names))])
    labels = pd.DataFrame(
        {"design": ["good", *names], "unit": ["none"] + ["rob"] * 6, "reference": [None] + ["good"] * 6}
    )
    save_tables(Dataset.build(windows, labels), Path("ours"))

    assert ranking(10_000, signs)[0].unit == "memory"
    [trained] = command("train-general", "ours", "-o", "model", "--register", "--json").lines
    assert (trained["accuracy"]["ours"]["top1"], trained["registered"]["stage"]) == (1, "Production")
    assert ranking(10_000, signs, PRODUCTION)[0].unit == ranking(10_000, signs, "model")[0].unit == "rob"
    assert ranking(10_000, RETURNS, "model")[0].unit == "branch"
    served = mlflow.pyfunc.load_model("model").predict(windows.merge(labels[["design", "reference"]]))
    assert (served["design"].tolist(), served["ranking"][0][0]["unit"]) == (names, "rob")

    Path("params.yaml").write_text("general: {datasets: {ours: {source: ours}}}")
    monkeypatch.setenv("DVC_EXP_NAME", "trial")
    assert command("stage", "general").status == 0
    assert logged_runs("localizer-general")[0].info.run_name == "general-trial"

    save_tables(Dataset.build(windows, labels.replace("rob", "window")), Path("odd"))
    finished = command("train-general", "odd", "-o", "model")
    assert (finished.status, "and not window" in finished.err) == (2, True)


def test_locate_falls_back_to_it_for_counters_that_its_model_does_not_know(command, model_folder):
    def runs(side, cycles, wrong):
        counts = {"numCycles": cycles, "commitStats0.numInsts": 10_000, "commit.branchMispredicts": wrong}
        text = dump_text({f"system.cpu.{name}": count for name, count in counts.items()})
        return write({f"{workload}_{side}.txt": text for workload in ("crc", "fft")}, side * 2)

    asked = ["locate", model_folder, runs("new", 14_000, 300), "--json", "--fail-on-bug"]
    assert command(*asked).status == 2
    finished = command(*asked, "--reference", runs("old", 10_000, 20))
    [answer] = finished.lines
    assert (finished.status, answer["ranking"][0]["unit"], answer["unknown_workloads"]) == (1, "branch", [])
    other_tool = command(*asked, "--reference", write({"crc.csv": table(), "fft.csv": table()}))
    assert (other_tool.status, "one tool" in other_tool.err) == (2, True)


def test_locate_falls_back_to_it_for_workloads_that_its_model_does_not_know(command, model_folder, dataset):
    asked = ["locate", model_folder, EXAMPLE / "after/dijkstra", "--fail-on-bug"]
    assert command(*asked).status == 2
    finished = command(*asked, "--reference", EXAMPLE / "before/dijkstra", "--html", "page.html")
    assert (finished.status, finished.out.splitlines()[2].split()[1]) == (1, "branch")
    assert "branches whose direction was mispredicted" in Page("page.html").text

    def with_a_new_workload(*fault):
        new = design("new-0_bug-free", *fault).query("workload == 'crc'").assign(workload="zip")
        return Dataset.build(pd.concat([dataset.only(["new-0_bug-free"]).counters, new]).fillna(0))

    [answer] = uarchlab.load_model(model_folder).locate(with_a_new_workload(10_000, RETURNS), with_a_new_workload())
    assert (answer.verdict, answer.ranking[0].unit, answer.unknown_workloads) == ("bug", "branch", ["zip"])

    before, after = with_a_new_workload().counters.assign(design="old"), with_a_new_workload(10_000, RETURNS).counters
    request = pd.concat([before, after.assign(reference="old")]).query("workload == 'zip'")
    served = mlflow.pyfunc.load_model(str(model_folder)).predict(request)
    assert (served["verdict"].tolist(), served["ranking"][0][0]["unit"]) == (["bug"], "branch")
