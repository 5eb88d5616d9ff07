"""A localizer in MLflow's model format."""

from pathlib import Path

from uarchlab.localize.model import CARD_FILE, Localizer
from uarchlab.support.manifests import require_model
from uarchlab.tracking.packaging import ANSWER_SIGNATURE, write_pyfunc

DATA = Path("data/localizer")


def read_model(folder: Path) -> Localizer:
    """Nothing in the folder is unpickled or run."""
    require_model(folder, DATA / CARD_FILE, "a uarchlab model")
    return Localizer.load(folder / DATA)


def write_model(localizer: Localizer, folder: Path) -> None:
    write_pyfunc(folder, DATA, localizer.save, "uarchlab.tracking.serving", ANSWER_SIGNATURE)
