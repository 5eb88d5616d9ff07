"""The CPU time of each command and of the Python function behind it, on small input and on ten times as much.

python benchmarks/commands.py [WORD ...]    only the commands that start with one of the words
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import uarchlab
from uarchlab.traces.dataset import KEYS, Dataset
from uarchlab.traces.storage import read_dataset, write_dataset

GEM5_SET = Path(__file__).parents[1] / "data/external/gem5-o3"
STAT_NAMES = {"instructions": "system.cpu.commitStats0.numInsts", "cycles": "system.cpu.numCycles"}
SCALES = (1, 10)
PROGRAM = """volatile int cells[8192];
int main(void) { for (unsigned i = 0; i < %d; i++) if (i * i >> 9 & 1) cells[i * 37 %% 8192]++; }
"""
# In a small process of its own, since a child's peak memory starts at its parent's.
MEASURE = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""

# Each command, with the same work as a function.
CASES: dict[str, Callable[[], object]] = {
    "--help": lambda: None,
    "init project": lambda: uarchlab.init("second-project"),
    "inspect run.txt": lambda: uarchlab.inspect("run.txt"),
    "import runs -o imported": lambda: uarchlab.import_runs("runs", "imported"),
    "validate dataset": lambda: uarchlab.validate("dataset"),
    "train dataset -o model": lambda: uarchlab.train("dataset", "model"),
    "evaluate model dataset": lambda: uarchlab.evaluate("model", "dataset"),
    "locate model run": lambda: uarchlab.load_model("model").locate("run"),
    "simulate loop.c --architecture skylake-like": lambda: uarchlab.simulate("loop.c", "skylake-like"),
    "codesign validate table": lambda: uarchlab.validate_runs("table"),
    "codesign plan table --budget 20": lambda: uarchlab.plan_tuning("table", 20),
    "codesign predict table --metric cycles": lambda: uarchlab.predict_tuned("table", "cycles"),
    "codesign next table --metric cycles": lambda: uarchlab.next_runs("table", "cycles", 20),
    "codesign train table -o predictor": lambda: uarchlab.train_predictor("table", "predictor"),
    "codesign explore loop.c --settings 4": lambda: uarchlab.explore(["loop.c"], "found", settings=4, cache="second"),
    "models list": lambda: uarchlab.list_models(),
    "models promote --force": lambda: uarchlab.promote(force=True),
    "models rollback": lambda: uarchlab.rollback(),
}


def enlarge(dataset: Dataset, scale: int) -> Dataset:
    def copies(table: pd.DataFrame, *names: str) -> pd.DataFrame:
        return pd.concat(table.assign(**{name: table[name] + f"-{n}" for name in names}) for n in range(scale))

    designs = copies(dataset.designs, "design", "architecture", "reference")
    architectures = None if dataset.architectures is None else copies(dataset.architectures, "architecture")
    return Dataset.build(copies(dataset.counters, "design"), designs, architectures)


def write_run(windows: pd.DataFrame, folder: Path, repeats: int) -> None:
    """One design as gem5 text, with each trace `repeats` times as long."""
    folder.mkdir()
    for workload, trace in windows.groupby("workload"):
        with (folder / f"{workload}.txt").open("w") as file:
            stats = trace.drop(columns=KEYS).rename(columns=STAT_NAMES).to_dict("records")
            for number, dump in enumerate(stats * repeats, start=1):
                file.write(f"\n---------- Begin Simulation Statistics ----------\nsimTicks 1\nfinalTick {number}\n")
                file.writelines(f"{name:<45} {value:>15} {'':<22}# {name} (Count)\n" for name, value in dump.items())
                file.write("\n---------- End Simulation Statistics   ----------\n")


def write_table(folder: Path, architectures: int) -> None:
    """Two made-up programs; 20 architectures have 100 settings, and the rest only O1."""
    random = np.random.default_rng(0)
    parameters = pd.DataFrame(2 ** random.integers(1, 8, (architectures, 6))).add_prefix("size_")
    parameters.index = pd.Index([f"a{number}" for number in range(architectures)], name="architecture")
    counters = (1e6 / parameters).rename(columns=lambda name: name.replace("size", "misses")).round()
    runs = []
    for program in ("first", "second"):
        for number in range(100):
            rows = counters if number == 0 else counters[:20]
            cycles = (1e6 + rows @ random.uniform(0.5, 1.5, 6)).round()
            runs.append(rows.assign(program=program, setting=f"s{number}" if number else "O1", cycles=cycles))
    folder.mkdir()
    pd.concat(runs).to_csv(folder / "runs.csv")
    parameters.to_csv(folder / "architectures.csv")


def prepare(scale: int, commands: list[str]) -> None:
    whole = read_dataset(GEM5_SET)
    dataset = Dataset(
        whole.counters[whole.counters["workload"].isin(whole.workloads[:3])], whole.designs, whole.architectures
    )
    write_dataset(enlarge(dataset, scale), Path("dataset"))
    write_run(dataset.only(dataset.designs["design"][:1]).counters, Path("run"), 10 * scale)
    shutil.copy(min(Path("run").iterdir()), "run.txt")
    for design in "abcd":
        shutil.copytree("run", f"runs/{design}")
    write_table(Path("table"), 200 * scale)
    Path("loop.c").write_text(PROGRAM % (300_000 * scale))
    verbs = {command.split()[0] for command in commands}
    if verbs & {"evaluate", "locate"} and "train" not in verbs:
        uarchlab.train("dataset", "model")
    if "models" in verbs:
        from uarchlab.tracking.store import open_store

        with open_store(create=True) as store:
            name = store.client.create_registered_model("localizer-many").name
            for _ in range(20 * scale):
                version = store.client.create_model_version(name, "model").version
                store.client.transition_model_version_stage(name, version, "Staging")
        for _ in range(4):
            uarchlab.promote(force=True)


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def time_command(command: str) -> tuple[float, float]:
    """CPU seconds and peak MiB of the whole process."""
    arguments = [sys.executable, "-c", MEASURE, sys.executable, "-m", "uarchlab", *command.split()]
    seconds, kibibytes = subprocess.run(arguments, stdout=subprocess.PIPE, check=True).stdout.split()
    return float(seconds), int(kibibytes) / 1024


def time_function(command: str) -> float:
    start = cpu_seconds()
    CASES[command]()
    return cpu_seconds() - start


def main() -> None:
    commands = [command for command in CASES if command.startswith(tuple(sys.argv[1:]) or "")]
    os.environ |= {"LOKY_MAX_CPU_COUNT": "1", "OMP_NUM_THREADS": "1"}
    threadpool_limits(1)  # NumPy is loaded already
    os.environ.pop("MLFLOW_TRACKING_URI", None)
    print("| Command | CPU s | x10 | Function, CPU s | x10 | Peak MiB | x10 |\n|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        # The first folder is for an untimed call, which imports and compiles what the function needs.
        warm_up, *folders = (Path(scratch, str(number)) for number in range(3))
        for folder, scale in zip([warm_up, *folders], [1, *SCALES], strict=True):
            folder.mkdir()
            os.chdir(folder)
            prepare(scale, commands)
        for command in commands:
            os.chdir(warm_up)
            CASES[command]()
            figures = []
            for folder in folders:
                os.chdir(folder)
                seconds, memory = time_command(command)
                figures.append([f"{seconds:.1f}", f"{time_function(command):.2f}", f"{memory:.0f}"])
            cells = [cell for pair in zip(*figures, strict=True) for cell in pair]
            print(f"| `{command}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
