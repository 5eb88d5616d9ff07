"""Find the unit behind a processor performance bug, from performance counters.

Each command is a function here. They are imported on first use, so that starting up costs nothing.
"""

import importlib
from typing import Any

from uarchlab.start_up import keep_kernels_out_of_the_installation

keep_kernels_out_of_the_installation()

_HOMES = {
    "CheckError": "errors",
    "InputError": "errors",
    "init": "project.layout",
    "inspect": "traces.runs",
    "import_runs": "traces.importing",
    "validate": "jobs.validate",
    "train": "jobs.train",
    "grow": "jobs.train",
    "combine": "jobs.combine",
    "evaluate": "jobs.evaluate",
    "simulate": "jobs.simulate",
    "load_model": "jobs.load",
    "explore": "codesign.exploration.job",
    "plan_tuning": "jobs.codesign",
    "predict_tuned": "jobs.codesign",
    "next_runs": "jobs.codesign",
    "validate_runs": "jobs.codesign",
    "train_predictor": "jobs.codesign",
    "load_predictor": "jobs.codesign",
    "list_models": "tracking.registry",
    "promote": "tracking.registry",
    "rollback": "tracking.registry",
    "serve_ui": "tracking.ui",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'uarchlab' has no attribute {name!r}")
    return getattr(importlib.import_module(f"uarchlab.{_HOMES[name]}"), name)
