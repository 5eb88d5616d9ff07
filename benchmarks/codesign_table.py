"""Compare the co-design methods on a table in which every setting has run on every architecture.

python benchmarks/codesign_table.py TABLE OUTPUT --label gem5
"""

import argparse
from pathlib import Path

from uarchlab.codesign.metrics import METRICS
from uarchlab.codesign.studies.accuracy import AccuracySettings, accuracy_studies
from uarchlab.codesign.tables.checks import checked_programs
from uarchlab.codesign.tables.reading import read_run_table
from uarchlab.reports.codesign.study_files import write_studies
from uarchlab.support.exits import clean_exit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("output", type=Path, help="a folder for the studies' tables and plots")
    parser.add_argument("--label", default="your simulator", help="for the plots' titles")
    parser.add_argument("--seeds", type=int, default=10)
    arguments = parser.parse_args()

    programs = checked_programs(read_run_table(arguments.table))
    metrics = METRICS if all(runs.has_energy for runs in programs) else ["cycles"]
    usual, most = AccuracySettings(), min(len(runs.architectures) for runs in programs) // 2
    sizes = {"tuned": min(usual.tuned, most), "sizes": [size for size in usual.sizes if size < 2 * most]}
    settings = AccuracySettings.parse(sizes, f"{arguments.table}: has too few architectures to tune half")
    studies = list(accuracy_studies([programs] * arguments.seeds, metrics, settings))
    write_studies(studies, arguments.output, arguments.label)
    print(studies[0].table.round(4).to_string(index=False))


if __name__ == "__main__":
    with clean_exit():
        main()
