"""What the fault tests run in other processes, which can import this file but not a test's."""

from uarchlab.localize.results import HoldoutResult
from uarchlab.support import outputs
from uarchlab.tracking.model_folder import read_model, write_model
from uarchlab.tracking.record import Experiment, Record
from uarchlab.tracking.runs import register_runs


def copy_model(source, output):
    write_model(read_model(source), output)


def register(model, holdout: HoldoutResult, name="tiny"):
    register_runs(
        Experiment(f"localizer-{name}", "Tiny."), [Record("cbc", "Tiny.", 1, model=model, validation=holdout)]
    )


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
