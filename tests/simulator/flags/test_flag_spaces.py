import shutil

import pytest

from uarchsim.errors import SimulationError
from uarchsim.flags.space import LEVELS, load_space
from uarchsim.tracing.emulator import Invocation, run

SOURCE = "int main(int count, char **arguments) { int sum = 0; while (count < 9) sum += count++; return sum; }\n"


def test_settings_are_seeded_and_more_of_them_only_add_to_the_list():
    space = load_space("clang")
    few, many = space.settings(5, seed=0), space.settings(200, seed=0)
    assert [setting.name for setting in few] == [*LEVELS, "s001", "s002", "s003", "s004", "s005"]
    assert few == many[:9] != space.settings(5, seed=1)
    for option in space.options:
        assert {setting.labels[option.name] for setting in many[4:]} == set(option.values)


@pytest.mark.parametrize("name", ["clang", "gcc"])
def test_a_space_has_the_kinds_of_table_ii_and_its_compiler_accepts_every_value(name, tmp_path):
    space, source = load_space(name), tmp_path / "sum.c"
    assert {option.kind for option in space.options} >= {
        *("inlining", "unrolling", "scheduling", "alignment", "redundancy", "loops")
    }
    if name == "gcc" and not shutil.which(space.command):
        pytest.skip("no RISC-V GCC is installed")
    source.write_text(SOURCE)
    values = [list(option.values.values()) for option in space.options]
    for turn in range(max(map(len, values))):
        flags = " ".join([space.base, *(options[turn % len(options)] for options in values)]).split()
        assert run(Invocation(space.compile([source], tmp_path / "sum", flags)), lambda _: None).exit_status == 36


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("compiler: icc\noptions: [{name: a, enable: -x}]", "compiler"),
        ("compiler: gcc\noptions: [{name: a, flag: -x, numbers: [1]}]", "a flag with {}"),
        ("compiler: gcc\noptions: [{name: a}]", "needs enable"),
        ("compiler: gcc\noptions: [{name: a, enable: -x}, {name: a, enable: -y}]", "more than one"),
        ("compiler: clang\ncommand: cc\noptions: [{name: a, enable: -x}]", "only gcc"),
        ("options: [", "not valid YAML"),
        ("", "expected lines"),
    ],
)
def test_a_bad_space_is_refused_by_name_and_cause(text, cause, tmp_path):
    (tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(SimulationError, match=f"mine.yaml: .*{cause}"):
        load_space(tmp_path / "mine.yaml")


def test_a_missing_gcc_is_named(tmp_path):
    space = load_space("gcc").model_copy(update={"command": str(tmp_path / "absent-gcc")})
    with pytest.raises(SimulationError, match="absent-gcc: cannot be run"):
        space.compile([tmp_path / "a.c"], tmp_path / "a", [])
