import html
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
from samples import GEM5_SET, SYMPTOMS, save_tables

import uarchlab
from uarchlab.traces.dataset import Dataset
from uarchlab.validation.design_checks import summarise_designs
from uarchlab.validation.suite import validate_dataset
from uarchlab.validation.trace_checks import Limits

DESIGN, COUNTER = "old-1_rob.slow.a", SYMPTOMS["rob"]


def failures(counters, designs):
    return validate_dataset(Dataset.build(counters, designs), Limits()).failures


def trace_rows(counters):
    return counters.index[(counters["design"] == DESIGN) & (counters["workload"] == "fft")]


def setting(column, value):
    def corrupt(counters, rows):
        counters[column] = counters[column].astype(float)
        counters.loc[rows[2], column] = value
        return counters

    return corrupt


def accumulating(columns):
    def corrupt(counters, rows):
        counters.loc[rows, columns] = counters.loc[rows, columns].cumsum()
        return counters

    return corrupt


def test_the_gem5_set_passes():
    report = uarchlab.validate(GEM5_SET)
    assert (report.failures, report.designs, report.windows) == ([], 446, 48501)


@pytest.mark.parametrize(
    ("corrupt", "check", "counter"),
    [
        (setting(COUNTER, -1), "negative_counts", COUNTER),
        (setting(COUNTER, np.inf), "non_finite_counts", COUNTER),
        (setting(COUNTER, 2.0**64), "non_finite_counts", COUNTER),
        (
            lambda table, rows: table.assign(**{name: table[name].drop(rows) for name in table.columns[5:]}),
            "no_counters",
            None,
        ),
        (setting("cycles", np.nan), "non_finite_counts", "cycles"),
        (setting("cycles", 0), "windows_with_implausible_ipc", "cycles"),
        (setting("instructions", 13_000), "windows_with_implausible_ipc", "instructions"),
        (lambda table, rows: table.assign(cycles=table["cycles"].mask(table.index.isin(rows), 10**7)), "ipc", "cycles"),
        (lambda table, rows: table.drop(rows[3]), "gaps_in_windows", None),
        (lambda table, rows: table.drop(rows[0]), "gaps_in_windows", None),
        (lambda table, rows: pd.concat([table, table.loc[rows[3:4]]]), "duplicate_windows", None),
        (
            accumulating(["instructions", "cycles", "system.cpu.noise", *SYMPTOMS.values()]),
            "share_of_counters_that_only_rise",
            COUNTER,
        ),
    ],
)
def test_a_corrupt_trace_is_found(dataset, corrupt, check, counter):
    found = failures(corrupt(dataset.counters.copy(), trace_rows(dataset.counters)), dataset.designs)
    assert {(failure.design, failure.workload) for failure in found} == {(DESIGN, "fft")}
    failure = next(failure for failure in found if failure.check == check)
    assert counter is None or counter in failure.counters


@pytest.mark.parametrize("harmless", [setting(COUNTER, np.nan), accumulating([COUNTER])])
def test_a_null_count_and_a_few_rising_counters_pass(dataset, harmless):
    assert failures(harmless(dataset.counters.copy(), trace_rows(dataset.counters)), dataset.designs) == []


def test_a_stored_nan_is_not_a_null(dataset):
    folder = save_tables(dataset, Path("data"))
    table = pyarrow.parquet.read_table(folder / "counters.parquet")
    values = np.where(np.arange(len(table)) == 3, np.nan, 1.0)
    pyarrow.parquet.write_table(table.append_column("odd", pa.array(values)), folder / "counters.parquet")
    assert [failure.counters for failure in uarchlab.validate(folder).failures] == [["odd"]]


