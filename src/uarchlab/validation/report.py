"""The outcome of validation."""

import logging
from collections import Counter
from dataclasses import dataclass

from uarchlab.support.errors import CheckError
from uarchlab.validation.checks import Failure
from uarchlab.validation.same_counts import SAME_COUNTS

_SHOWN_PER_CHECK = 20


@dataclass(frozen=True)
class ValidationReport:
    designs: int
    workloads: int
    windows: int
    expectations: int
    failures: list[Failure]

    def require_success(self, origin: object) -> None:
        """Stop the run if anything failed that makes the data unfit to learn from."""
        if blocking := [failure for failure in self.failures if failure.check != SAME_COUNTS]:
            raise CheckError(f"{origin}: failed validation\n{describe(blocking)}")
        if self.failures:
            logging.getLogger(__name__).warning(
                "%s: no method can tell these apart\n%s", origin, describe(self.failures)
            )


def describe(failures: list[Failure]) -> str:
    """A line for each of the first failures of each check."""
    seen: Counter[str] = Counter()
    lines = []
    for failure in failures:
        seen[failure.check] += 1
        if seen[failure.check] <= _SHOWN_PER_CHECK:
            lines.append(f"  {failure}")
    if hidden := len(failures) - len(lines):
        lines.append(f"  and {hidden} more; `uarchlab validate` lists them all")
    return "\n".join(lines)
