"""Our own method: find the unit where stalls start, and recognise the bugs of the training designs."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import Field, model_validator

from uarchlab.localize.findings import Evidence, Verdict, rounded
from uarchlab.localize.method import Method, Scores
from uarchlab.localize.selection import Selection
from uarchlab.localize.stalls.description import Description
from uarchlab.localize.stalls.evidence import Witness
from uarchlab.localize.stalls.fitted import Assessment, Fitted
from uarchlab.localize.stalls.fitting import fit
from uarchlab.localize.stalls.verdicts import verdicts_alone
from uarchlab.support.settings import Settings
from uarchlab.traces.dataset import BUG_FREE, TOTALS, Dataset

_FILE = "stalls.json"
_USUAL_NOISE = 0.03


class StallsSettings(Settings):
    description: Description | None = Field(None, description="of the counters; null picks a built-in one")
    noise: float | None = Field(None, ge=0, le=0.1, description="of any count; null is 0 if exact, or else 3%")

    @model_validator(mode="before")
    @classmethod
    def _migrate(cls, values: Any) -> Any:
        """Models and projects of format 1 store a threshold that is now given with each question."""
        if not isinstance(values, dict):
            return values
        if values.get("least_slowdown", 0.0005) != 0.0005:
            logging.getLogger(__name__).warning("least_slowdown is not used; give `locate --tolerance` in its place")
        return {key: value for key, value in values.items() if key != "least_slowdown"}


class Stalls(Method):
    settings_type = StallsSettings
    reads_selection = False
    reads_declarations = True

    @property
    def counters(self) -> list[str]:
        return self._fitted.counters[len(TOTALS) :]

    @property
    def units(self) -> list[str]:
        return self._fitted.units

    @property
    def pipeline(self) -> list[str]:
        return self._fitted.description.pipeline

    @property
    def parameters(self) -> list[str]:
        return self._fitted.needed_parameters

    @property
    def diagnostics(self) -> dict[str, float]:
        return {"signals": len(self._fitted.probes)}

    def fit(self, training: Dataset, selection: Selection) -> None:
        self._fitted = fit(training, self.settings.description)

    def score(self, windows: pd.DataFrame) -> Scores:
        return self.score_run(Dataset.build(windows))

    def score_run(self, run: Dataset) -> Scores:
        """A unit's score is its probability if there is a bug."""
        fitted, tables = self._fitted, []
        verdicts: dict[str, Verdict] = {}
        assessed: dict[str, tuple[Assessment, int]] = {}
        for assessment in self._assess(run):
            designs = assessment.cases.rates.designs
            if assessment.cases.references is None:
                verdicts |= dict(zip(designs, verdicts_alone(fitted, assessment), strict=True))
            healthy = 1 - assessment.chance
            tables.append(pd.DataFrame(assessment.shares, designs, fitted.units).assign(**{BUG_FREE: healthy}))
            assessed |= {design: (assessment, row) for row, design in enumerate(designs)}
        windows = run.counters.groupby("design")

        def explain(design: str) -> dict[str, list[Evidence]]:
            return Witness(fitted, *assessed[design], windows.get_group(design)).evidence()

        return Scores(pd.concat(tables).map(rounded, digits=6), verdicts=verdicts, explain=explain)

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(self._fitted.model_dump_json(), encoding="utf-8")

    def load(self, folder: Path) -> None:
        self._fitted = Fitted.model_validate_json((folder / _FILE).read_bytes())

    def _assess(self, run: Dataset) -> Iterator[Assessment]:
        """The designs in groups, by what is declared about them."""
        fitted, noise = self._fitted, self.settings.noise
        noise = _USUAL_NOISE * (not fitted.exact) if noise is None else noise
        rates = fitted.rates(run)
        references = rates.designs.get_indexer(run.labels["reference"].reindex(rates.designs))
        groups = pd.Series(references).groupby([references >= 0, fitted.declares(rates)]).indices
        for (is_paired, _), rows in groups.items():
            yield fitted.assess(rates.take(rows), rates.take(references[rows]) if is_paired else None, noise)
