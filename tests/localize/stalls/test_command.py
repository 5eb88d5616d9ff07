"""`stalls` through the commands and its files."""

import html.parser
from pathlib import Path

import pytest
import yaml
from samples import save_tables
from toy_pipeline import DESCRIPTION, design, run

import uarchlab
from uarchlab.support.errors import InputError
from uarchlab.traces.dataset import Dataset
from uarchlab.traces.storage import write_dataset
from uarchlab.workflows.load import Model


class Page(html.parser.HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(Path(path).read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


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
    assert "sort: 212 against 106 expected" in finished.out

    page = Page("answer.html")
    assert "<script>x</script>" in page.text
    assert "<b>full</b>" in page.text
    assert not [tag for tag, attributes in page.tags if tag in ("script", "link") or "src" in attributes]
    assert [attributes.get("class") for _, attributes in page.tags].count("unit suspect") == 1
    assert ("polyline", "reference") in [(tag, attributes.get("class")) for tag, attributes in page.tags]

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


def test_a_method_that_cannot_use_a_reference_says_so(model_folder, dataset):
    with pytest.raises(InputError, match="cbc reads no reference"):
        uarchlab.load_model(model_folder).locate(dataset, dataset.only(["new-0_bug-free"]))


def test_a_changed_model_file_is_refused(model):
    model.save(Path("model"))
    path = Path("model/stalls.json")
    path.write_text(path.read_text().replace('"front",', "", 1))
    with pytest.raises(InputError, match="the model is damaged"):
        Model.load(Path("model"))
