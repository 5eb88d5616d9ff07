"""Two simulations that start with the same, still empty, output."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

import uarchlab
from uarchlab.traces.storage import read_dataset


def test_the_later_run_does_not_replace_the_result_of_the_earlier(tmp_path):
    source, pipe, output = tmp_path / "empty.c", tmp_path / "input", tmp_path / "out"
    source.write_text("int main(void) { return 0; }")
    os.mkfifo(pipe)
    with ThreadPoolExecutor() as pool:
        later = pool.submit(uarchlab.simulate, source, "skylake-like", output=output, stdin=pipe)
        with pipe.open("wb"):  # holds that run, which has checked the output, until this one has written it
            uarchlab.simulate(source, "haswell-like", output=output)
        with pytest.raises(uarchlab.InputError, match="holds other designs"):
            later.result()
    assert list(read_dataset(output).designs["design"]) == ["haswell-like_bug-free"]
