"""Descriptions of counters."""

from pathlib import Path

import pytest
from samples import GEM5_SET
from toy_pipeline import fit

from uarchlab.localize.stalls import description as descriptions
from uarchlab.localize.stalls.description import Description, built_in_description, matching
from uarchlab.support.errors import InputError
from uarchlab.traces.storage import read_dataset
from uarchsim.bugs import CORE_BUG_TYPES, MEMORY_BUG_TYPES
from uarchsim.simulation import COUNTER_NAMES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("signals: [", "is not valid YAML"),
        ("signals: [{unit: front, count: x}]", "meaning: Field required"),
        ("signals: [{unit: front, meaning: m, count: frnt.blocked}]", "no counter matches frnt.blocked"),
        ("signals: [{unit: back, meaning: m, count: loads + lods}]", "no counter matches lods"),
        ("signals: [{unit: back, meaning: m, count: loads, also: {cash: null}}]", "names cash"),
        ("", "expected lines"),
        ("signals: [{unit: frnt, meaning: m, count: front.blocked}]", "names none of the labelled units"),
    ],
)
def test_a_description_that_cannot_apply_is_refused(study, text, cause):
    Path("counters.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        fit(study, description=Description.read(Path("counters.yaml")))


def test_the_built_in_descriptions_fit_their_sources():
    gem5 = read_dataset(GEM5_SET)
    sources = {
        "gem5": (["cycles", *gem5.counter_names], set(gem5.designs["unit"]) - {"none"}),
        "core": (COUNTER_NAMES, {kind.unit for kind in CORE_BUG_TYPES}),
        "memory": (COUNTER_NAMES, {kind.unit for kind in MEMORY_BUG_TYPES}),
    }
    for name, (counters, units) in sources.items():
        description = built_in_description(counters, units)
        assert description == Description.read(Path(descriptions.__file__).with_name("descriptions") / f"{name}.yaml")
        assert description.usable(counters) == description.signals
        assert {unit for signal in description.signals for unit in (signal.unit, *signal.also)} == units


def test_a_pattern_matches_whole_dotted_parts_in_any_case():
    names = ["cycles", "cpu.fetch.cycles", "cpu.prefetch.cycles", "cpu.Fetch.idleCycles", "L1-dcache-loads"]
    assert matching("cycles", names) == [0]
    assert matching("fetch.*cycles + l1-dcache-loads", names) == [1, 3, 4]
