"""Fitted values are stored as JSON, so that loading them runs no code. An array is a NumPy file in base 64, which
brings back its type, its shape and every bit."""

import base64
import io
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator


def _encode(array: np.ndarray) -> str:
    file = io.BytesIO()
    np.save(file, np.asarray(array, order="C"), allow_pickle=False)
    return base64.b64encode(file.getvalue()).decode()


def _decode(value: str | ArrayLike) -> np.ndarray:
    if isinstance(value, str):
        return np.lib.format.read_array(io.BytesIO(base64.b64decode(value)), allow_pickle=False)
    return np.asarray(value)


Array = Annotated[np.ndarray, PlainValidator(_decode), PlainSerializer(_encode)]


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def save(self, path: Path) -> None:
        path.write_text(self.model_dump_json(), encoding="utf-8")

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.model_validate_json(path.read_bytes())
