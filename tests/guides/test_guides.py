"""Follow each guide: write the files that it shows, and run its `uarchlab` commands on made-up runs."""

import gzip
import importlib.util
import re
import shlex
import sys
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from samples import ROOT, gem5_text, save_tables
from tool_output import champsim_text, perf_text

from uarchlab.localize import method_files

GUIDES = ROOT / "docs/guides"


def write_files(guide):
    """Those that the guide shows in full, each after a line with its name."""
    files = re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", (GUIDES / guide).read_text(), re.DOTALL | re.MULTILINE)
    for name, text in files:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
    return [Path(name) for name, _ in files]


def commands(guide):
    blocks = re.findall(r"^```sh\n(.*?)^```", (GUIDES / guide).read_text(), re.DOTALL | re.MULTILINE)
    lines = "".join(blocks).replace("\\\n", "").splitlines()
    return [shlex.split(line)[1:] for line in lines if line.startswith("uarchlab ")]


def follow(guide, command):
    """What the last command printed."""
    for arguments in commands(guide):
        finished = command(*arguments)
        assert finished.status == 0, (arguments, finished.err)
    return finished.out


def first_suspect(printed):
    return re.search(r"^\s*1\s+(\w+)", printed, re.MULTILINE)[1]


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
    write_design(guide, "slow", unit, 0)
    write_design(guide, "healthy", "none", 0)
    return unit


@pytest.mark.parametrize("guide", ["perf.md", "champsim.md"])
def test_from_a_tools_runs_to_the_right_unit(guide, command):
    unit = write_runs(guide)
    assert first_suspect(follow(guide, command)) == unit


def test_from_gem5_runs_to_the_right_unit_and_then_a_nightly_check(command):
    unit = write_runs("gem5.md")
    assert first_suspect(follow("gem5.md", command)) == unit

    Path("slow").rename("tonight")
    Path("healthy").rename("known-good")
    Path("answer.html").unlink()
    check, with_itself = commands("nightly.md")
    failed, passed = command(*check), command(*with_itself)
    assert (failed.status, first_suspect(failed.out)) == (1, unit)
    assert Path("answer.html").is_file()
    assert (passed.status, passed.lines[0]["verdict"], passed.lines[0]["missing_workloads"]) == (0, "no-bug", [])
    Path("tonight/mcf/stats.txt.gz").write_bytes(b"")
    assert command(*check).status == 2


def test_choosing_caches(command):
    write_files("caches.md")
    with joblib.parallel_config(backend="sequential"):
        assert "histogram" in follow("caches.md", command)
    assert Path("exploration/report.html").is_file()


def test_adding_a_method(command, dataset, monkeypatch):
    """The new file stays out of the checkout, and a small dataset stands in for the gem5 one."""
    (file,) = write_files("new-method.md")
    spec = importlib.util.spec_from_file_location(f"uarchlab.localize.methods.{file.stem}", file)
    monkeypatch.setitem(sys.modules, spec.name, importlib.util.module_from_spec(spec))
    spec.loader.exec_module(sys.modules[spec.name])
    monkeypatch.setattr(method_files, "__file__", str(file.parent.with_name("method_files.py")))
    save_tables(dataset, Path("data/external/gem5-o3"))
    follow("new-method.md", command)
    (report,) = command("evaluate", "my-model", "data/external/gem5-o3", "--json").lines
    assert report["accuracy"][0]["k"] == 1 and report["accuracy"][0]["accuracy"] > 0.9


@pytest.mark.parametrize("guide", sorted(path.name for path in GUIDES.iterdir()))
def test_links_lead_somewhere(guide):
    for target in re.findall(r"\]\(([^)#]+)", (GUIDES / guide).read_text()):
        assert (GUIDES / target).exists()
