"""Make the built-in study's ground truth, and a co-design table of a sample of its designs (2.3)."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import Field

from uarchlab.codesign.tuning.flag_search import Tuning, search_flags
from uarchlab.support.outputs import replacing, write_json
from uarchlab.support.resumable import checkpoints
from uarchlab.support.settings import Settings
from uarchlab.traces.simulated.programs import ProgramSettings
from uarchsim.flags.space import load_space
from uarchsim.inorder.space import DESIGNS, design_name, parameters
from uarchsim.programs.catalogue import SMALL_INPUT


class GroundTruthSettings(Settings):
    programs: list[str] | None = Field(min_length=1, description="built-in ones; null for all")
    small_inputs: bool = Field(False, description="makes each program about a twentieth as long")
    flags: str = Field("clang", description="a flag space: clang, gcc or a YAML file")
    settings: int = Field(ge=1, description="random ones, beside O1, O2, O3 and Os")
    architectures: int = Field(200, ge=1, le=DESIGNS, description="in the run table")
    seed: int = Field(0, ge=0)


def make_ground_truth(study: GroundTruthSettings, output: Path) -> None:
    programs, space = ProgramSettings(built_in=study.programs).by_name(), load_space(study.flags)
    if study.small_inputs:
        programs = {name: program.model_copy(update={"flags": [SMALL_INPUT]}) for name, program in programs.items()}
    sample = np.random.RandomState(study.seed).permutation(DESIGNS)[: study.architectures]
    names = [design_name(number) for number in sample]
    with checkpoints(output) as folder, replacing(output, "co-design study") as draft:
        tunings = search_flags(programs, space, space.settings(study.settings, study.seed), folder)
        keyed = [
            ({"program": program, "setting": setting}, binary.profile)
            for program, tuning in tunings.items()
            for setting, binary in tuning.binaries.items()
        ]
        runs = (
            key
            | {"architecture": names, "cycles": profile.cycles(sample), "energy": profile.energy(sample)}
            | profile.counters(sample)
            for key, profile in keyed
        )
        tables = {
            "runs": pd.concat(map(pd.DataFrame, runs)),
            "architectures": pd.DataFrame({"architecture": names} | parameters(sample)),
            "profiles": pd.DataFrame(key | profile.to_record() for key, profile in keyed),
            "settings": _settings_table(tunings),
        }
        write_json(draft / "summary.json", {program: tuning.counts() for program, tuning in tunings.items()})
        for name, table in tables.items():
            table.to_parquet(draft / f"{name}.parquet", index=False)


def _settings_table(tunings: Mapping[str, Tuning]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "program": program,
            "setting": outcome.setting.name,
            "flags": " ".join(outcome.setting.flags),
            "status": outcome.status.value,
            "binary": outcome.binary,
            **outcome.setting.labels,
        }
        for program, tuning in tunings.items()
        for outcome in tuning.outcomes
    )
