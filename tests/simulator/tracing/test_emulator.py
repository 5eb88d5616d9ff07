import gc
import mmap
import shutil
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from uarchsim.errors import SimulationError
from uarchsim.tracing.emulator import Invocation, run, trace_whole
from uarchsim.tracing.trace import CONTROL_TRANSFERS, Kind

SORT = """
    static char words[300][8];
    for (int i = 0; i < 300; i++) sprintf(words[i], "%d", rand() % 9999);
    qsort(words, 300, 8, (void *)strcmp);
    printf("%s %f %ld", words[7], atof(words[9]) / 7, clock());
"""


@pytest.fixture(scope="module")
def main_of(assemble):
    """The instructions, addresses and outcome of assembly lines, without the C library's start-up."""
    start_up = trace_whole(Invocation(assemble([])))[1].instructions - 1

    def trace_main(lines):
        trace, outcome = trace_whole(Invocation(assemble(lines)))
        assert outcome.instructions == len(trace.steps)
        steps = trace.steps[start_up:]
        return trace.code[steps["instruction"]], steps["address"].tolist(), outcome

    return trace_main


def test_loop_worked_out_on_paper(main_of):
    loop = ["1: sd t0, 8(t1)", "lw a0, 8(t1)", "c.addi t1, 16", "c.addi t0, -1", "bnez t0, 1b"]
    executed, addresses, outcome = main_of(["li t0, 3", "lui t1, 0x50000", *loop])
    body = [Kind.STORE, Kind.LOAD, Kind.ALU, Kind.ALU, Kind.BRANCH]
    assert executed["kind"].tolist() == [Kind.ALU, Kind.ALU, *body * 3, Kind.ALU]  # no final ecall
    top = int(executed["pc"][0]) + 8
    assert addresses == [
        *(0, 0),
        *(0x5000_0008, 0x5000_0008, 0, 0, top),
        *(0x5000_0018, 0x5000_0018, 0, 0, top),
        *(0x5000_0028, 0x5000_0028, 0, 0, top + 16),
        0,
    ]
    assert outcome.exit_status == 1


def test_atomics_and_accesses_across_pages_keep_their_addresses(main_of):
    at = 0x5000_1000
    expected = {
        "lui t1, 0x50001": 0,
        "ld t0, -3(t1)": at - 3,
        "sd t1, -1(t1)": at - 1,
        "amoadd.d t0, t1, (t1)": at,
        "lr.d t0, (t1)": at,
        "sc.d t2, t0, (t1)": at,
        "lb x0, 77(t1)": at + 77,
        "sc.w a0, t0, (t1)": 0,  # fails, having no reservation
        "sh t0, 33(t1)": at + 33,
    }
    _, addresses, outcome = main_of(expected)
    assert addresses[:-1] == list(expected.values())
    assert outcome.exit_status == 1


@pytest.mark.parametrize("read", ["rdcycle", "rdtime", "rdinstret"])
def test_counters_count_instructions(main_of, read):
    executed, _, outcome = main_of([f"{read} t0", "nop", "c.nop", f"{read} t6", "sub a0, t6, t0"])
    assert (len(executed), outcome.exit_status) == (6, 3)


def test_straight_code_longer_than_a_page(main_of):
    _, addresses, _ = main_of(["lui s0, 0x50000", "c.nop", *["ld t0, 8(s0)"] * 3000])
    assert addresses[2:-1] == [0x5000_0008] * 3000


def test_each_step_leads_to_the_next(build):
    trace, _ = trace_whole(Invocation(build(SORT)))
    executed = trace.code[trace.steps["instruction"]]
    transfers = np.isin(executed["kind"], CONTROL_TRANSFERS)
    next_pc = np.where(transfers, trace.steps["address"], executed["pc"] + executed["size"])
    assert np.array_equal(next_pc[:-1], executed["pc"][1:])
    assert np.array_equal(trace.steps["address"] > 0, transfers | (executed["access_bytes"] > 0))
    assert len(np.unique(trace.code["pc"])) == len(trace.code)


