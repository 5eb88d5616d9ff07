"""Package a localizer as an MLflow model, with a signature and no pickle."""

import warnings
from collections.abc import Callable
from importlib.metadata import distributions
from itertools import islice
from pathlib import Path
from typing import Any

import mlflow.pyfunc
from mlflow.models import Model, ModelSignature
from mlflow.types.schema import AnyType, ColSpec, Schema

from uarchlab.localize.model import Localizer
from uarchlab.support.outputs import replacing
from uarchlab.tracking.model_folder import DATA, KIND

# uarchlab itself is not listed: an installer would look for that name in a public index.
_LIBRARIES = ["mlflow", "numpy", "pandas", "pyarrow", "pydantic", "scipy", "tqdm", "xgboost", "xgboost-cpu"]

# An example would copy rows of the user's data into every model.
warnings.filterwarnings("ignore", message=".*An input example was not provided")


def write_model(localizer: Localizer, folder: Path) -> None:
    write_pyfunc(folder, DATA.name, localizer.save, _flavour)


def write_pyfunc(
    folder: Path, data_name: str, save: Callable[[Path], None], flavour: Callable[[Path], dict[str, Any]]
) -> None:
    """The folder carries no time or random identifier, so the same model gives the same bytes."""
    description = Model(model_uuid=None)
    del description.utc_time_created
    with replacing(folder, KIND) as draft:
        data = draft.with_name(data_name)
        try:
            save(data)
        finally:
            _require_room(data)
        mlflow.pyfunc.save_model(str(draft), mlflow_model=description, **flavour(data))


def _require_room(folder: Path) -> None:
    """XGBoost can leave a file cut short by a full disk, and say nothing. Such a file has no room to grow."""
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("ab", buffering=0) as file:
            size = file.tell()
            file.write(b"\0")
            file.truncate(size)


def log_model(folder: Path) -> str:
    """Log the model in `folder` to the active run, and return its identifier."""
    return mlflow.pyfunc.log_model(name="model", **_flavour(folder / DATA)).model_id


def pinned(libraries: list[str]) -> list[str]:
    """Those of `libraries` that are installed, with their versions."""
    return [f"{name}=={found.version}" for name in libraries for found in islice(distributions(name=name), 1)]


def _flavour(data: Path) -> dict[str, Any]:
    return {
        "loader_module": "uarchlab.tracking.serving",
        "data_path": str(data),
        "signature": _signature(),
        "pip_requirements": pinned(_LIBRARIES),
    }


def _signature() -> ModelSignature:
    """The input has no schema: MLflow would drop the columns that one does not name, such as a second core's stats."""
    return ModelSignature(
        outputs=Schema([ColSpec("string", "design"), ColSpec("string", "verdict"), ColSpec(AnyType(), "ranking")])
    )