@pytest.mark.parametrize(
    ("column", "value", "check"),
    [
        ("unit", None, "no_unit"),
        ("unit", "robb", "unknown_unit"),
        ("split", "tset", "unknown_split"),
        ("split", "test", "architecture_in_both_splits"),
        ("reference", "nobody", "unknown_reference"),
        ("design", "renamed", "rows_in_designs_table"),
    ],
)
def test_a_bad_label_is_found(dataset, column, value, check):
    designs = dataset.designs.copy()
    designs.loc[designs["design"] == DESIGN, column] = value
    assert (DESIGN, check) in {(failure.design, failure.check) for failure in failures(dataset.counters, designs)}


def test_an_architectures_table_that_matches_no_design_is_found(dataset):
    def checks(name):
        declared = Dataset.build(dataset.counters, dataset.designs, pd.DataFrame({"architecture": [name], "rob": 9}))
        return [failure.check for failure in summarise_designs(declared).all_failures()]

    assert (checks("old_0"), checks("old-0")) == (["architectures_unmatched"], [])


def test_a_misspelt_architecture_is_found(dataset):
    designs = dataset.designs.replace({"architecture": {"old-1": "skylake-like"}})
    designs.loc[designs["design"] == "old-1_bug-free", "architecture"] = "skylake-lik"
    declared = Dataset.build(dataset.counters, designs, pd.DataFrame({"architecture": ["skylake-like"], "rob": 9}))
    (failure,) = summarise_designs(declared).all_failures()
    assert (failure.design, failure.check) == ("old-1_bug-free", "unknown_architecture")


def test_a_missing_workload_is_found(dataset):
    (failure,) = failures(dataset.counters.drop(trace_rows(dataset.counters)), dataset.designs)
    assert str(failure) == f"design {DESIGN}: has no trace of workload fft"


def test_every_failure_is_listed(dataset):
    found = failures(dataset.counters.assign(broken=-1), dataset.designs)
    assert len(found) == 3 * len(dataset.designs)


def test_data_docs_show_the_failure_as_text_and_need_no_network(dataset):
    counters = setting(COUNTER, -1)(dataset.counters.copy(), trace_rows(dataset.counters))
    names = {DESIGN: "<b>odd</b>"}
    validate_dataset(
        Dataset.build(counters.replace(names), dataset.designs.replace(names)),
        Limits(),
        Path("docs"),
        "<b>odd</b> $set",
    )
    pages = "".join(page.read_text() for page in Path("docs").rglob("*.html"))
    assert "&lt;b&gt;odd&lt;/b&gt;" in pages
    assert "<b>odd</b>" not in pages
    assert not re.search(r"<script|<link|<img|@import|url\(", pages)
    assert "must be greater than" not in pages
    (result,) = Path("docs/validations/traces").rglob("*.html")
    index = Path("docs/index.html").read_text()
    assert result.relative_to("docs").as_posix() in index
    for page in (index, result.read_text()):
        assert "No counter is negative in any window" in page
        assert "<b>odd</b> $set" in html.unescape(page)
    assert f"1 of {3 * len(dataset.designs)} fail" in index


def test_train_stops_at_bad_data(dataset, command):
    counters = setting(COUNTER, -1)(dataset.counters.copy(), trace_rows(dataset.counters))
    folder = save_tables(Dataset.build(counters, dataset.designs), Path("data"))
    message = f"design {DESIGN}, workload fft, counter {COUNTER}: is negative in window 2"
    checked, trained = command("validate", folder), command("train", folder, "-o", "model")
    assert (checked.status, trained.status) == (1, 1)
    assert message in checked.out
    assert message in trained.err
    assert not Path("model").exists()


def test_the_same_counts_under_another_unit_are_a_finding_that_stops_no_training(dataset, command):
    copied = dataset.only(["old-1_bug-free"]).counters.assign(design=DESIGN)
    counters = pd.concat([dataset.counters[dataset.counters["design"] != DESIGN], copied])
    folder = save_tables(Dataset.build(counters, dataset.designs), Path("data"))
    checked, trained = command("validate", folder), command("train", folder, "-o", "model", "--method", "prior")
    assert (checked.status, trained.status) == (1, 0)
    assert f"{DESIGN}: is labelled rob, and has the same counts as old-1_bug-free (labelled none)" in checked.out
