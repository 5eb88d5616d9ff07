"""The words and figures that several reports share."""

from uarchlab.localize.stalls.general.evidence import Change

# Suspects after the first get their evidence shown from this score on.
NOTABLE_SCORE = 0.02
IMPACT_TITLES = {
    "over_1pct": "IPC impact over 1%",
    "over_0.1pct": "IPC impact over 0.1%",
    "any": "any IPC impact",
}


def partition_title(partition: str) -> str:
    return partition.replace("_", " ")


def figure(count: float) -> str:
    """To three digits or more, and never with an exponent."""
    return f"{count:,.0f}" if abs(count) >= 100 else f"{count:.3g}" if abs(count) >= 0.001 else "0"


def change_headline(change: Change) -> str:
    return change.meaning if change.meaning.endswith(f" a {change.per}") else f"{change.meaning}, per {change.per}"
