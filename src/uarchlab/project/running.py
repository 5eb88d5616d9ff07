"""What a project's `dvc.yaml` runs: the stages of `uarchlab.stages`, and two steps of its own."""

import importlib
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import uarchlab
from uarchlab.support.digests import folder_digest
from uarchlab.support.errors import InputError, listing
from uarchlab.support.outputs import write_json

_STAGES = ("validate", "select", "train", "evaluate", "compare", "register")


def run_stage(name: str, arguments: list[str]) -> None:
    own = {"release": _release, "import": _import}
    if name not in (known := [*own, *_STAGES]):
        raise InputError(f"there is no stage {name}; choose from {listing(known)}")
    (own.get(name) or importlib.import_module(f"uarchlab.stages.{name}").main)(*arguments)


def _release(output: str) -> None:
    """DVC cannot see into the installed package. Through this file, an upgrade reruns the stages."""
    write_json(Path(output), {"version": version("uarchlab"), "sources": folder_digest(Path(uarchlab.__file__).parent)})


def _import(name: str) -> None:
    """Where the designs table has no split, whole architectures are set aside for testing."""
    from uarchlab.localize.holdout import HoldoutSettings, hold_out
    from uarchlab.stages import import_traces
    from uarchlab.stages.common import section, traces_folder
    from uarchlab.traces.storage import read_dataset, write_dataset

    import_traces.main(name)
    dataset = read_dataset(traces_folder(name))
    designs = dataset.designs
    if designs["split"].isna().all():
        if dataset.families.nunique() < 3:
            raise InputError(
                "the designs table must name three or more architectures (or families): one to train on, one to "
                "validate on and one to test on. With fewer, `uarchlab train` still makes a model"
            )
        test = hold_out(dataset, section("holdout", HoldoutSettings))[1].designs
        split = designs["design"].isin(test["design"]).map({True: "test", False: "train"})
        write_dataset(replace(dataset, designs=designs.assign(split=split)), traces_folder(name))
        print(f"The designs table has no split, so these are for testing: {listing(test['architecture'].unique())}")
