"""The top-down account of kernels whose bottleneck is known."""

import numpy as np
import pytest
from simulator.core.handmade import CODE, DATA, Op, architecture_with, count

import uarchlab
from uarchlab.localize.accounting.top_down import top_down
from uarchlab.localize.pair_rates import Counters, RunRates
from uarchlab.traces.simulated.tables import label, to_dataset
from uarchlab.traces.storage import write_dataset
from uarchsim.simulation import COUNTER_NAMES
from uarchsim.tracing.trace import Kind


def loop(body, times=1000):
    """`body` gives the instructions of each iteration; with the jump back they should fill whole cycles."""
    return [op for turn in range(times) for op in (*body(turn), Op(Kind.JUMP, address=CODE))]


def random_branches():
    ops = []
    for taken in np.random.default_rng(0).random(2000) < 0.5:
        ops += [Op()] * 6 + [Op(Kind.BRANCH, address=CODE + (32 if taken else 28))]
        ops += [Op()] * (not taken) + [Op(Kind.JUMP, address=CODE)]
    return ops


KERNELS = {
    "retiring": lambda: loop(lambda _: [Op(), Op(), Op(Kind.LOAD, address=DATA), Op()] * 3 + [Op()] * 3),
    "branch_mispredicts": random_branches,
    "fetch_latency": lambda: [Op(Kind.JUMP, address=CODE + 64 * (line + 1)) for line in range(8000)],
    "fetch_bandwidth": lambda: loop(lambda _: [], times=5000),
    "memory_bound": lambda: loop(lambda turn: [Op(Kind.LOAD, 5, (5,), DATA + 4160 * turn), Op(), Op()]),
    "core_bound": lambda: loop(lambda _: [Op(Kind.MULTIPLY, 5, (5,))] * 15),
}


@pytest.mark.parametrize("bottleneck", KERNELS)
def test_a_kernels_bottleneck_takes_most_of_the_slots(bottleneck, tmp_path):
    architecture, counts = architecture_with(), count(KERNELS[bottleneck](), cached=[DATA])
    traces = {("core", "kernel"): np.array([list(counts.values())])}
    write_dataset(to_dataset(traces, [label("core", architecture, [])], [architecture]), tmp_path / "run")
    found = uarchlab.breakdown(tmp_path / "run")
    assert (found.top_down["kernel"] | found.second_level["kernel"])[bottleneck] > 0.6
    assert sum(found.top_down["kernel"].values()) == pytest.approx(1)
    assert found.top_down["kernel"]["retiring"] == pytest.approx(counts["instructions"] / (4 * counts["cycles"]))
    assert not found.basis["kernel"].estimate


@pytest.mark.parametrize("width", [2, 8])
def test_the_counters_alone_tell_the_width(width):
    counts = count(loop(lambda _: [Op()] * 15), width=width, alus=width)
    values = np.array([[list(counts.values())]]) / counts["instructions"]
    basis = top_down(RunRates(Counters(COUNTER_NAMES), ["kernel"], values, np.ones((1, 1))), "core").basis["kernel"]
    assert (basis.width, basis.estimate) == (width, False)
