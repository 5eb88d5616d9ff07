"""Make a release's archive: datasets, models and a registry that it stored, and the answers that it gave for them.

    python tests/stored/make.py PATH/TO/THE/RELEASE/bin/uarchlab tests/stored/COMMIT.tar.xz

An archive is made once and never again. The work is done in /tmp/uarchlab, whose path MLflow records.
"""

import os
import subprocess
import sys
import tarfile
from pathlib import Path

import pandas as pd
import yaml

sys.path.insert(0, str(Path(__file__).parents[1]))

import samples
import tool_output
import toy_pipeline
import toy_simulator

PLACE = Path("/tmp/uarchlab")
NETWORK = "--set filters=[4] --set dense=[4] --set epochs=30 --set learning_rate=0.02"
WORK = [
    "import inputs/gem5 -o datasets/gem5",
    "import inputs/pipeline -o datasets/pipeline",
    "import inputs/champsim -o datasets/champsim",
    "train datasets/gem5 -o models/cbc --method cbc --set trees=5 --register tiny",
    "train datasets/gem5 -o models/prior --method prior --register tiny",
    "train datasets/gem5 -o models/p2bc --method p2bc --set ipc.trees=5 --register tiny "
    + NETWORK.replace("--set ", "--set networks."),
    f"train datasets/gem5 -o models/cbc-cnn --method cbc-cnn {NETWORK}",
    "combine models/cbc models/p2bc -o models/ensemble",
    "models promote localizer-tiny 2 --force",
    "train datasets/pipeline -o models/stalls --description inputs/description.yaml",
    "train datasets/champsim -o models/champsim",
    "codesign train table -o models/gp --method gp --register toy",
    *(f"codesign train table -o models/{name} --method {name}" for name in ("svm", "ann", "constant")),
]
QUESTIONS = [
    *(f"locate models/{name} runs/gem5" for name in ("cbc", "prior", "p2bc", "cbc-cnn", "ensemble")),
    "locate models/cbc datasets/gem5",
    "locate models/stalls datasets/pipeline",
    "locate models/champsim datasets/champsim",
    "locate models/champsim inputs/champsim/c4-memory",
    *(
        f"locate models:/localizer-tiny{end} runs/gem5"
        for end in ("/1", "/3", "/Production", "@production", "@staging")
    ),
    *(f"codesign predict table --metric edd --model models/{name}" for name in ("gp", "svm", "ann", "constant")),
    "codesign predict table --metric cycles --model models:/predictor-toy/Production",
    "models list",
]


def write_inputs():
    gem5 = samples.make_dataset()
    samples.save_tables(gem5, Path("inputs/gem5"))
    samples.save_run(gem5, "new-0_rob.slow.c", Path("runs/gem5"))
    toy = toy_simulator.toy.__wrapped__()
    toy.save(Path("table"), toy_simulator.tuned_runs.__wrapped__(toy).query("program == 'filter'"))
    write_pipeline(Path("inputs/pipeline"))
    write_champsim(Path("inputs/champsim"))


def write_pipeline(folder):
    folder.mkdir()
    sizes = {f"q{entries}": entries for entries in (32, 40, 48, 56, 64, 72, 80)}
    designs = [(f"{name}-{unit}", name, unit) for name in sizes for unit in ("none", "back", "queue", "cache")]
    traces = [toy_pipeline.design(design, sizes[name], unit) for design, name, unit in designs]
    pd.concat(traces).to_parquet(folder / "counters.parquet", index=False)
    labels = pd.DataFrame(designs, columns=["design", "architecture", "unit"])
    labels["split"] = labels["architecture"].map(lambda name: "test" if name == "q64" else "train")
    labels.to_csv(folder / "designs.csv", index=False)
    pd.Series(sizes, name="entries").to_csv(folder / "architectures.csv", index_label="architecture")
    Path("inputs/description.yaml").write_text(yaml.safe_dump(toy_pipeline.DESCRIPTION))


def write_champsim(folder):
    labels = []
    for core in range(5):
        for unit in ("none", "branch", "memory"):
            (design := folder / f"c{core}-{unit}").mkdir(parents=True)
            labels.append((design.name, f"c{core}", "test" if core == 4 else "train", unit))
            for load, workload in enumerate(samples.WORKLOADS, start=1):
                wrong = (400 * load + 9 * core) * (3 if unit == "branch" else 1)
                misses = (2000 // load + 25 * core) * (3 if unit == "memory" else 1)
                counts = {"mispredictions": wrong, "L1D": misses, "L2C": misses // 4, "LLC": misses // 9}
                counts |= {"instructions": 100_000, "cycles": 50_000 + 15 * wrong + 12 * misses}
                (design / f"{workload}.txt").write_text(tool_output.champsim_text([counts]))
    pd.DataFrame(labels, columns=["design", "architecture", "split", "unit"]).to_csv(
        folder / "designs.csv", index=False
    )


def anonymous(entry):
    return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main(release, archive):
    (PLACE / "project").mkdir(parents=True)
    (PLACE / "uarchlab").symlink_to(release)
    os.chdir(PLACE / "project")
    os.environ["LOGNAME"] = "user"
    write_inputs()
    for line in WORK:
        subprocess.run([PLACE / "uarchlab", *line.split()], check=True)
    asked = {line: subprocess.check_output([PLACE / "uarchlab", *line.split(), "--json"]) for line in QUESTIONS}
    answers = {line: printed.decode() for line, printed in asked.items()}
    pd.Series(answers).to_json("answers.json")
    with tarfile.open(archive, "w:xz", preset=9) as packed:
        for path in sorted(Path().iterdir()):
            packed.add(path, filter=anonymous)


if __name__ == "__main__":
    main(*(Path(argument).absolute() for argument in sys.argv[1:]))
