from pathlib import Path

import pytest

from uarchlab.support.errors import InputError
from uarchlab.traces.architectures import read_architectures


def read(text):
    Path("architectures.csv").write_text(text)
    return read_architectures(Path("architectures.csv"))


@pytest.mark.parametrize(
    "text",
    ['architecture,btb,clock_ghz\n1.5,"4,096",3.4\n', "architecture;btb;clock_ghz\n1.5;4.096;3,4\n"],
)
def test_one_column_settles_the_decimal_mark_of_the_table(text):
    assert read(text).to_dict("records") == [{"architecture": "1.5", "btb": 4096, "clock_ghz": 3.4}]


def test_a_mark_that_nothing_settles_is_refused():
    with pytest.raises(InputError, match="could be a decimal mark"):
        read('architecture,btb\n1.5,"4,096"\n')
