"""Bring a dataset's source, raw runs or tables, into the standard form."""

from uarchlab.stages.common import params, run_stage, traces_folder
from uarchlab.workflows.importing import import_runs


def main(dataset: str) -> None:
    import_runs(params()["datasets"][dataset]["source"], traces_folder(dataset))


if __name__ == "__main__":
    run_stage(main)
