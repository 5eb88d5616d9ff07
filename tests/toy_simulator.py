"""A made-up simulator: each setting trades instructions for code size, so the best one depends on the I-cache."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
import pytest

from uarchlab.codesign.tables.checks import checked_programs
from uarchlab.codesign.tables.reading import RunTable

# Instructions and KiB of code.
SETTINGS = {"O1": (1e5, 8), "small": (1.1e5, 3), "medium": (8e4, 12), "unrolled": (6e4, 40)}
SETTINGS |= {f"poor{number}": (1.2e5 + 1e3 * number, 20) for number in range(12)}
PROGRAMS = {"filter": 1.0, "parser": 2.0}


@dataclass(frozen=True)
class Toy:
    architectures: pd.DataFrame
    runs: pd.DataFrame

    @property
    def programs(self):
        return checked_programs(RunTable("toy", self.runs, self.architectures))

    @property
    def best(self):
        return self.runs.groupby(["program", "architecture"])["cycles"].min()

    def tuned_on(self, plan):
        planned = [name in plan[program] for program, name in self.runs[["program", "architecture"]].to_numpy()]
        return self.runs[(self.runs["setting"] == "O1") | np.array(planned)]

    def save(self, folder, runs):
        folder.mkdir()
        runs.to_csv(folder / "runs.csv", index=False)
        self.architectures.to_csv(folder / "architectures.csv")
        return folder


def _run(program, setting, design):
    instructions, code_kib = SETTINGS[setting]
    icache_misses = round(4000 / (1 + (design.icache_kib / (code_kib * PROGRAMS[program])) ** 2))
    dcache_misses = round(3000 / (design.dcache_kib * design.dcache_ways) ** 0.5)
    cycles = int(instructions + 30 * (icache_misses + dcache_misses))
    energy = 1e-9 * cycles * (20 + design.icache_kib + design.dcache_kib * design.dcache_ways) ** 0.5
    counters = {"instructions": int(instructions), "icache_misses": icache_misses, "dcache_misses": dcache_misses}
    return {
        "program": program,
        "architecture": design.Index,
        "setting": setting,
        "cycles": cycles,
        "energy": energy,
        **counters,
    }


@pytest.fixture(scope="session")
def toy():
    shapes = list(product(2 ** np.arange(1, 9), (2, 8, 32, 128), (1, 4)))
    names = pd.Index([f"{number:03}" for number in range(len(shapes))], name="architecture")
    architectures = pd.DataFrame(shapes, names, ["icache_kib", "dcache_kib", "dcache_ways"])
    runs = [_run(*case) for case in product(PROGRAMS, SETTINGS, list(architectures.itertuples()))]
    return Toy(architectures, pd.DataFrame(runs))


@pytest.fixture(scope="session")
def tuned_runs(toy):
    """Every fifth architecture has tuned rows."""
    return toy.tuned_on(dict.fromkeys(PROGRAMS, toy.architectures.index[::5]))


@pytest.fixture(scope="session")
def table(toy, tuned_runs, tmp_path_factory):
    return toy.save(tmp_path_factory.mktemp("tables") / "tuned", tuned_runs)
