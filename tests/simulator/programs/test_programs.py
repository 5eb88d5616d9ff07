"""The built-in programs, compiled for RISC-V and run in the emulator."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import cycle

import numpy as np
import pytest

from uarchsim.programs.catalogue import PROGRAMS
from uarchsim.programs.footprint import Footprint, measure_footprint
from uarchsim.toolchain.clang import compile_program
from uarchsim.tracing.emulator import Invocation, Outcome, run, trace_whole
from uarchsim.tracing.trace import Kind

KB = 1024
STRETCHES = 32
FOLDER = PROGRAMS["aes"].source.parent

# One mistake in each program's algorithm, which its own check has to notice.
MISTAKES = {
    "bitcount": ("0x0f0f0f0f", "0x0f0f0f07"),
    "corners": ("xy += across * down", "xy += across * across"),
    "engine": ("+= INTEGRAL_GAIN(n) * error", "= INTEGRAL_GAIN(n) * error"),
    "photo": ("decoded[block][rank] * step[rank]", "decoded[block][rank] * step[0]"),
    "raytrace": ("7}, 2.1, 0}", "7}, 1.1, 0}"),
    "rotate": ("from[y + 1][x]", "from[y][x]"),
    "dijkstra": ("link->cost < distance[link->to]", "link->cost + 9 < distance[link->to]"),
    "firewall": ("mark ^= MARK(n)", "mark |= MARK(n)"),
    "routing": ("length >= SHORTEST", "length > SHORTEST"),
    "spelling": ("(typed[i] != word", "(typed[i] == word"),
    "spreadsheet": ("number >= 10", "number > 10"),
    "textsearch": ("= length - 1 - i;", "= length - i;"),
    "aes": ("* 0x1b", "* 0x1d"),
    "primes": (" && !carry", ""),
    "sha": ("x, 19, 61, 6", "x, 19, 61, 7"),
    "adpcm": ("difference = -difference", "difference = 0"),
    "fft": ("even.real - odd.real", "even.real + odd.real"),
    "viterbi": ("from_high > from_low", "from_high < from_low"),
    "compress": ("0, at - from}", "0, at - from - 1}"),
    "connect4": ("-beta, -alpha)", "-beta, -alpha - 9)"),
    "dense": ("[j] /= root", "[j] /= 2 * root"),
    "interpreter": ("top[0] < top[1]", "top[0] + 1 < top[1]"),
    "lists": ("left->price <= right->price", "left->price >= right->price"),
    "sparse": ("residual, -step", "residual, step"),
}


@dataclass(frozen=True)
class Profile:
    outcome: Outcome
    footprint: Footprint
    shares: np.ndarray  # of the executed instructions, by kind
    call_depth: int
    least_overlap: float  # of the code that any two stretches of the run execute


def profile(executable):
    trace, outcome = trace_whole(Invocation(executable))
    executed = trace.steps["instruction"]
    counts = np.array(
        [np.bincount(stretch, minlength=len(trace.code)) for stretch in np.array_split(executed, STRETCHES)]
    )
    kinds = trace.code["kind"]
    nesting = np.isin(kinds, (Kind.CALL, Kind.INDIRECT_CALL)).astype(np.int8) - (kinds == Kind.RETURN)
    return Profile(
        outcome,
        measure_footprint(trace),
        np.bincount(kinds, counts.sum(axis=0), len(Kind)) / len(executed),
        nesting[executed].cumsum(dtype=np.int16).max(),
        min(np.minimum(row, counts).sum(axis=1).min() / row.sum() for row in counts),
    )


def outcome_of(source, folder, *flags):
    executable = compile_program([source], folder / "program", flags)
    return run(Invocation(executable, instruction_limit=200_000_000), lambda chunk: None)


@pytest.fixture(scope="module")
def profiles(tmp_path_factory):
    folder = tmp_path_factory.mktemp("programs")
    return {name: profile(compile_program([each.source], folder / name)) for name, each in PROGRAMS.items()}


def test_the_catalogue_lists_every_source_and_covers_the_areas():
    assert {program.source for program in PROGRAMS.values()} == set(FOLDER.glob("*.c"))
    mibench = ("automotive", "consumer", "network", "office", "security", "telecom")
    assert Counter(program.area for program in PROGRAMS.values()) >= Counter(3 * mibench + 6 * ("spec-like",))


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_passes_its_check_in_a_few_million_instructions(profiles, name):
    outcome = profiles[name].outcome
    assert outcome.exit_status == 0
    assert re.fullmatch(rb"[0-9a-f]{8} pass\n", outcome.standard_output)
    assert 3e6 < outcome.instructions < 12e6


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program_has_phases(profiles, name):
    assert profiles[name].least_overlap < 0.5


@pytest.mark.parametrize(("name", "level"), list(zip(PROGRAMS, cycle(("-O1", "-O3", "-Os")))))
def test_the_output_does_not_depend_on_the_optimization_level(profiles, tmp_path, name, level):
    outcome = outcome_of(PROGRAMS[name].source, tmp_path, level)
    assert outcome.standard_output == profiles[name].outcome.standard_output


@pytest.mark.parametrize("name", MISTAKES)
def test_the_check_notices_a_mistake(tmp_path, name):
    right, wrong = MISTAKES[name]
    text = PROGRAMS[name].source.read_text()
    assert text.count(right) == 1
    source = tmp_path / "slipped.c"
    source.write_text(text.replace(right, wrong))
    outcome = outcome_of(source, tmp_path, "-O2", f"-I{FOLDER}")
    assert outcome.exit_status == 1
    assert outcome.standard_output.endswith(b" FAIL\n")


@pytest.mark.parametrize(
    ("measure", "low", "high", "programs"),
    [
        ("hot_code_bytes", 0, 1 * KB, 3),
        ("hot_code_bytes", 2 * KB, 32 * KB, 2),
        ("hot_code_bytes", 32 * KB, np.inf, 3),
        ("data_bytes", 0, 32 * KB, 3),
        ("data_bytes", 32 * KB, 256 * KB, 5),
        ("data_bytes", 256 * KB, 1024 * KB, 5),
        ("data_bytes", 1024 * KB, 2048 * KB, 2),
        ("data_bytes", 2048 * KB, np.inf, 2),
    ],
)
def test_footprints_span_the_caches(profiles, measure, low, high, programs):
    assert sum(low < getattr(each.footprint, measure) <= high for each in profiles.values()) >= programs


@pytest.mark.parametrize(
    ("kind", "share"),
    [
        (Kind.LOAD, 0.25),
        (Kind.STORE, 0.1),
        (Kind.BRANCH, 0.2),
        (Kind.MULTIPLY, 0.1),
        (Kind.DIVIDE, 0.05),
        (Kind.FP_MULTIPLY_ADD, 0.1),
        (Kind.FP_DIVIDE, 0.005),
        (Kind.INDIRECT_JUMP, 0.05),
        (Kind.INDIRECT_CALL, 0.01),
        (Kind.RETURN, 0.02),
    ],
)
def test_some_program_leans_on_each_kind_of_instruction(profiles, kind, share):
    assert max(each.shares[kind] for each in profiles.values()) > share


def test_some_program_calls_deeper_than_any_return_stack(profiles):
    assert max(each.call_depth for each in profiles.values()) > 128
