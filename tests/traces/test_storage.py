from pathlib import Path

import pytest
from samples import save_run

import uarchlab
from uarchlab.support.digests import folder_digest
from uarchlab.support.errors import InputError
from uarchlab.traces.storage import read_dataset, write_dataset

COUNTERS = "design,workload,window,instructions,cycles,misses\n007,fft,0,1500,2000,\n007,fft,1,1250000,900000,3\n"
DESIGNS = "design,architecture,split,unit,bug_type\n007,big,train,rob,rob.small\n"


def read(counters=COUNTERS, designs=DESIGNS):
    Path("counters.csv").write_bytes(counters.encode())
    Path("designs.csv").write_bytes(designs.encode())
    return read_dataset(Path())


def test_a_clean_table():
    dataset = read()
    assert dataset.counters["instructions"].tolist() == [1500, 1250000]
    assert dataset.counters["misses"].isna().tolist() == [True, False]
    assert dataset.labels.loc["007", "unit"] == "rob"


@pytest.mark.parametrize("name", ["designs", "architectures"])
def test_a_folder_named_like_a_table_is_not_one(name):
    clean = read().digest()
    Path(name).mkdir()
    Path(name, "big.yaml").write_text("rob: 192\n")
    assert read().digest() == read_dataset(Path(), Path("designs.csv")).digest() == clean


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace(",", ";"),
        lambda text: text.replace(",", "\t"),
        lambda text: text.replace(",", ", "),
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "Nightly runs, by design and unit\n\n" + text,
        lambda text: text.replace("\n", "\n\n  \n,,,,,\n"),
        lambda text: text.replace("\n", ",,\n"),
        lambda text: text.replace("design", "Design").replace("bug_type", "Bug Type").replace("cycles", "CYCLES"),
        lambda text: text.replace("train,rob", "Train,ROB"),
        lambda text: text.replace("1500", '"1,500"').replace("1250000", '"1,250,000"'),
        lambda text: text.replace(",", ";").replace("1500", "1.500").replace("1250000", "1.250.000,0"),
        lambda text: text.replace("1500", "1 500").replace("2000,", "2000,N/A"),
    ],
)
def test_tables_as_people_save_them_read_as_the_clean_ones(change):
    assert read(change(COUNTERS), change(DESIGNS)).digest() == read().digest()


@pytest.mark.parametrize(
    ("counters", "cause"),
    [
        (COUNTERS.replace("1500", "1.500"), "column instructions, row 1: the mark in '1.500' could be"),
        (COUNTERS.replace(",3", ",many"), "column misses, row 2: 'many' is not a number"),
        (COUNTERS.replace("cycles", "time"), "no column named cycles"),
        (COUNTERS.replace("misses", "Cycles"), "more than one column named cycles"),
        (COUNTERS.replace("007,fft,1", ",fft,1"), "row 2 has no design"),
        (COUNTERS[:-10], "cannot be read as a table"),
        (COUNTERS.splitlines()[0] + "\n", "has no rows"),
        ("", "has no header"),
    ],
)
def test_a_bad_table_is_named_with_its_cause(counters, cause):
    with pytest.raises(InputError, match=f"counters.csv: .*{cause}"):
        read(counters)


def test_labels_as_people_type_them():
    designs = read(designs='design, split, unit, bug_type\n"007", "Train", Bug-free\nb,test,?\n').designs
    assert designs[["split", "unit"]].fillna("").to_numpy().tolist() == [["train", "none"], ["test", ""]]


@pytest.mark.parametrize("word", ["Baseline", "known good", "none  # the old BIOS"])
def test_other_words_for_bug_free(word):
    designs = read(designs=f"design,unit,reference\nx,{word},-\n").designs
    assert (designs["unit"][0], designs["reference"].isna()[0]) == ("none", True)


@pytest.mark.parametrize("word", ["NULL", "#N/A", "n/a", "nan"])
def test_a_word_for_nothing_is_no_label(word):
    labels = read(designs=f"design,unit,family,bug_type\n007,{word},{word},{word}\n").labels
    assert labels.isna().all(axis=None)


def test_an_architectures_table_is_found_beside_the_designs_file():
    read()
    Path("labels").mkdir()
    Path("labels/architectures.csv").write_text("architecture,rob\nBig,224\n")
    designs = Path("designs.csv").rename("labels/mine.csv")
    assert read_dataset(Path(), designs).architectures.to_dict("records") == [{"architecture": "big", "rob": 224}]


