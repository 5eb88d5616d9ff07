"""Stop the pipeline at bad traces. The later stages depend on the file that a pass writes."""

from dataclasses import asdict
from pathlib import Path

from uarchlab.stages.common import params, run_stage, traces_folder
from uarchlab.support.outputs import write_json
from uarchlab.workflows.validate import validate


def main(dataset: str) -> None:
    data_docs = Path("data_docs", dataset)
    report = validate(traces_folder(dataset), data_docs, params()["validation"])
    print(f"Data Docs: {data_docs / 'index.html'}", flush=True)
    report.require_success(params()["datasets"][dataset]["source"])
    write_json(Path("data/processed", dataset, "validation.json"), asdict(report))


if __name__ == "__main__":
    run_stage(main)
