"""What `simulate` leaves in its output folder."""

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


def test_a_name_that_the_locale_could_not_decode_is_stored(tmp_path):
    source = tmp_path / "café.c".encode().decode("ascii", "surrogateescape")
    source.write_text("int main(void) { return 0; }")
    uarchlab.simulate(source, "skylake-like", output=tmp_path / "out")
    assert list(read_dataset(tmp_path / "out").workloads) == ["café"]
