"""Follow each guide: write the files that it shows, and run its `uarchlab` commands on made-up runs."""

import gzip
import importlib.util
import re
import shutil
import sys
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from manual import commands_in
from samples import ROOT, gem5_text, save_tables
from tool_output import champsim_text, perf_text

GUIDES = ROOT / "docs/guides"


def write_files(guide):
    """Those that the guide shows in full, each after a line with its name."""
    files = re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", (GUIDES / guide).read_text(), re.DOTALL | re.MULTILINE)
    for name, text in files:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    return [Path(name) for name, _ in files]


def commands(guide, section=""):
    """Those under the headings that start with `section`."""
    parts = (GUIDES / guide).read_text().split("\n## ")
    return commands_in("\n".join(part for part in parts if part.startswith(section)))


def follow(guide, command, section=""):
    """What each command printed last, by its name."""
    printed = {}
    for arguments in commands(guide, section):
        finished = command(*arguments)
        assert finished.status == 0, (arguments, finished.err)
        printed[arguments[0]] = finished.out
    return printed


def first_suspect(printed):
    return re.search(r"^\s*1\.?\s+(\w+)", printed, re.MULTILINE)[1]


def write_example(side, folder):
    """One workload of the real gem5 bug in the branch predictor."""
    Path(folder, "sort").mkdir(parents=True)
    stats = ROOT / "examples/stale-history" / side / "dijkstra/stats.txt.gz"
    Path(folder, "sort/stats.txt").write_bytes(gzip.decompress(stats.read_bytes()))


def write_gem5(folder, workload, counts):
    windows = pd.DataFrame([counts] * 3).rename(
        columns={
            "rob": "system.cpu.rename.ROBFullEvents",
            "memory": "system.cpu.dcache.overallMisses::total",
            "branch": "system.cpu.commit.branchMispredicts",
        }
    )
    (folder / workload).mkdir()
    (folder / workload / "stats.txt.gz").write_bytes(gzip.compress(gem5_text(windows).encode()))


def write_perf(folder, workload, counts):
    events = {"memory": "L1-dcache-load-misses", "branch": "branch-misses", "fetch": "L1-icache-load-misses"}
    window = {events.get(name, name): count for name, count in counts.items()}
    (folder / f"{workload}.csv").write_text(perf_text([window] * 3, ","))


def write_champsim(folder, workload, counts):
    names = {"memory": "L2C", "l1d": "L1D", "branch": "mispredictions"}
    (folder / f"{workload}.txt").write_text(champsim_text([{names.get(name, name): counts[name] for name in counts}]))


TOOLS = {
    "gem5.md": (write_gem5, ["rob", "memory", "branch"]),
    "perf.md": (write_perf, ["memory", "branch", "fetch"]),
    "champsim.md": (write_champsim, ["memory", "l1d", "branch"]),
}


def write_design(guide, folder, bug, seed):
    """Each unit has one counter. A bug triples it, and costs a tenth of the speed."""
    write, units = TOOLS[guide]
    random = np.random.default_rng(seed)
    Path(folder).mkdir(parents=True)
    for number, workload in enumerate(["mcf", "sort"], start=1):
        counts = {
            "instructions": 10**6,
            "cycles": int(number * 10**6 * random.uniform(1, 1.02) * (1.1 if bug in units else 1)),
        }
        counts |= {unit: int(number * 5000 * random.uniform(1, 1.05) * (3 if unit == bug else 1)) for unit in units}
        write(Path(folder), workload, counts)


def write_runs(guide):
    """The runs of the guide's designs, and a pair that differs by a bug in the first unit, which is returned."""
    write_files(guide)
    designs = pd.read_csv("designs.csv")
    for design in designs.itertuples():
        write_design(guide, f"runs/{design.design}", design.unit, list(design.architecture.encode()))
    unit = TOOLS[guide][1][0]
    write_design(guide, "after", unit, 0)
    write_design(guide, "before", "none", 0)
    return unit


@pytest.mark.parametrize("guide", ["perf.md", "champsim.md"])
def test_comparing_a_tools_runs(guide, command):
    write_design(guide, "before", "none", 0)
    write_design(guide, "after", "branch", 0)
    assert first_suspect(follow(guide, command, "Compare")["compare"]) == "branch"


def test_comparing_gem5_runs(command):
    write_example("before", "before")
    write_example("after", "after")
    printed = follow("gem5.md", command, "Compare")
    assert first_suspect(printed["compare"]) == "branch"
    assert "branch mispredicts" in printed["breakdown"]


@pytest.mark.parametrize("guide", TOOLS)
def test_training_on_a_tools_runs(guide, command):
    unit = write_runs(guide)
    assert first_suspect(follow(guide, command, "Train")["locate"]) == unit


def test_a_nightly_check_gives_each_status_of_its_table(command):
    check, as_json = commands("nightly.md")
    write_example("before", "known-good")
    write_example("after", "tonight")
    assert command(*check).status == 1
    assert "direction-predictor" in Path("answer.md").read_text()
    assert command(*as_json).lines[0]["ranking"][0]["unit"] == "branch"

    shutil.copytree("known-good", "tonight", dirs_exist_ok=True)
    assert command(*check).status == 0
    shutil.copytree("known-good/sort", "known-good/search")
    assert command(*check).status == 3
    stats = Path("tonight/sort/stats.txt")
    stats.write_bytes(stats.read_bytes()[:20_000])
    assert command(*check).status == 2


def test_choosing_caches(command):
    write_files("caches.md")
    with joblib.parallel_config(backend="sequential"):
        assert "histogram" in follow("caches.md", command)["codesign"]
    assert Path("exploration/report.html").is_file()


def test_adding_a_method(command, dataset, monkeypatch):
    """The new file stays out of the checkout, and a small dataset stands in for the gem5 one."""
    (file,) = write_files("new-method.md")
    spec = importlib.util.spec_from_file_location(f"uarchlab.localize.methods.{file.stem}", file)
    monkeypatch.setitem(sys.modules, spec.name, importlib.util.module_from_spec(spec))
    spec.loader.exec_module(sys.modules[spec.name])
    monkeypatch.setattr("uarchlab.localize.method.__file__", str(file.parent.with_name("method.py")))
    save_tables(dataset, Path("data/external/gem5-o3"))
    follow("new-method.md", command)
    (report,) = command("evaluate", "my-model", "data/external/gem5-o3", "--json").lines
    assert report["accuracy"][0]["k"] == 1 and report["accuracy"][0]["accuracy"] > 0.9
