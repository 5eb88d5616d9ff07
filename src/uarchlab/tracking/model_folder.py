"""A model folder in MLflow's format. Reading one does not need MLflow, which is slow to import."""

from pathlib import Path

from uarchlab.localize.model import CARD_FILE, Localizer
from uarchlab.support.manifests import require_model

KIND = "model"
DATA = Path("data/localizer")


def read_model(folder: Path) -> Localizer:
    """Nothing in the folder is unpickled or run."""
    require_model(folder, DATA / CARD_FILE, "a uarchlab model")
    return Localizer.load(folder / DATA)
