"""Select counters, without the validation and test architectures."""

from uarchlab.localize.holdout import HoldoutSettings, hold_out
from uarchlab.localize.selection import SelectionSettings, select_counters
from uarchlab.stages.common import run_stage, section, selection_file, traces_folder
from uarchlab.traces.storage import read_dataset


def main(dataset: str) -> None:
    training, _ = hold_out(read_dataset(traces_folder(dataset)), section("holdout", HoldoutSettings))
    select_counters(training, section("selection", SelectionSettings)).save(selection_file(dataset))


if __name__ == "__main__":
    run_stage(main)
