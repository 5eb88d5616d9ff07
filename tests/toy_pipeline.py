"""A toy pipeline whose counters obey known laws, for the tests of `stalls`."""

import numpy as np
import pandas as pd

from uarchlab.localize.selection import Selection
from uarchlab.traces.dataset import Dataset
from uarchlab.workflows.load import Model

WORKLOADS = {"crc": 0.6, "fft": 1.0, "sort": 1.7, "zip": 1.3}
DESCRIPTION = {
    "exact": True,
    "pipeline": ["front", "back"],
    "signals": [
        {"unit": "front", "meaning": "blocked alone", "count": "front.blocked", "given": ["back.blocked"]},
        {"unit": "back", "meaning": "blocked with room", "count": "back.blocked", "given": ["*.full"]},
        {"unit": "queue", "meaning": "<b>full</b>", "count": "queue.full", "scale": "ratio", "parameters": ["entries"]},
        {"unit": "cache", "meaning": "misses", "count": "cache.misses", "scale": "ratio"},
    ],
}


def design(name, entries=64, bug=None, strength=1.0):
    """A full queue blocks the back, which blocks the front. A stage's own stall strikes in window 2 of 5."""
    traces = []
    for workload, load in WORKLOADS.items():
        own = {unit: 4000 * strength * (bug == unit) * (np.arange(5) == 2) for unit in ("front", "back")}
        full = np.full(5, 40_000 * load / (entries / (1 + strength * (bug == "queue"))))
        misses = np.full(5, 100 * load * (1 + strength * (bug == "cache")))
        back = full + own["back"]
        counts = {"front.blocked": back + own["front"], "back.blocked": back, "queue.full": full}
        counts |= {"cache.misses": misses, "loads": 2000 * load, "stores": 900 * load, "branches": 1500 / load}
        counts["cycles"] = 6000 * load + counts["front.blocked"] + 3 * misses
        table = pd.DataFrame(counts).round().assign(instructions=10_000, window=range(5))
        traces.append(table.assign(design=name, workload=workload))
    return pd.concat(traces)


def run(**settings):
    return Dataset.build(design("run", **settings))


def fit(training, **settings):
    return Model.fit(training, Selection({}), "stalls", settings, 0)


def outcome(answers):
    (answer,) = answers
    return answer.verdict, answer.ranking[0].unit
