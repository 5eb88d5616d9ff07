"""Make an ensemble of stored models."""

from collections.abc import Sequence
from pathlib import Path

from uarchlab.localize.paper import combining
from uarchlab.tracking.model_folder import write_model
from uarchlab.workflows.load import Model, load_model


def combine(models: Sequence[str | Path], output: str | Path) -> Model:
    """Write the ensemble of `models` to `output`. Nothing is fitted again."""
    ensemble = combining.combine([load_model(model) for model in models])
    write_model(ensemble, Path(output))
    return Model(ensemble.card, ensemble.method)
