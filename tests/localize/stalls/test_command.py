"""`stalls` through the commands and its files."""

from pathlib import Path

import pandas as pd
import pytest
import yaml
from pages import Page
from samples import save_tables
from toy_pipeline import DESCRIPTION, design, outcome, run

import uarchlab
from uarchlab.localize.method import make_method
from uarchlab.support.errors import InputError
from uarchlab.traces.dataset import Dataset
from uarchlab.traces.storage import write_dataset
from uarchlab.tracking.model_folder import write_model
from uarchlab.workflows.load import Model


def test_the_command_from_a_description_to_a_page_and_an_exit_status(command, study):
    write_dataset(study, Path("data"))
    Path("counters.yaml").write_text(yaml.safe_dump(DESCRIPTION))
    Path("core.yaml").write_text("entries: 64\n")
    save_tables(run(), Path("good"))
    save_tables(Dataset.build(design("<script>x</script>", bug="queue")), Path("bad"))
    assert command("train", "data", "-o", "model", "--description", "counters.yaml", "--json").lines[0]["signals"] == 4

    assert command("locate", "model", "good", "--architecture", "core.yaml", "--fail-on-bug").status == 0
    assert command("locate", "model", "bad", "--architecture", "core.yaml").status == 0
    finished = command("locate", "model", "bad", "--reference", "good", "--fail-on-bug", "--html", "answer.html")
    assert finished.status == 1
    assert "sort: 212 against 106 in the reference; furthest off in" in finished.out
    assert (
        "; the model predicts 82 for a sound unit"
        in command("locate", "model", "bad", "--architecture", "core.yaml").out
    )

    page = Page("answer.html")
    assert "<script>x</script>" in page.text
    assert "<b>full</b>" in page.text
    assert not [tag for tag, attributes in page.tags if tag in ("script", "link") or "src" in attributes]
    assert [attributes.get("class") for _, attributes in page.tags].count("unit suspect") == 1
    assert ("polyline", "reference") in [(tag, attributes.get("class")) for tag, attributes in page.tags]

    assert "Run: bad; Reference: good; Model: model; Method: stalls" in page.text
    assert "expected" not in page.text

    finished = command("locate", "model", "good", "--reference", "good", "--html", "answer.html")
    assert "queue" not in finished.out + Page("answer.html").text

    assert [command("locate", "model", "bad", "--html", "page").status for _ in range(2)] == [0, 0]

    Path("odd.yaml").write_text("entries: many\n")
    Path("other.yaml").write_text("width: 4\n")
    for arguments, cause in [
        ("--reference data", "must be one design"),
        ("--architecture odd.yaml", "entries must be a number"),
        ("--architecture other.yaml", "declares none of the model's parameters"),
        ("--html core.yaml", "would be lost"),
    ]:
        finished = command("locate", "model", "bad", *arguments.split())
        assert (finished.status, finished.out) == (2, "")
        assert cause in finished.err


def test_the_workload_that_lost_most_is_in_the_evidence_though_the_signal_is_silent_there(model):
    slow = design("run", bug="queue").query("workload != 'crc'")
    worst = design("run").query("workload == 'crc'").eval("cycles = 3 * cycles")
    [answer] = model.locate(Dataset.build(pd.concat([slow, worst])), run(), html="answer.html")
    [full] = [sign for suspect in answer.ranking for sign in suspect.evidence if sign.counters == ["queue.full"]][:1]
    place = full.workloads[-1]
    assert (place.workload, place.observed, place.reference, place.windows) == ("crc", 37.5, 37.5, [])
    assert "cycles; 200.0% slower than the reference" in Page("answer.html").text


def test_every_method_takes_its_verdict_from_a_reference(model_folder, dataset):
    model, healthy = uarchlab.load_model(model_folder), dataset.only(["new-0_bug-free"])
    assert outcome(model.locate(dataset.only(["new-0_rob.slow.a"]), healthy)) == ("bug", "rob")
    assert model.locate(healthy, healthy)[0].verdict == "no-bug"


def test_what_was_not_checked_exits_3(command, model):
    write_model(model, Path("model"))
    save_tables(run(), Path("good"))
    save_tables(Dataset.build(design("run").query("workload != 'zip'")), Path("partial"))
    save_tables(run(bug="front", strength=0.3), Path("slow"))
    for arguments, status in [
        ("partial --reference good", 3),
        ("good --reference partial", 3),
        ("partial --reference partial", 0),
        ("partial", 3),
        ("slow --reference partial", 1),
        ("slow --reference good --tolerance 10", 0),
        ("slow --reference good --tolerance -1", 2),
        ("slow --tolerance 10", 2),
    ]:
        assert command("locate", "model", *arguments.split(), "--fail-on-bug").status == status, arguments


def test_a_changed_model_file_is_refused(model):
    model.save(Path("model"))
    path = Path("model/stalls.json")
    path.write_text(path.read_text().replace('"front",', "", 1))
    with pytest.raises(InputError, match="the model is damaged"):
        Model.load(Path("model"))


def test_the_setting_least_slowdown_points_to_the_option_that_replaced_it(caplog):
    make_method("stalls", {"least_slowdown": 0.01}, seed=0)
    assert "locate --tolerance" in caplog.text
