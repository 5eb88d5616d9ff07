"""Measure how fast gem5 text is read, in CPU time, and the peak memory of the process that reads it.

The file is one dump, repeated with new values. The peer is the parser in Arm's devlib, if that is installed;
it reads a smaller file, and only yields each dump as a dict, where uarchlab also makes windows of them.
"""

import argparse
import importlib.util
import re
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pandas as pd

STATS = Path(__file__).parents[1] / "data/external/gem5-o3/counters.parquet"
PEER_MEGABYTES = 20
DISTINCT_DUMPS = 16


def made_up_stats() -> list[str]:
    """The lines of a dump, with the names and values of a window of the gem5 dataset."""
    window = pd.read_parquet(STATS, filters=[("window", "==", 1)]).iloc[0]
    stats = {"system.cpu.numCycles": window["cycles"], "system.cpu.committedInsts": window["instructions"]}
    stats |= window.filter(like="system.").to_dict()
    return [f"{name:<40} {value:>12} {'':21} # Number of events of this kind (Count)" for name, value in stats.items()]


def stats_of(sample: Path) -> list[str]:
    dump = sample.read_text().split("----------\n")[1]
    return [line for line in dump.splitlines() if "." in line.partition(" ")[0]]


def write_file(path: Path, stats: list[str], megabytes: int) -> None:
    rule = "-" * 10
    bodies = [
        re.sub(r"(?<= )\d+(?= )", lambda count, step=step: str(int(count[0]) + step), "\n".join(stats))
        for step in range(DISTINCT_DUMPS)
    ]
    with path.open("w") as file:
        for dump in range(1, megabytes * 10**6 // len(bodies[0]) + 2):
            file.write(f"\n{rule} Begin Simulation Statistics {rule}\nsimTicks 1000 # t\nfinalTick {1000 * dump} # t\n")
            file.write(f"{bodies[dump % DISTINCT_DUMPS]}\n\n{rule} End Simulation Statistics   {rule}\n")


def measure(reader: str, path: Path) -> str:
    if reader == "uarchlab":
        from uarchlab.traces.inspection import inspect

        start = time.process_time()
        dumps = inspect(path).windows
    else:
        from devlib.utils.gem5 import iter_statistics_dump

        start = time.process_time()
        with path.open() as file:
            dumps = len(list(iter_statistics_dump(file)))
    seconds, megabytes = time.process_time() - start, path.stat().st_size / 1e6
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    return (
        f"{reader:9}{megabytes:7,.0f} MB {dumps:7,} dumps {megabytes / seconds:7.1f} MB/s {peak:6,.0f} MB at the peak"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=2000)
    parser.add_argument("--sample", type=Path, help="a stats.txt whose first dump is the one to repeat")
    parser.add_argument("--bare", action="store_true", help="leave out the descriptions, as ?desc=False does")
    arguments = parser.parse_args()
    stats = stats_of(arguments.sample) if arguments.sample else made_up_stats()
    if arguments.bare:
        stats = [line.partition("#")[0] for line in stats]
    small = ["uarchlab", "devlib"] if importlib.util.find_spec("devlib") else ["uarchlab"]
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "stats.txt"
        for megabytes, readers in [(PEER_MEGABYTES, small), (arguments.megabytes, ["uarchlab"])]:
            write_file(path, stats, megabytes)
            for reader in readers:
                with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                    print(fresh.submit(measure, reader, path).result(), flush=True)


if __name__ == "__main__":
    main()
