"""Load the general model: the one that ships with the package, or a team's own."""

from pathlib import Path

from uarchlab.localize.stalls.general.model import GeneralModel
from uarchlab.tracking.general_folder import MODEL_FILE, read_general_file, read_general_model

NAME = "general"
# `make ship` copies the Production version here.
SHIPPED = Path(__file__).parents[1] / "models" / MODEL_FILE.name


def load_general_model(model: str | Path | None = None) -> GeneralModel:
    """`model` is a folder in MLflow's model format, or an address such as `models:/localizer-general/Production`."""
    if model is None:
        return read_general_file(SHIPPED)
    from uarchlab.workflows.load import read_address

    return read_address(model, read_general_model)
