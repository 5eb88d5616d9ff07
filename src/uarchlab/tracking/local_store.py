"""The project's own store, `mlruns/`: finding it, mending it after a move, and looking a model up in it.

This file alone goes round MLflow's public API, to its SQLite tables: MLflow has no call that moves a store, and
importing it takes longer than answering for a design. So pyproject.toml caps MLflow at the tested versions.
"""

import json
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlparse

from filelock import FileLock

from uarchlab.support.errors import InputError
from uarchlab.support.manifests import read_manifest
from uarchlab.support.outputs import replacing_file, write_json

FORMAT = 1
ADDRESS = re.compile(r"models:/(?P<name>[^/@]+)(?:/(?P<version>[^/]+)|@(?P<alias>[^/]+))")
_MANIFEST = "store.json"
_MARK = "logged.json"
_PATH_COLUMNS = [
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("logged_models", "artifact_location"),
    ("model_versions", "storage_location"),
    ("model_versions", "source"),
]
_VERSIONS = """
    SELECT version, storage_location, current_stage = 'Production',
        version IN (SELECT version FROM registered_model_aliases WHERE name = :name AND alias = 'production')
    FROM model_versions WHERE name = :name AND current_stage != 'Deleted_Internal'
"""


def named_store() -> str | None:
    """The store that the environment names. A registry server takes only its own runs' models, so it tracks too."""
    registry = os.environ.get("MLFLOW_REGISTRY_URI", "")
    return os.environ.get("MLFLOW_TRACKING_URI") or (registry if registry.startswith(("http:", "https:")) else None)


def is_tracked() -> bool:
    """Whether there is a place for runs: a project, or a store that the environment names."""
    return bool(named_store() or _project())


def _project() -> Path | None:
    here = Path.cwd()
    # `dvc exp run --temp` works in a copy under .dvc/, which it throws away.
    here = next((folder.parent for folder in here.parents if folder.name == ".dvc"), here)
    marks = ("dvc.yaml", f"mlruns/{_MANIFEST}")
    return next((folder for folder in (here, *here.parents) if any((folder / mark).exists() for mark in marks)), None)


@dataclass(frozen=True)
class LocalStore:
    folder: Path

    @classmethod
    def find(cls) -> "LocalStore | None":
        """The store of the project that the working folder lies in; None if the environment names another."""
        store = cls((_project() or Path.cwd()) / "mlruns")
        uri = named_store() or store.uri
        return store if Path(uri.removeprefix("sqlite:///")).resolve() == store.database.resolve() else None

    @property
    def database(self) -> Path:
        return self.folder / "mlflow.db"

    @property
    def uri(self) -> str:
        return f"sqlite:///{self.database}"

    @property
    def artifacts(self) -> Path:
        return self.folder / "artifacts"

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Lock the store, make it if it is missing, and mend it if it has moved."""
        if {"%", "?"} & set(str(self.folder)):
            raise InputError(f"{self.folder}: MLflow cannot open a database whose path has `%` or `?` in it")
        with FileLock(self.folder / ".lock"):
            if not self.database.exists():
                self._create()
            self._follow_move()
            yield

    def _create(self) -> None:
        """The database appears whole: MLflow cannot open one whose creation was interrupted."""
        from uarchlab.tracking import mlflow_api  # noqa: F401 (it turns telemetry off)

        # isort: split
        from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

        with replacing_file(self.database) as draft:
            SqlAlchemyStore(f"sqlite:///{draft}", self.artifacts.as_uri()).engine.dispose()

    def _follow_move(self) -> None:
        """MLflow stores absolute paths."""
        with self._connect() as connection:
            connection.execute("SELECT 1 FROM experiments")  # MLflow would retry a damaged file for minutes
        previous = self._recorded_location()
        if previous == self.folder:
            return
        if previous:
            prefixes = [(f"{previous.as_uri()}/", f"{self.folder.as_uri()}/"), (f"{previous}/", f"{self.folder}/")]
            with self._connect() as connection:
                for table, column in _PATH_COLUMNS:
                    connection.executemany(
                        f"UPDATE {table} SET {column} = :new || substr({column}, length(:old) + 1) "
                        f"WHERE substr({column}, 1, length(:old)) = :old",
                        [{"old": old, "new": new} for old, new in prefixes],
                    )
        write_json(self.folder / _MANIFEST, {"format": FORMAT, "location": str(self.folder)})

    def model_folder(self, address: str) -> Path | None:
        """The folder of a numbered version, or of a Production on which stage and alias agree. None: ask MLflow."""
        parts = ADDRESS.fullmatch(address)
        if not parts or not self._holds_registry() or self._recorded_location() != self.folder:
            return None
        with self._connect() as connection:
            rows = connection.execute(_VERSIONS, parts.groupdict()).fetchall()
        if (parts["alias"] or parts["version"].lower()) == "production":
            found = [
                location if staged and aliased else "" for _, location, staged, aliased in rows if staged or aliased
            ]
        else:
            found = [location for number, location, _, _ in rows if str(number) == parts["version"]]
        return Path(unquote(urlparse(found[0]).path)) if len(found) == 1 and found[0].startswith("file:") else None

    def is_up_to_date(self, outputs: str) -> bool:
        """Whether the outputs with this hash were the last to be logged, and the store is untouched since."""
        mark = self.folder / _MARK
        return mark.exists() and self._holds_registry() and json.loads(mark.read_bytes()) == self._state(outputs)

    def mark_up_to_date(self, outputs: str) -> None:
        if self._holds_registry():
            write_json(self.folder / _MARK, self._state(outputs))

    def _holds_registry(self) -> bool:
        return self.database.exists() and not os.environ.get("MLFLOW_REGISTRY_URI")

    def _state(self, outputs: str) -> list[object]:
        return [outputs, str(self.folder), self.database.stat().st_mtime_ns, self.database.stat().st_size]

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.database)) as connection, connection:
                yield connection
        except sqlite3.Error as error:
            raise InputError(f"{self.database}: cannot be used ({error})") from error

    def _recorded_location(self) -> Path | None:
        manifest = self.folder / _MANIFEST
        return Path(read_manifest(manifest, FORMAT)["location"]) if manifest.exists() else None
