"""What the fault tests run in other processes, which can import this file but not a test's."""

from pathlib import Path

from uarchlab.localize.results import HoldoutResult
from uarchlab.support import outputs
from uarchlab.tracking.model_folder import read_model
from uarchlab.tracking.packaging import write_model
from uarchlab.tracking.runs import TrackedDataset, Trial, register_trials


def copy_model(source, output):
    write_model(read_model(source), output)


def register(model, holdout: HoldoutResult, name="tiny"):
    register_trials(TrackedDataset(name, Path("data"), "0"), [Trial(model, None, holdout, {}, {})])


def write_folder(folder, text, can_exchange=True):
    if not can_exchange:
        outputs._exchange = lambda first, second: False
    with outputs.replacing(folder, "letters") as draft:
        draft.mkdir()
        for name in "ab":
            (draft / name).write_text(text)


def write_often(folder, text):
    for _ in range(30):
        write_folder(folder, text)
        outputs.write_json(folder.with_suffix(".json"), text)
