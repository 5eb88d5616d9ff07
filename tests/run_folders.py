"""Folders of small made-up runs."""

import gzip
from pathlib import Path

from samples import dump_text


def stats(instructions=1000, cycles=2000, loads=None):
    counts = {"system.cpu.numCycles": cycles, "system.cpu.commitStats0.numInsts": instructions, "system.cpu.x": 5}
    return dump_text(counts | ({"system.cpu.commitStats0.committedInstType::MemRead": loads} if loads else {}))


def table(instructions=1000, cycles=2000, misses=5):
    return f"instructions,cycles,misses\n{instructions},{cycles},{misses}\n"


def write(files, folder="runs"):
    for name, text in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    return Path(folder)
