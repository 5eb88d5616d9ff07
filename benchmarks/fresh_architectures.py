"""Simulate architectures that no study has: each bug-free, with single bugs, and with a pair of bugs.

Usage: python benchmarks/fresh_architectures.py WORKLOADS OUTPUT [--seed N] [--seen-only] [--bugs N]
"""

import argparse
import random
from pathlib import Path

from uarchlab.support.progress import progress
from uarchlab.traces.simulated.tables import label, to_dataset
from uarchlab.traces.storage import write_dataset
from uarchsim.architectures import Architecture
from uarchsim.bugs import CORE_BUG_TYPES
from uarchsim.simulation import simulate
from uarchsim.tracing.storage import load_workload

ARCHITECTURES = 100


def draw_architecture(name: str, draw: random.Random) -> Architecture:
    """Sizes from the ranges of the training presets, drawn apart from each other but in proportion to the window."""
    rob = round(96 * 4 ** draw.random())
    shares = {"iq": (0.28, 0.45), "lq": (0.25, 0.45), "sq": (0.18, 0.34), "int_regs": (0.65, 1.02)}
    choices = {
        "width": [3, 4, 4, 5, 6],
        "alus": [3, 4, 5],
        "mem_ports": [2, 3, 4],
        "mul_latency": [2, 3, 4],
        "fp_latency": [2, 3, 4],
        "l1d_latency": [2, 3],
        "l1i_kib": [32, 64],
        "l2_kib": [256, 512, 1024],
        "l2_ways": [4, 8, 16],
        "l2_latency": range(8, 15),
        "predictor": ["tournament", "bimode"],
        "predictor_entries": [4096, 8192, 16384],
        "btb_entries": [2048, 4096, 8192],
        "frontend_depth": [2, 3, 4],
        "clock_ghz": [2.6, 3.0, 3.4, 3.8],
        "prefetcher": ["none", "none", "none", "spp"],
    }
    shares["fp_regs"] = (0.6, 1.1)
    l1d_kib, l1d_ways = draw.choice([(32, 4), (32, 8), (48, 12), (64, 4)])
    l3 = {"l3_kib": draw.choice([4096, 8192, 16384]), "l3_latency": draw.randint(22, 40)} if draw.random() < 0.3 else {}
    sizes = {key: round(rob * draw.uniform(*share)) for key, share in shares.items()}
    chosen = {key: draw.choice(values) for key, values in choices.items()}
    return Architecture(architecture=name, rob=rob, l1d_kib=l1d_kib, l1d_ways=l1d_ways, **sizes, **chosen, **l3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seen-only", action="store_true", help="only bugs of the training designs, for development")
    parser.add_argument("--bugs", type=int, default=3, help="single bugs on each architecture; one gives no pair")
    options = parser.parse_args()

    draw = random.Random(options.seed)
    bugs = [bug for kind in CORE_BUG_TYPES for bug in kind.bugs if bug.seen or not options.seen_only]
    architectures = [draw_architecture(f"fresh-{number}", draw) for number in range(ARCHITECTURES)]
    designs = {}
    for architecture in architectures:
        singles = draw.sample(bugs, options.bugs)
        pair = [singles[0], next((bug for bug in singles if bug.unit != singles[0].unit), singles[0])]
        for held in ([], *([bug] for bug in singles), pair[: len(set(pair))]):
            name = "+".join(bug.name for bug in held) or "bug-free"
            designs[f"{architecture.architecture}_{name}"] = architecture, held

    files, traces = sorted(options.workloads.glob("*.workload")), {}
    for file in progress(files, "Simulating", len(files)):
        workload = load_workload(file)
        traces |= {(name, file.stem): simulate(workload, *design) for name, design in designs.items()}
    labels = [label(name, *design) for name, design in designs.items()]
    write_dataset(to_dataset(traces, labels, architectures), options.output)


if __name__ == "__main__":
    main()
