"""Fitted values that are stored as JSON. An array is a NumPy file in base 64, so that it comes back exactly."""

import base64
import io
from typing import Annotated

import numpy as np
from pydantic import BaseModel, BeforeValidator, ConfigDict, PlainSerializer


def _encode(array: np.ndarray) -> str:
    file = io.BytesIO()
    np.save(file, np.ascontiguousarray(array), allow_pickle=False)
    return base64.b64encode(file.getvalue()).decode()


def _decode(value: str | np.ndarray) -> np.ndarray:
    return np.load(io.BytesIO(base64.b64decode(value)), allow_pickle=False) if isinstance(value, str) else value


Array = Annotated[np.ndarray, BeforeValidator(_decode), PlainSerializer(_encode)]


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", arbitrary_types_allowed=True)
