import json
from pathlib import Path

import pytest
from run_folders import stats, write

import uarchlab
from uarchlab.traces.storage import read_dataset


def imported(designs, pattern="{design}/{workload}", **tables):
    for design, rob in [("a-bug", 16), ("good", 96), ("other", 64)]:
        for size, workload in enumerate(["fft", "sort"], start=1):
            folder = pattern.format(design=design, workload=workload)
            configuration = json.dumps({"ooo_cpu": [{"rob_size": rob}]})
            write({f"{folder}/stats.txt": stats(1000 * size), f"{folder}/config.json": configuration})
    write({"designs.csv": designs} | {f"{name}.csv": text for name, text in tables.items()})
    uarchlab.import_runs("runs", "imported")
    return read_dataset(Path("imported"))


def sizes(dataset):
    return dataset.architectures.set_index("architecture")["rob"].to_dict()


LABELS = "design,architecture,unit\na-bug,x,rob\ngood,x,none\nother,y,fetch\n"


@pytest.mark.parametrize("pattern", ["{design}/{workload}", "{workload}/{design}/m5out"])
def test_only_a_bug_free_design_gives_its_architectures_parameters(pattern, caplog):
    assert sizes(imported(LABELS, pattern)) == {"x": 96}
    assert "y has no bug-free design" in caplog.text


def test_a_table_comes_before_the_configurations():
    assert sizes(imported(LABELS, architectures="architecture,rob\nx,128\n")) == {"x": 128}


def test_a_reference_is_the_architecture_of_designs_that_name_none():
    dataset = imported("design,reference\na-bug,good\ngood,\nother,\n")
    assert sizes(dataset) == {"good": 96}
    assert dataset.labels["architecture"].dropna().to_dict() == {"a-bug": "good", "good": "good"}


@pytest.mark.parametrize(
    ("designs", "cause"),
    [("design\na-bug\ngood\nother\n", "a bug may show"), (LABELS.replace("rob", "none"), "different configurations")],
)
def test_parameters_that_may_not_be_the_intended_ones_are_not_taken(designs, cause, caplog):
    assert imported(designs).architectures is None
    assert cause in caplog.text
