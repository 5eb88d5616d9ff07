"""The project's own store, `mlruns/`: finding it, mending it after a move, and looking a model up in it.

This works on MLflow's SQLite tables directly. MLflow has no call that moves a store, or that makes a promotion in one
step, and importing it takes longer than answering for a design.
"""

import json
import os
import re
import sqlite3
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote, urlparse

from filelock import FileLock

from uarchlab.support.errors import InputError
from uarchlab.support.manifests import read_manifest
from uarchlab.support.outputs import write_json

FORMAT = 1
_MANIFEST = "store.json"
_MARK = "logged.json"
_PATH_COLUMNS = [
    ("experiments", "artifact_location"),
    ("runs", "artifact_uri"),
    ("logged_models", "artifact_location"),
    ("model_versions", "storage_location"),
    ("model_versions", "source"),
]
_ADDRESS = re.compile(r"models:/(?P<name>[^/@]+)(?:/(?P<version>[^/]+)|@(?P<alias>[^/]+))")
_LOOK_UP = """
    SELECT storage_location FROM model_versions
    WHERE name = :name AND current_stage != 'Deleted_Internal' AND (
        version = :version OR lower(current_stage) = lower(:version)
        OR version IN (SELECT version FROM registered_model_aliases WHERE name = :name AND alias = :alias))
    ORDER BY version DESC
"""


@dataclass(frozen=True)
class LocalStore:
    folder: Path

    @classmethod
    def find(cls) -> "LocalStore | None":
        """The store of the project that the working folder lies in; None if `MLFLOW_TRACKING_URI` names another."""
        here = Path.cwd()
        # `dvc exp run --temp` works in a copy under .dvc/, which it throws away.
        here = next((folder.parent for folder in here.parents if folder.name == ".dvc"), here)
        projects = (
            folder
            for folder in (here, *here.parents)
            if (folder / "dvc.yaml").exists() or (folder / "mlruns" / _MANIFEST).exists()
        )
        store = cls(next(projects, here) / "mlruns")
        uri = os.environ.get("MLFLOW_TRACKING_URI") or store.uri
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

    def lock(self) -> FileLock:
        if {"%", "?"} & set(str(self.folder)):
            raise InputError(f"{self.folder}: MLflow cannot open a database whose path has `%` or `?` in it")
        return FileLock(self.folder / ".lock")

    def require(self) -> None:
        if not self.database.exists():
            raise InputError(
                f"{self.folder}: holds no registry yet; `make run` or `uarchlab train --register` makes one, "
                "and MLFLOW_TRACKING_URI names another"
            )

    def settle(self) -> None:
        """MLflow stores absolute paths: if the folder has moved, rewrite them. Needs the lock."""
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
        """The folder of `models:/NAME/STAGE`, `/VERSION` or `@ALIAS`; None leaves the address to MLflow."""
        self.require()
        if self._recorded_location() != self.folder or not (parts := _ADDRESS.fullmatch(address)):
            return None
        with self._connect() as connection:
            found = connection.execute(_LOOK_UP, parts.groupdict()).fetchone()
        return Path(unquote(urlparse(found[0]).path)) if found and found[0].startswith("file:") else None

    def arrange(self, name: str, stages: Mapping[int, str], aliases: Mapping[str, int | None], replaced: str) -> None:
        """Set a model's stages, aliases and `replaced` tag in one transaction. MLflow takes one for each."""
        with self._connect() as connection:
            connection.executemany(
                "UPDATE model_versions SET current_stage = ?, last_updated_time = ? WHERE name = ? AND version = ?",
                [(stage, time.time_ns() // 1_000_000, name, version) for version, stage in stages.items()],
            )
            for alias, version in aliases.items():
                connection.execute("DELETE FROM registered_model_aliases WHERE name = ? AND alias = ?", (name, alias))
                if version:
                    insert = "INSERT INTO registered_model_aliases (name, alias, version) VALUES (?, ?, ?)"
                    connection.execute(insert, (name, alias, version))
            tag = "INSERT OR REPLACE INTO registered_model_tags (name, key, value) VALUES (?, 'replaced', ?)"
            connection.execute(tag, (name, replaced))

    def is_up_to_date(self, outputs: str) -> bool:
        """Whether the outputs with this hash were the last to be logged, and the store is untouched since."""
        mark = self.folder / _MARK
        return mark.exists() and self.database.exists() and json.loads(mark.read_bytes()) == self._state(outputs)

    def mark_up_to_date(self, outputs: str) -> None:
        write_json(self.folder / _MARK, self._state(outputs))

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
