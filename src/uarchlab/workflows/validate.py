"""Validate a stored dataset."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from uarchlab.traces.storage import read_dataset
from uarchlab.validation.report import ValidationReport
from uarchlab.validation.suite import validate_dataset
from uarchlab.validation.trace_checks import Limits


def validate(
    dataset: str | Path, data_docs: str | Path | None = None, limits: Mapping[str, Any] | None = None
) -> ValidationReport:
    """The report lists every failure. Data Docs go to the folder `data_docs`, if one is given."""
    return validate_dataset(
        read_dataset(Path(dataset)),
        Limits.parse(limits, "limits"),
        Path(data_docs) if data_docs else None,
        str(dataset),
    )
