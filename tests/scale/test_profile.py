"""The paper profile, and the parts that make it affordable."""

from pathlib import Path

import numpy as np
import pytest
import yaml
from samples import ROOT

from uarchlab.codesign.studies.accuracy import AccuracySettings
from uarchlab.codesign.studies.searching import SearchSettings
from uarchlab.codesign.tuning.ground_truth import GroundTruthSettings
from uarchlab.support.errors import InputError
from uarchlab.traces.simulated.study import StudySettings
from uarchlab.traces.simulated.workloads import SimPointSettings, keep_heaviest
from uarchlab.workflows.profile import with_profile
from uarchsim.inorder.evaluator import evaluate
from uarchsim.programs.catalogue import PROGRAMS, SMALL_INPUT
from uarchsim.studies import STUDIES
from uarchsim.toolchain.clang import compile_program
from uarchsim.tracing.emulator import Invocation, trace_whole
from uarchsim.tracing.storage import save_workload
from uarchsim.tracing.trace import Workload


def run_small(name):
    return trace_whole(Invocation(compile_program([PROGRAMS[name].source], Path(name), ["-O1", SMALL_INPUT])))


def test_the_paper_profile_is_valid_and_has_the_papers_sizes():
    paper = with_profile(yaml.safe_load((ROOT / "params.yaml").read_bytes()), "paper")
    assert SimPointSettings(**paper["simpoints"]).total == 190
    assert StudySettings(**paper["studies"]["core"]).architectures is None
    core = STUDIES["core"]
    assert (len(core.architectures), len({design.bug.name for design in core.designs if design.bug})) == (23, 66)
    truth = GroundTruthSettings(**paper["codesign"]["simulate"])
    assert (truth.architectures, truth.settings, truth.programs) == (200, 1000, None)
    AccuracySettings(**paper["codesign"]["accuracy"])
    SearchSettings(**paper["codesign"]["search"])


def test_a_profile_replaces_whole_values_and_only_those_that_exist():
    profiles = {"big": {"trees.count": 9, "data": {"new": 1}}, "typo": {"trees.cuont": 9}}
    defaults = {"trees": {"count": 1, "depth": 2}, "data": {"old": 1}, "profiles": profiles}
    assert with_profile(defaults, "big") == {"trees": {"count": 9, "depth": 2}, "data": {"new": 1}}
    with pytest.raises(InputError, match=r"sets trees\.cuont, which has no default"):
        with_profile(defaults, "typo")
    with pytest.raises(InputError, match="has no profile huge; choose from big, typo"):
        with_profile(defaults, "huge")


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_passes_its_check_on_its_small_input(name):
    _, outcome = run_small(name)
    assert outcome.exit_status == 0
    assert 200_000 < outcome.instructions < 800_000


def test_all_designs_at_once_equal_each_by_its_number():
    profile = evaluate(run_small("routing")[0])
    assert np.array_equal(profile.everywhere(), (profile.cycles(), profile.energy()))


def test_the_heaviest_workloads_are_kept():
    trace, _ = run_small("bitcount")
    for name, weight in {"a": 0.2, "b": 0.9, "c": 0.1, "d": 0.8}.items():
        save_workload(Workload(name, trace, 0, weight), Path("workloads", f"{name}.workload"))
    keep_heaviest(Path("workloads"), 2)
    assert sorted(path.stem for path in Path("workloads").iterdir()) == ["b", "d"]
