"""Load the general model."""

from pathlib import Path

from uarchlab.localize.stalls.general.model import MODEL_FILE, SHIPPED, GeneralModel


def load_general_model(model: str | Path | None = None) -> GeneralModel:
    return GeneralModel.load(SHIPPED / MODEL_FILE)
