"""The base of every group of parameters."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from uarchlab.support.errors import InputError


class Settings(BaseModel):
    """Frozen values. A misspelt key is an error, never a silent default."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def parse(cls, values: Mapping[str, Any] | None, origin: object) -> Self:
        """Check `values`; an error names `origin` and each bad key."""
        try:
            return cls.model_validate(values or {})
        except ValidationError as error:
            causes = (f"{'.'.join(map(str, item['loc']))}: {item['msg']}" for item in error.errors())
            raise InputError(f"{origin}: {'; '.join(causes)}") from error
