from pathlib import Path

import pytest

from uarchlab.support.errors import InputError
from uarchlab.traces.architecture_file import read_architecture


def read(name, text):
    Path(name).write_text(text)
    return read_architecture(Path(name))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yaml", "architecture: 007\nROB: 0224\nClock GHz: 2.667\npredictor: tage\nbtb:\n"),
        ("a.yaml", "<<: [{rob: 1, predictor: tage}, {clock_ghz: 2.667}]\narchitecture: 007\nrob: 224\n"),
        ("a.csv", "architecture,rob,clock_ghz,predictor,btb\n007,224,2.667,tage,n/a\n"),
        ("a.csv", "Cores\nArchitecture;ROB;Clock-GHz;Predictor;BTB;Notes\n007;224;2,6670; TAGE;;draft\n"),
    ],
)
def test_yaml_and_tables_give_the_same_parameters(name, text):
    assert read(name, text) == {"architecture": "007", "rob": 224, "clock_ghz": 2.667, "predictor": "tage"}


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.yaml", "rob: 1\nROB: 2\n", "gives rob more than once"),
        ("a.yaml", "rob: 1\nrob: 2\n", "rob is given more than once"),
        ("a.yaml", "<<: {rob: 1}\n<<: {iq: 2}\n", "<< is given more than once"),
        ("a.yaml", "rob: [1, 2]\n", "rob must have a single value"),
        ("a.yaml", "rob:224\n", "parameter: value"),
        ("a.yaml", "rob: [1\n", "not valid YAML"),
        ("a.csv", "architecture,rob\na,1\nb,2\n", "has 2 rows"),
        ("a.csv", "architecture,rob\na,1\nb,2\nc,12o\n", "'12o' is not a number"),
        ("a.csv", "architecture;btb\na;4.096\n", "could be a decimal mark"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(name, text, cause):
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        read(name, text)
