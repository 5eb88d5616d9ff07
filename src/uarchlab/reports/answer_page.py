"""Answers as one HTML page that needs no other file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from uarchlab.localize.answers.answer import Answer
from uarchlab.localize.findings import PER_INSTRUCTIONS, Evidence, Place, Vote
from uarchlab.localize.pairs import Pair
from uarchlab.localize.slowdown import RegressionCheck
from uarchlab.localize.stalls.general.evidence import Change
from uarchlab.reports.answer_text import change_lines, comparison, headline, notes, suspects
from uarchlab.reports.templates import check_page_name, page_templates
from uarchlab.support.outputs import write_text
from uarchlab.traces.dataset import Dataset, counts

WIDTH, HEIGHT = 260, 90
_MOST_STEPS = 120


@dataclass(frozen=True)
class Chart:
    """A count over one workload's instructions, in the coordinates of an SVG image."""

    top: float
    line: str
    reference: str | None
    expected: float | None
    marks: list[tuple[float, float]]


@dataclass(frozen=True)
class Traces:
    """The windows of one design, and of its reference."""

    own: pd.DataFrame
    reference: pd.DataFrame | None

    def of_place(self, sign: Evidence, place: Place) -> Chart:
        return self._chart(place.workload, sign.counters, place)

    def of_cycles(self, workload: str) -> Chart:
        return self._chart(workload, ["cycles"], None)

    def _chart(self, workload: str, counters: list[str], place: Place | None) -> Chart:
        own = self.own[self.own["workload"] == workload]
        traces = [own] if self.reference is None else [own, self.reference[self.reference["workload"] == workload]]
        steps = [_steps(trace, counters) for trace in traces if len(trace)]
        top = max(place.expected if place else 0, *(rates.max(initial=0) for _, rates in steps)) or 1

        def height(rate: float) -> float:
            return round(HEIGHT * (1 - 0.94 * rate / top), 1)

        lines = [
            " ".join(
                f"{left:.1f},{height(rate)} {right:.1f},{height(rate)}"
                for (left, right), rate in zip(*part, strict=True)
            )
            for part in steps
        ]
        marks = _spans(own["instructions"].to_numpy())[own["window"].isin(place.windows if place else [])]
        marked = [(round(left, 1), round(right - left, 1)) for left, right in marks.tolist()]
        return Chart(top, lines[0], lines[1] if lines[1:] else None, height(place.expected) if place else None, marked)


def write_answers(
    answers: Sequence[Answer],
    run: Dataset,
    checks: Mapping[str, RegressionCheck],
    pipeline: Sequence[str],
    origin: Mapping[str, object],
    path: Path,
) -> None:
    """`origin` names the model and the inputs."""
    check_page_name(path)
    windows = run.counters.groupby("design")
    references = run.labels["reference"].dropna()

    def traces(design: str) -> Traces:
        return Traces(
            windows.get_group(design), windows.get_group(references[design]) if design in references else None
        )

    def slowest(design: str) -> Pair | None:
        """Of the workloads that the model knows, the one that lost most against the reference."""
        known = set(windows.get_group(design)["workload"])
        pairs = [pair for pair in checks[design].pairs if pair.workload in known] if design in checks else []
        return max((pair for pair in pairs if pair.slowdown > 0), key=lambda pair: pair.slowdown, default=None)

    templates = page_templates(Path(__file__).parent)
    templates.tests["vote"] = lambda sign: isinstance(sign, Vote)
    templates.tests["change"] = lambda sign: isinstance(sign, Change)
    templates.globals["change_lines"] = change_lines
    helpers = {"traces": traces, "notes": notes, "headline": headline, "comparison": comparison, "suspects": suspects}
    sizes = {"width": WIDTH, "height": HEIGHT, "per": PER_INSTRUCTIONS}
    content = {"answers": answers, "stages": pipeline, "origin": origin, "slowest": slowest}
    write_text(path, templates.get_template("answer.html").render(**content, **helpers, **sizes))


def _spans(instructions: np.ndarray) -> np.ndarray:
    edges = WIDTH * np.r_[0, instructions.cumsum()] / max(instructions.sum(), 1)
    return np.c_[edges[:-1], edges[1:]]


def _steps(trace: pd.DataFrame, counters: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Each step's span and rate. Long traces are summed into fewer steps, and ones too narrow to see left out."""
    starts = np.unique(np.linspace(0, len(trace), _MOST_STEPS, endpoint=False).astype(int))
    events, instructions = (
        np.add.reduceat(counts(trace, names).sum(1), starts) for names in (counters, ["instructions"])
    )
    spans = _spans(instructions)
    shown = (np.diff(spans)[:, 0] > 0.1) & ~np.isnan(events)
    return spans[shown], PER_INSTRUCTIONS * events[shown] / instructions[shown]
