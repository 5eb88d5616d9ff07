"""Find the unit behind a processor performance bug, from performance counters.

Each command is a function here. They are imported on first use, so that starting up costs nothing.
"""

import importlib
from typing import Any

from uarchlab.support.start_up import keep_kernels_out_of_the_installation

keep_kernels_out_of_the_installation()

_HOMES = {
    "CheckError": "support.errors",
    "InputError": "support.errors",
    "init": "project.layout",
    "inspect": "traces.inspection",
    "import_runs": "workflows.importing",
    "validate": "workflows.validate",
    "train": "workflows.train",
    "grow": "workflows.train",
    "combine": "workflows.combine",
    "evaluate": "workflows.evaluate",
    "simulate": "workflows.simulate",
    "load_model": "workflows.load",
    "explore": "workflows.explore",
    "plan_tuning": "workflows.codesign",
    "predict_tuned": "workflows.codesign",
    "next_runs": "workflows.codesign",
    "validate_runs": "workflows.codesign",
    "train_predictor": "workflows.codesign",
    "load_predictor": "workflows.codesign",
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
