"""The built-in study's true values on any designs, in the forms that the studies read."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from scipy.stats import gmean

from uarchlab.codesign.metrics import BASELINE, METRICS
from uarchlab.codesign.search.exhaustive import tuned_everywhere
from uarchlab.codesign.tables.program_runs import ProgramRuns
from uarchsim.inorder import space
from uarchsim.inorder.profile import Profile

ORIGIN = "built-in simulator"


@dataclass(frozen=True)
class GroundTruth:
    """`profiles` are by program and then by setting, O1 first. `designs` are those of the study's run table."""

    profiles: dict[str, dict[str, Profile]]
    settings: pd.DataFrame
    designs: np.ndarray

    @classmethod
    def read(cls, folder: Path) -> Self:
        profiles: dict[str, dict[str, Profile]] = {}
        for record in pd.read_parquet(folder / "profiles.parquet").to_dict("records"):
            profiles.setdefault(record["program"], {})[record["setting"]] = Profile.from_record(record)
        names = pd.read_parquet(folder / "architectures.parquet")["architecture"]
        return cls(profiles, pd.read_parquet(folder / "settings.parquet"), names.map(space.design_number).to_numpy())

    @cached_property
    def sample(self) -> list[ProgramRuns]:
        return self.runs(self.designs)

    @cached_property
    def xscale(self) -> list[ProgramRuns]:
        """The paper's baseline architecture."""
        return self.runs(np.array([space.BASELINE]))

    def samples(self, count: int) -> list[list[ProgramRuns]]:
        """The study's own sample of designs, and then fresh ones of the same size."""
        size = len(self.designs)
        fresh = (np.random.default_rng([seed, size]).choice(space.DESIGNS, size, False) for seed in range(1, count))
        return [self.sample, *map(self.runs, fresh)]

    def runs(self, designs: np.ndarray) -> list[ProgramRuns]:
        """In the order of the designs' names, as a table that is read from a file has them."""
        designs = np.array(sorted(designs, key=space.design_name))
        names = pd.Index(map(space.design_name, designs), name="architecture")
        parameters = pd.DataFrame(space.parameters(designs), names)
        programs = []
        for program, profiles in self.profiles.items():
            cycles = pd.DataFrame({name: 1.0 * run.cycles(designs) for name, run in profiles.items()}, names)
            energy = pd.DataFrame({name: run.energy(designs) for name, run in profiles.items()}, names)
            counters = {"cycles": cycles[BASELINE], "energy": energy[BASELINE], **profiles[BASELINE].counters(designs)}
            programs.append(ProgramRuns(ORIGIN, program, pd.DataFrame(counters, names), parameters, cycles, energy))
        return programs

    def unit(self, metric: str) -> float:
        """O1 on the baseline architecture, over all programs: what the paper divides by."""
        return gmean([runs.values(metric)[BASELINE].item() for runs in self.xscale])

    @cached_property
    def tuned_everywhere(self) -> dict[str, np.ndarray]:
        """By metric, the geometric mean over the programs of the best setting's value on all designs."""
        binaries = {program: profiles.values() for program, profiles in self.profiles.items()}
        values = tuned_everywhere(binaries, dict.fromkeys(binaries, 1 / len(binaries)), METRICS)
        return dict(zip(METRICS, values, strict=True))
