"""A localizer in MLflow's model format."""

from pathlib import Path

from uarchlab.localize.model import CARD_FILE, Localizer
from uarchlab.support.manifests import require_model
from uarchlab.tracking.packaging import columns, write_pyfunc

DATA = Path("data/localizer")


def read_model(folder: Path) -> Localizer:
    """Nothing in the folder is unpickled or run."""
    require_model(folder, DATA / CARD_FILE, "a uarchlab model")
    return Localizer.load(folder / DATA)


def write_model(localizer: Localizer, folder: Path) -> None:
    """The input has no schema: MLflow would drop the columns that one does not name, such as a second core's stats."""
    signature = {"outputs": columns({"design": "string", "verdict": "string", "ranking": "any"})}
    write_pyfunc(folder, DATA, localizer.save, "uarchlab.tracking.serving", signature)
