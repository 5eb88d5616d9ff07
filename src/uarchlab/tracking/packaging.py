"""Write a folder in MLflow's model format, with a signature and no pickle.

The format is four small text files beside the data. Importing MLflow to write them takes longer than most fits.
"""

import json
import platform
from collections.abc import Callable, Mapping, Sequence
from importlib.metadata import distributions, version
from itertools import islice
from pathlib import Path

import yaml

from uarchlab.support.outputs import replacing

KIND = "model"
# uarchlab itself is not listed: an installer would look for that name in a public index.
_LIBRARIES = ["mlflow", "numpy", "pandas", "pyarrow", "pydantic", "scipy", "tqdm", "xgboost", "xgboost-cpu"]

Schema = Sequence[Mapping[str, object]]


def columns(types: Mapping[str, str], required: bool = True) -> list[dict[str, object]]:
    """Columns of a signature. A type is `string`, `double` or `any`."""
    return [{"type": kind, "name": name, "required": required} for name, kind in types.items()]


# The input has no schema: MLflow would drop the columns that one does not name, such as a second core's stats.
ANSWER_SIGNATURE = {"outputs": columns({"design": "string", "verdict": "string", "ranking": "any"})}


def write_pyfunc(
    folder: Path, data: Path, save: Callable[[Path], None], loader_module: str, signature: Mapping[str, Schema]
) -> None:
    """`save` fills the folder `data`, which is `data/<kind>`. `signature` has any of inputs, outputs and params.

    The folder carries no time or random identifier, so the same model gives the same bytes.
    """
    python = platform.python_version()
    pins = [f"{name}=={found.version}" for name in _LIBRARIES for found in islice(distributions(name=name), 1)]
    environments = {"conda": "conda.yaml", "virtualenv": "python_env.yaml"}
    flavor = {"loader_module": loader_module, "data": data.as_posix(), "env": environments, "python_version": python}
    files = {
        "MLmodel": {
            "flavors": {"python_function": flavor},
            "mlflow_version": version("mlflow"),
            "signature": {part: json.dumps(schema) for part, schema in signature.items()},
        },
        "conda.yaml": {"channels": ["conda-forge"], "dependencies": [f"python={python}", "pip", {"pip": pins}]},
        "python_env.yaml": {"python": python, "build_dependencies": ["pip"], "dependencies": ["-r requirements.txt"]},
    }
    with replacing(folder, KIND) as draft:
        try:
            save(draft / data)
        finally:
            _require_room(draft / data)
        (draft / "requirements.txt").write_text("\n".join(pins))
        for name, content in files.items():
            (draft / name).write_text(yaml.safe_dump(content))


def _require_room(folder: Path) -> None:
    """XGBoost can leave a file cut short by a full disk, and say nothing. Such a file has no room to grow."""
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("ab", buffering=0) as file:
            size = file.tell()
            file.write(b"\0")
            file.truncate(size)
