"""Run `dvc repro ARGUMENTS` in the working folder, and print each stage's time and peak memory as a table row.

Memory is the sum of the resident sets of DVC and all its descendants, sampled twice a second.
"""

import re
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil


def cpu_seconds(process: psutil.Process) -> float:
    """With that of its finished descendants."""
    times = process.cpu_times()
    return times.user + times.system + times.children_user + times.children_system


def watch_memory(process: psutil.Process, samples: list[int]) -> None:
    while True:
        with suppress(psutil.Error):
            samples.append(sum(member.memory_info().rss for member in [process, *process.children(recursive=True)]))
        time.sleep(0.5)


def main() -> None:
    dvc = psutil.Popen(["dvc", "repro", *sys.argv[1:]], stdout=subprocess.PIPE, text=True)
    samples: list[int] = []
    threading.Thread(target=watch_memory, args=(dvc, samples), daemon=True).start()
    stage, wall, cpu = "DVC's start", time.monotonic(), 0.0

    def report() -> None:
        figures = time.monotonic() - wall, cpu_seconds(dvc) - cpu, max(samples, default=0) / 2**20
        print("| {} | {:.0f} | {:.0f} | {:.0f} |".format(stage, *figures), flush=True)
        samples.clear()

    print("| Stage | Wall seconds | CPU seconds | Peak MiB |\n|---|--:|--:|--:|")
    for line in dvc.stdout:
        print(line, end="", file=sys.stderr)
        if started := re.match(r"Running stage '(.*)'", line):
            report()
            stage, wall, cpu = started[1], time.monotonic(), cpu_seconds(dvc)
    report()
    sys.exit(dvc.wait())


if __name__ == "__main__":
    main()
