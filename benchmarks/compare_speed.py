"""Time `uarchlab compare` as a whole process, on copies of the example's gem5 stats, unpacked."""

import argparse
import gzip
import os
import statistics
import subprocess
import sys
import tempfile
from itertools import cycle
from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "examples/stale-history"
SIDES = ("before", "after")


def write_runs(folder: Path, workloads: int) -> None:
    for side in SIDES:
        stats = [gzip.decompress(path.read_bytes()) for path in sorted((EXAMPLE / side).glob("*/stats.txt.gz"))]
        for number, text in zip(range(workloads), cycle(stats)):
            (folder / side / f"program{number}").mkdir(parents=True)
            (folder / side / f"program{number}/stats.txt").write_bytes(text)


def measure(folder: Path) -> tuple[float, float]:
    """Seconds on the wall clock, and of CPU time."""
    start = os.times()
    subprocess.run([sys.executable, "-m", "uarchlab", "compare", *SIDES], cwd=folder, check=True, capture_output=True)
    end = os.times()
    return end.elapsed - start.elapsed, sum(end[:4]) - sum(start[:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workloads", type=int, nargs="+", default=[8, 1000])
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    for workloads in arguments.workloads:
        with tempfile.TemporaryDirectory() as scratch:
            write_runs(Path(scratch), workloads)
            times = [measure(Path(scratch)) for _ in range(arguments.repeats)]
        wall, cpu = map(statistics.median, zip(*times, strict=True))
        print(f"{workloads:6,} workloads: {wall:6.2f} s, with {cpu:6.2f} s of CPU time", flush=True)


if __name__ == "__main__":
    main()
