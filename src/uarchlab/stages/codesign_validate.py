"""Stop the co-design study at a bad run table. Its later stages depend on the file that a pass writes."""

from pathlib import Path

from uarchlab.stages.codesign_common import DATASET, TABLE, VALIDATION_FILE
from uarchlab.stages.common import run_stage
from uarchlab.workflows.codesign import require_valid_runs


def main() -> None:
    require_valid_runs(TABLE, TABLE.with_name(VALIDATION_FILE), Path("data_docs", f"codesign-{DATASET}"))


if __name__ == "__main__":
    run_stage(main)
