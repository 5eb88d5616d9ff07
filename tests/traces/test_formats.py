import gzip
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import gem5_text
from tool_output import champsim_json, champsim_text, perf_text

import uarchlab
from uarchlab.support.errors import InputError
from uarchlab.traces.perf import reader as perf
from uarchlab.traces.runs import read_run

WINDOWS = [{"instructions": 1500, "cycles": 1000, "system.x": 7}, {"instructions": 900, "cycles": 2000, "system.x": 2}]
CORES = [{"instructions": 2400, "cycles": 3000, "mispredictions": 50, "L1D": 70, "LLC": 8}]
TABLE = pd.DataFrame(WINDOWS)
FILES = [
    ("gem5", gem5_text(TABLE).encode()),
    ("champsim", champsim_text(CORES).encode()),
    ("champsim", champsim_json(CORES).encode()),
    *[("perf", perf_text(WINDOWS, layout).encode()) for layout in ("plain", ",", "json")],
    ("table", TABLE.to_csv(index=False).encode()),
    ("table", TABLE.to_parquet()),
]


def inspect(content):
    Path("run.dat").write_bytes(content)
    return uarchlab.inspect("run.dat")


def run_of(content):
    Path("design").mkdir(exist_ok=True)
    Path("design/sort.csv").write_bytes(content)
    return read_run(Path("design")).counters


@pytest.mark.parametrize(("name", "content"), FILES, ids=[name for name, _ in FILES])
def test_a_format_is_known_by_its_content_plain_or_gzipped(name, content):
    found = inspect(content)
    assert (found.format, found.instructions, found.cycles) == (name, 2400, 3000)
    assert inspect(gzip.compress(content)) == found
    assert run_of(content)["window"].tolist() == list(range(found.windows))


@settings(max_examples=150)
@given(st.sampled_from([content for _, content in FILES]), st.data())
def test_damage_gives_a_reading_or_a_message_and_no_other_error(content, data):
    start = data.draw(st.integers(0, len(content)))
    patch = data.draw(st.binary(max_size=3) | st.text('\n ,.-#"<9', max_size=3).map(str.encode))
    try:
        assert inspect(content[:start] + patch + content[start + data.draw(st.integers(0, 9)) :]).windows > 0
    except InputError as error:
        assert str(error).startswith("run.dat: ")


@given(
    st.lists(st.tuples(*[st.integers(10**6, 10**12)] * 3), min_size=1, max_size=2),
    st.sampled_from(",;\t|"),
    st.sampled_from(["", ",", ".", " ", "'"]),
    st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    st.sampled_from(["", "\ufeff", "Cycles\n", "Run 7: instructions, cycles and misses\n\n"]),
    st.sampled_from([str.lower, str.upper, str.title]),
)
def test_a_table_reads_alike_however_it_was_saved(rows, separator, group, line_end, title, case):
    lines = [[case("instructions"), case("cycles"), "misses"]]
    lines += [[f'"{count:,}"'.replace(",", group) for count in row] for row in rows]
    text = title.replace("\n", line_end) + "".join(separator.join(cells) + line_end for cells in lines)
    assert run_of(text.encode()).iloc[:, 3:].to_numpy().tolist() == [list(row) for row in rows]


def test_a_spreadsheets_totals_and_averages_are_no_windows():
    found = inspect(b",instructions,cycles\nTotal,22,40\nw0,10,20\nw1,12,20\nAverage,11,20\n")
    assert (found.windows, found.instructions) == (2, 22)


def test_another_column_tells_what_a_mark_means():
    assert run_of(b"instructions;cycles;misses\n1.250.000;900.000;4.100\n").iloc[0, 3:].tolist() == [
        1250000,
        900000,
        4100,
    ]
    assert run_of(b"instructions;cycles;time;share\n9;8;4.100;0.5\n")["time"].tolist() == [4.1]


def test_runs_whose_headers_differ_in_letter_case_have_the_same_counters():
    Path("design").mkdir()
    Path("design/fft.csv").write_text("instructions,cycles,misses\n1,2,3\n")
    assert run_of(b"INSTRUCTIONS,CYCLES,MISSES\n1,2,4\n")["misses"].tolist() == [3, 4]


def test_an_absent_total_is_null_in_inspect_and_refused_in_a_run(command):
    content = perf_text([{"instructions": 5, "cycles": None, "misses": 1}]).encode()
    inspect(content)
    (found,) = command("inspect", "run.dat", "--json").lines
    totals = {"instructions": 5, "cycles": None}
    assert found == {
        "format": "perf",
        "windows": 1,
        **totals,
        "counters": ["misses"],
        "runs": [totals],
        "clock_ghz": None,
    }
    assert "cycles        not measured" in command("inspect", "run.dat").out
    with pytest.raises(InputError, match="has no count of cycles"):
        run_of(content)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"instructions,cycles\n1,2\n3,4\n4,6\n", "last row is the sum"),
        (b"window,instructions,cycles\n0,1,2\n,1,2\n", "row 2 has no window"),
        (b"design,instructions,cycles\na,1,2\nb,1,2\n", "several designs or workloads"),
        ("instructions,cycles\n1,2\n".encode("utf-16"), "not UTF-8"),
        (b"PERFILE2\0", "perf record"),
    ],
)
def test_a_bad_run_is_named_with_its_cause(content, cause):
    with pytest.raises(InputError, match=f"sort.csv: .*{cause}"):
        run_of(content)


def test_runs_of_two_tools_are_refused_before_any_is_read():
    for design, content in [("a", FILES[0][1][:-50]), ("b", FILES[1][1])]:
        Path("runs", design).mkdir(parents=True)
        Path("runs", design, "sort.txt").write_bytes(content)
    with pytest.raises(InputError, match=r"b/sort.txt: has the format champsim, and runs/a/sort.txt has gem5"):
        uarchlab.import_runs("runs", "imported")


def test_limits_on_size(monkeypatch):
    with pytest.raises(InputError, match="unpacks to over 200 times its size"):
        inspect(gzip.compress(FILES[0][1][:100]) + gzip.compress(b"\n" * 2**20) * 1000)
    with Path("run.dat").open("wb") as file:
        file.write(FILES[1][1])
        file.truncate(2**30)
    with pytest.raises(InputError, match="is larger than 256 MiB"):
        uarchlab.inspect("run.dat")
    monkeypatch.setattr(perf, "MAX_BYTES", 2**20)
    with pytest.raises(InputError, match="is larger than 1 MiB"):
        inspect(gzip.compress(FILES[3][1] + b"#" * 2**20))


@pytest.mark.parametrize("separator", ";\t|")
def test_a_comma_in_a_name_or_a_number_separates_no_cells(separator):
    text = "instructions;cycles;cpu/event=1,umask=2/;watts\n900;800;7;1,5\n700;600;5;2,5\n".replace(";", separator)
    assert run_of(text.encode())[["cpu/event=1,umask=2/", "watts"]].to_numpy().tolist() == [[7, 1.5], [5, 2.5]]
