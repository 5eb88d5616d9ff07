import pandas as pd
import pytest
from toy_pipeline import DESCRIPTION, design, fit

from uarchlab.traces.dataset import Dataset


@pytest.fixture(scope="session")
def study():
    """No training design has a bug in the front."""
    sizes = {"a": 32, "b": 40, "c": 48, "d": 56, "e": 72, "f": 80, "g": 96, "new": 64}
    traces, labels = [], []
    for architecture, entries in sizes.items():
        split = "test" if architecture == "new" else "train"
        units = ["back", "queue", "cache"] + ["front"] * (split == "test")
        for unit, strength in [("none", 0), *((unit, strength) for unit in units for strength in (0.7, 1.4))]:
            name = f"{architecture}-{unit}-{strength}"
            traces.append(design(name, entries, unit, strength))
            labels.append((name, architecture, split, unit, None if unit == "none" else f"{unit}.slow"))
    designs = pd.DataFrame(labels, columns=["design", "architecture", "split", "unit", "bug_type"])
    architectures = pd.DataFrame({"architecture": list(sizes), "entries": sizes.values(), "note": list(sizes)})
    return Dataset.build(pd.concat(traces), designs, architectures)


@pytest.fixture(scope="session")
def model(study):
    return fit(study.split("train"), description=DESCRIPTION)
