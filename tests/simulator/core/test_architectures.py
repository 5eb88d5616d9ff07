from collections import Counter

import pytest
import yaml

from uarchsim.architectures import CORE_PRESETS, MEMORY_PRESETS, PRESETS, Architecture, load_architecture
from uarchsim.errors import SimulationError
from uarchsim.studies import STUDIES

REQUIRED = {
    name: getattr(load_architecture("skylake-like"), name)
    for name, field in Architecture.model_fields.items()
    if field.is_required()
}


def test_a_file_needs_only_the_required_keys_and_gives_its_name(tmp_path):
    file = tmp_path / "mine.yaml"
    file.write_text(yaml.safe_dump(REQUIRED))
    assert load_architecture(str(file)) == load_architecture("skylake-like").model_copy(update={"architecture": "mine"})
    file.write_text(yaml.safe_dump(REQUIRED | {"architecture": "next", "l3_kib": 2048, "clock_ghz": 3}))
    loaded = load_architecture(file)
    assert (loaded.architecture, loaded.l3_kib, loaded.clock_ghz) == ("next", 2048, 3.0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (yaml.safe_dump(REQUIRED | {"l3_kb": 1024}), r"unknown parameter l3_kb \(did you mean l3_kib\?\)"),
        (yaml.safe_dump(REQUIRED | {"rob": 5000}), "rob: .* less than or equal to 1024"),
        (yaml.safe_dump(REQUIRED | {"width": 2.5}), "width: .* integer"),
        (yaml.safe_dump(REQUIRED | {"width": True}), "width: .* integer"),
        (yaml.safe_dump(REQUIRED | {"clock_ghz": float("nan")}), "clock_ghz"),
        (yaml.safe_dump(REQUIRED | {"predictor": "tage"}), "'tournament' or 'bimode'"),
        (yaml.safe_dump(REQUIRED | {"l1d_kib": 48}), "l1d_kib 48 and l1d_ways 8 .* power of two"),
        (yaml.safe_dump(REQUIRED | {"btb_entries": 3000}), "btb_entries must be a power of two"),
        (yaml.safe_dump(REQUIRED) + "rob: 64\n", "rob is given more than once"),
        ("width: 4\n", "rob is missing"),
        ("width: [4\n", "not valid YAML"),
        ("", "expected lines"),
        pytest.param("#" * 1_100_000, "larger than 1 MiB", id="too long"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, text, cause):
    file = tmp_path / "bad.yaml"
    file.write_text(text)
    with pytest.raises(SimulationError, match=rf"bad\.yaml: .*{cause}"):
        load_architecture(file)


def test_a_mistyped_name_or_a_folder_is_refused(tmp_path):
    with pytest.raises(SimulationError, match=r"did you mean skylake-like\?"):
        load_architecture("skylake")
    with pytest.raises(SimulationError, match=tmp_path.name):
        load_architecture(tmp_path)


def test_every_parameter_is_described():
    assert all(field.description for field in Architecture.model_fields.values())


@pytest.mark.parametrize(
    ("presets", "synthetic", "total", "test_families"),
    [
        (CORE_PRESETS, 8, 23, {"ivybridge", "haswell", "broadwell", "icelake"}),
        (MEMORY_PRESETS, 4, 11, {"haswell", "skylake", "ryzen7"}),
    ],
)
def test_presets_are_distinct_and_split_by_family_as_in_the_paper(presets, synthetic, total, test_families):
    parameters = {preset.architecture.model_copy(update={"architecture": ""}) for preset in presets.values()}
    assert len(parameters) == total
    assert sum(preset.family.startswith("synthetic") for preset in presets.values()) == synthetic
    for preset in presets.values():
        assert preset.split == ("test" if preset.family in test_families else "train")
        assert preset.source


@pytest.mark.parametrize(("name", "train", "test"), [("core", 1 + 32, 1 + 66), ("memory", 1 + 10, 1 + 13)])
def test_training_designs_hold_only_seen_bugs_and_test_designs_hold_all(name, train, test):
    designs = STUDIES[name].designs
    assert len({design.name for design in designs}) == len(designs)
    assert all(design.bug.seen for design in designs if design.bug and design.split == "train")
    sizes = {"train": train, "test": test}
    assert Counter(design.architecture for design in designs) == {
        architecture: sizes[PRESETS[architecture.architecture].split] for architecture in STUDIES[name].architectures
    }