@pytest.mark.parametrize("chunk_code_bytes", [100, 4001, 300_000])
def test_chunks_join_into_the_whole(build, chunk_code_bytes):
    invocation, chunks = Invocation(build(SORT)), []
    whole, outcome = trace_whole(invocation)
    assert run(invocation, chunks.append, chunk_code_bytes=chunk_code_bytes) == outcome
    assert len(chunks) > 3
    assert np.array_equal(np.concatenate([chunk.steps for chunk in chunks]), whole.steps)
    assert np.array_equal(chunks[-1].code, whole.code)
    for chunk, following in pairwise(chunks):
        assert chunk.steps["instruction"].max() < len(chunk.code)
        assert following.code[: len(chunk.code)].tobytes() == chunk.code.tobytes()


def test_trace_depends_on_no_path_or_environment(build, tmp_path, monkeypatch):
    executable = build(SORT)
    first, _ = trace_whole(Invocation(executable))
    monkeypatch.setenv("LANG", "de_DE")
    second, _ = trace_whole(Invocation(shutil.copy(executable, tmp_path / ("long" * 20))))
    assert np.array_equal(first.steps, second.steps)


def resident_pages():
    _total, resident, *_ = Path("/proc/self/statm").read_text().split()
    return int(resident)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_grows_with_neither_length_nor_number_of_runs(build):
    executable = build(
        "memset(malloc(1 << 21), 1, 1 << 21);volatile long sum = 0; for (long i = atol(arguments[1]); i; i--) sum += i;"
    )

    def peak_pages(lengths):
        resident = []
        for length in lengths:
            run(Invocation(executable, (str(length),)), lambda chunk: resident.append(resident_pages()))
        return max(resident)

    gc.disable()
    try:
        short, long = peak_pages([300_000] * 2), peak_pages([3_000_000] + [1] * 30)
    finally:
        gc.enable()
    assert (long - short) * mmap.PAGESIZE < 32 << 20  # the long trace is 140 MB, and the runs' heaps 60 MB


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("for (;;);", "is in an endless loop at pc 0x"),
        ("for (volatile int i = 0;; i++);", "ran past the limit of 9,000,000 instructions"),
        ("syscall(999);", "made system call 999, which is not supported"),
        ("fork();", "made system call 220, which is not supported"),
        ("return *(volatile int *)8;", "crashed at pc 0x.*read from unmapped address 0x8"),
        ("return *(volatile int *)0x140000000;", "read from unmapped address 0x140000000"),
        ("*(volatile char *)main = 0;", "wrote to read-only address"),
        ("((void (*)(void))(long)(count - 1))();", "jumped to unmapped address 0x0"),
        ("((void (*)(void))malloc(8))();", "jumped to non-executable address"),
        ("for (;;) *(volatile char *)alloca(9999) = 1;", "stack overflowed"),
        ('__asm__(".word 0xffffffff");', "illegal instruction"),
        ('__asm__("wfi");', "illegal instruction"),
        ("__builtin_debugtrap();", "trap instruction"),
        ('__asm__ volatile("amoadd.d x0, x0, (%0)" :: "r"((char *)arguments + 1));', "misaligned atomic"),
        ("assert(count == 2);", "aborted.*Assertion failed: count == 2"),
        ("raise(SIGTERM);", "sent itself signal 15"),
    ],
)
def test_failure_names_the_program_and_the_cause(build, body, message):
    with pytest.raises(SimulationError, match=f"example: .*{message}"):
        run(Invocation(build(body), instruction_limit=9_000_000), lambda chunk: None)


def test_instruction_limit_is_exact(assemble):
    executable = assemble(["li t0, 400000", "1: addi t0, t0, -1", "bnez t0, 1b"])
    needed = trace_whole(Invocation(executable))[1].instructions
    assert trace_whole(Invocation(executable, instruction_limit=needed))[1].instructions == needed
    with pytest.raises(SimulationError, match="past the limit"):
        trace_whole(Invocation(executable, instruction_limit=needed - 1))


def test_loop_that_advances_only_in_memory_is_not_endless(assemble):
    loop = ["1: ld t0, (t1)", "addi t0, t0, 1", "sd t0, (t1)", "sltiu t0, t0, 99", "bnez t0, 1b"]
    invocation = Invocation(assemble(["lui t1, 0x50000", *loop, "ld a0, (t1)"]))
    assert run(invocation, lambda chunk: None, chunk_code_bytes=4).exit_status == 99
