"""Stop the co-design study at a bad run table. Its later stages depend on the file that a pass writes."""

from pathlib import Path

from uarchlab.codesign.checks import describe_failures, summarise_runs
from uarchlab.codesign.table import read_run_table
from uarchlab.stages.codesign_common import DATASET, TABLE, VALIDATION_FILE
from uarchlab.stages.common import run_stage
from uarchlab.support.errors import CheckError
from uarchlab.support.outputs import write_json
from uarchlab.validation.suite import run_suites


def main() -> None:
    table = read_run_table(TABLE)
    summary = summarise_runs(table)
    if failures := run_suites([summary], Path("data_docs", f"codesign-{DATASET}")):
        raise CheckError(f"{table.origin}: failed validation: {describe_failures(failures)}")
    write_json(TABLE.with_name(VALIDATION_FILE), {"runs": len(table.runs), "expectations": len(summary.checks)})


if __name__ == "__main__":
    run_stage(main)