def test_an_open_quote_is_named():
    with pytest.raises(InputError, match="row 1 opens a quote"):
        read(designs='design,unit,notes\nx,none,"old BIOS\ny,rob,\nz,rob,\n')


def test_in_a_folder_of_parts_an_absent_gem5_stat_is_zero_and_any_other_null():
    Path("counters").mkdir()
    header = "design,workload,window,instructions,cycles"
    Path("counters/a.csv").write_text(
        f"{header},board.processor.cores.core.rob.reads,system.cpu.ipc,x\na,w,0,1,1,5,1,6\n"
    )
    Path("counters/b.csv").write_text(f"{header}\nb,w,0,1,1\n")
    dataset = read_dataset(Path())
    assert dataset.counter_names == ["system.cpu.rob.reads", "x"]
    assert dataset.counters["system.cpu.rob.reads"].tolist() == [5, 0]
    assert dataset.counters["x"].isna().tolist() == [False, True]


def test_writing_repeats_to_the_byte_and_a_newer_format_is_refused(dataset):
    write_dataset(dataset, Path("a"))
    write_dataset(read_dataset(Path("a")), Path("b"))
    assert folder_digest(Path("a")) == folder_digest(Path("b"))
    assert read_dataset(Path("b")).digest() == dataset.digest()
    Path("b/dataset.json").write_text('{"format": 3}')
    with pytest.raises(InputError, match="has format 3"):
        read_dataset(Path("b"))


def test_an_output_replaces_an_earlier_one_and_nothing_else(dataset):
    write_dataset(dataset, Path("out"))
    write_dataset(dataset.split("test"), Path("out"))
    Path("out/architectures.parquet").write_text("mine")
    with pytest.raises(InputError, match="would be lost, such as architectures"):
        write_dataset(dataset, Path("out"))
    Path("out/architectures.parquet").unlink()
    assert read_dataset(Path("out")).digest() == dataset.split("test").digest()
    assert [path.name for path in Path().iterdir()] == ["out"]


def test_neither_links_nor_the_working_folder_are_replaced(dataset, monkeypatch):
    for name in ("runs", "links"):
        Path(name).mkdir()
    Path("links/a").symlink_to("../runs")
    with pytest.raises(InputError, match="would be lost, such as a"):
        write_dataset(dataset, Path("links"))
    monkeypatch.chdir("runs")
    with pytest.raises(InputError, match="the working folder would be lost"):
        write_dataset(dataset, Path())


def test_a_workload_named_counters_is_read_and_an_earlier_import_is_not():
    Path("runs/a").mkdir(parents=True)
    Path("runs/a/counters.csv").write_text("instructions,cycles\n10,20\n")
    for _ in range(2):
        uarchlab.import_runs("runs", "runs/imported")
    assert read_dataset(Path("runs/imported")).counters[["design", "cycles"]].to_numpy().tolist() == [["a", 20]]


def test_raw_runs_import_to_the_table_they_came_from(dataset):
    # Enough files for the parallel path.
    for number, design in enumerate(dataset.designs["design"]):
        save_run(dataset, design, Path("runs", design), cumulative=number % 2)
    (Path("runs", design) / "fft/stats.txt.gz").rename(Path("runs", design) / "fft.txt.gz")
    (Path("runs", design) / "README.md").write_text("How these were run")
    dataset.designs.assign(design=dataset.designs["design"].str.upper()).to_csv("labels.csv", index=False)
    uarchlab.import_runs("runs", "imported", "labels.csv")
    assert read_dataset(Path("imported")).digest() == dataset.digest()


def test_one_bad_run_leaves_no_dataset(dataset):
    save_run(dataset, "old-0_bug-free", Path("runs/a"))
    Path("runs/a/late.txt").touch()
    with pytest.raises(InputError, match=r"late\.txt: is empty"):
        uarchlab.import_runs("runs", "imported")
    Path("runs/a/late.txt").unlink()
    with pytest.raises(InputError, match="holds the runs of one design"):
        uarchlab.import_runs("runs/a", "imported")
    assert [path.name for path in Path().iterdir()] == ["runs"]
