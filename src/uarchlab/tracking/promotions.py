"""One registered model's stages, aliases and history of promotions, kept in agreement.

MLflow treats stages and aliases as unrelated, and keeps no history of either. So a tag on the model notes how uarchlab
last left them. Whatever differs from the note was changed through MLflow's UI or API, and the rest follows that change.
"""

import json
from typing import Literal

from uarchlab.support.errors import InputError
from uarchlab.support.settings import Settings
from uarchlab.tracking.mlflow_api import MlflowClient, ModelVersion
from uarchlab.tracking.record import Version

STAGING, PRODUCTION, ARCHIVED = "Staging", "Production", "Archived"
_NOTE = "promotions"
_UNDO_DEPTH = 500  # keeps the note within the 5,000 characters that older servers allow a tag


class _Note(Settings):
    """`replaced` lists the versions that left Production, the latest last.

    `pending` is a write-ahead log: the stages of a change that was begun, for the next reader to finish.
    """

    format: Literal[1] = 1
    production: int | None = None
    staging: int | None = None
    newest_staged: int = 0
    replaced: list[int] = []  # noqa: RUF012 (pydantic copies it)
    pending: dict[int, str] | None = None


class RegisteredModel:
    """Reads the model once. Changes are made in memory, and `save` writes them."""

    def __init__(self, client: MlflowClient, name: str) -> None:
        self.client, self.name = client, name
        model = client.get_registered_model(name)
        entries = sorted(client.search_model_versions(f"name = '{name}'"), key=_changed)
        self._entries = {int(entry.version): entry for entry in entries}
        self.aliases = {alias: int(number) for alias, number in model.aliases.items()}
        self.stages = {number: entry.current_stage or "None" for number, entry in self._entries.items()}
        self.is_ours = _NOTE in model.tags or any("fingerprint" in entry.tags for entry in entries)
        self._note = note = self._read_note(model.tags)
        self.production, self.replaced = note.production, list(note.replaced)
        self._staging, self._newest_staged = note.staging, note.newest_staged
        if note.pending is None:
            self._follow_production()
            self._follow_staging()
        else:
            self.stages |= {number: stage for number, stage in note.pending.items() if number in self.stages}
            self.production = self.production if self.production in self.stages else None

    def versions(self) -> list[Version]:
        return [self.get(number) for number in sorted(self.stages)]

    def get(self, number: int) -> Version:
        if not (entry := self._entries.get(number)):
            raise InputError(f"{self.name}: has no version {number}")
        tags = entry.tags
        score = float(tags["validation_score"]) if "validation_score" in tags else None
        method, cases, fingerprint = tags.get("method"), tags.get("validation_set"), tags.get("fingerprint")
        return Version(self.name, number, self.stages[number], method, score, cases, fingerprint, entry.run_id)

    @property
    def staging(self) -> int | None:
        """The version that holds the alias keeps it until it leaves Staging, or a newer one enters."""
        newest = self._newest(STAGING)
        keeps = self.stages.get(self._staging or 0) == STAGING and newest <= self._newest_staged
        return self._staging if keeps else newest or None

    def promote(self, number: int) -> None:
        if number != self.production:
            self._empty_production()
        self.production, self.stages[number] = number, PRODUCTION

    def roll_back(self) -> int:
        """Restore the last version to leave Production that has not been deleted."""
        while self.replaced:
            if (restored := self.replaced.pop()) in self.stages and restored != self.production:
                if self.production:
                    self.stages[self.production] = STAGING
                self.production, self.stages[restored] = restored, PRODUCTION
                return restored
        raise InputError(f"{self.name}: there is no promotion to undo")

    def changes(self) -> tuple[dict[int, str], dict[str, int | None], _Note | None]:
        """The stages, aliases and note that differ from what was read."""
        stages = {n: stage for n, stage in self.stages.items() if stage != (self._entries[n].current_stage or "None")}
        holders = {"production": self.production, "staging": self.staging}
        aliases = {alias: number for alias, number in holders.items() if number != self.aliases.get(alias)}
        note = _Note(**holders, newest_staged=self._newest(STAGING), replaced=self.replaced[-_UNDO_DEPTH:])
        return stages, aliases, note if stages or aliases or note != self._note else None

    def save(self) -> None:
        stages, aliases, note = self.changes()
        if not note:
            return
        self._write_note(note.model_copy(update={"pending": stages}))
        for number, stage in sorted(stages.items(), key=lambda move: move[1] != PRODUCTION):  # never without one
            self.client.transition_model_version_stage(self.name, str(number), stage, stage == PRODUCTION)
        for alias, holder in aliases.items():
            if holder:
                self.client.set_registered_model_alias(self.name, alias, str(holder))
            else:
                self.client.delete_registered_model_alias(self.name, alias)
        self._write_note(note)

    def _follow_production(self) -> None:
        """Stage changes count in the order of their times. A moved alias has no time, and counts last."""
        alias = self.aliases.get("production")
        promoted = [number for number in self._in(PRODUCTION) if number != self.production]
        if promoted:  # MLflow gives the version that a promotion archives the time of that promotion
            time = _changed(self._entries[promoted[0]])
            promoted[:0] = [number for number in self._in(ARCHIVED) if _changed(self._entries[number]) == time]
        if alias and alias not in (self.production, *self._in(PRODUCTION)):
            promoted.append(alias)
        if not promoted and (alias is None or self.stages[alias] != PRODUCTION):
            self._empty_production()
        for number in promoted:
            self.promote(number)

    def _follow_staging(self) -> None:
        if (alias := self.aliases.get("staging")) and alias not in (self._staging, self.production):
            self.stages[alias] = STAGING
            self._staging, self._newest_staged = alias, self._newest(STAGING)

    def _empty_production(self) -> None:
        if self.production:
            self.replaced.append(self.production)
            if self.stages.get(self.production) == PRODUCTION:
                self.stages[self.production] = ARCHIVED
        self.production = None

    def _in(self, stage: str) -> list[int]:
        return [number for number in self.stages if self.stages[number] == stage]

    def _newest(self, stage: str) -> int:
        return max(self._in(stage), default=0)

    def _read_note(self, tags: dict[str, str]) -> _Note:
        if _NOTE in tags:
            try:
                return _Note.model_validate_json(tags[_NOTE])
            except ValueError as error:
                cause = "was edited, or is a newer uarchlab's; deleting it loses only the history for rollback"
                raise InputError(f"{self.name}: the tag `{_NOTE}` {cause}") from error
        # Release 0.1 noted only `replaced`. The alias is where it left it, unless it is on a version that it had
        # replaced or never promoted.
        replaced, alias = json.loads(tags.get("replaced", "[]")), self.aliases.get("production")
        moved = alias and self.stages[alias] != PRODUCTION and (alias in replaced or self.stages[alias] != ARCHIVED)
        production = next(iter(self._in(PRODUCTION)), alias) if moved else alias
        staging, newest = self.aliases.get("staging"), self._newest(STAGING)
        return _Note(production=production, staging=staging, newest_staged=newest, replaced=replaced)

    def _write_note(self, note: _Note) -> None:
        self.client.set_registered_model_tag(self.name, _NOTE, note.model_dump_json(exclude_none=True))


def _changed(entry: ModelVersion) -> int:
    return entry.last_updated_timestamp or 0
