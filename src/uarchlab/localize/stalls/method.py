"""Our own method: find the unit where stalls start, and recognise the bugs of the training designs."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field, model_validator

from uarchlab.localize.findings import Evidence, rounded
from uarchlab.localize.method import Method, Scores
from uarchlab.localize.selection import Selection
from uarchlab.localize.stalls.description import Description
from uarchlab.localize.stalls.evidence import Explainer
from uarchlab.localize.stalls.familiarity import unfamiliar_designs
from uarchlab.localize.stalls.fitted import Assessment, Fitted
from uarchlab.localize.stalls.fitting import fit
from uarchlab.localize.stalls.noise import USUAL_NOISE
from uarchlab.support.settings import Settings
from uarchlab.traces.dataset import BUG_FREE, TOTALS, Dataset

_FILE = "stalls.json"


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
    reads_windows = False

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
    def unobserved(self) -> list[str]:
        return self._fitted.unobserved

    @property
    def parameters(self) -> list[str]:
        return self._fitted.needed_parameters

    @property
    def diagnostics(self) -> dict[str, float]:
        return {"signals": len(self._fitted.signal_models)}

    def fit(self, training: Dataset, selection: Selection) -> None:
        self._fitted = fit(training, self.settings.description)

    def score(self, windows: pd.DataFrame) -> Scores:
        return self.score_run(Dataset.build(windows))

    def score_run(self, run: Dataset) -> Scores:
        """A unit's score is its probability if there is a bug."""
        fitted, tables, log_odds = self._fitted, [], {}
        unfamiliar: dict[str, str] = {}
        remarks: dict[str, str] = {}
        assessed: dict[str, tuple[Assessment, int]] = {}
        for assessment in self._assess(run):
            designs = assessment.cases.rates.designs
            bug_free = np.exp(-np.logaddexp(0, assessment.log_odds))
            tables.append(pd.DataFrame(assessment.probabilities, designs, fitted.units).assign(**{BUG_FREE: bug_free}))
            for row, design in enumerate(designs):
                assessed[design], log_odds[design] = (assessment, row), round(assessment.log_odds[row], 6)
                if (noise := round(np.median(assessment.cases.noise[row]), 3)) > 0:
                    remarks[design] = f"the counts' noise is taken as {noise:.1%}"
            if assessment.cases.references is None:
                unfamiliar.update(unfamiliar_designs(fitted, assessment))
        windows = run.counters.groupby("design")

        def explain(design: str) -> dict[str, list[Evidence]]:
            return Explainer(fitted, *assessed[design], windows.get_group(design)).evidence()

        by_design = pd.concat(tables).map(rounded, digits=6)
        return Scores(by_design, log_odds=pd.Series(log_odds), unfamiliar=unfamiliar, remarks=remarks, explain=explain)

    def save(self, folder: Path) -> None:
        self._fitted.save(folder / _FILE)

    def load(self, folder: Path) -> None:
        self._fitted = Fitted.load(folder / _FILE)

    def _assess(self, run: Dataset) -> Iterator[Assessment]:
        """The designs in groups, by what is declared about them."""
        fitted, noise = self._fitted, self.settings.noise
        noise = USUAL_NOISE * (not fitted.exact) if noise is None else noise
        rates = fitted.rates(run)
        references = rates.designs.get_indexer(run.labels["reference"].reindex(rates.designs))
        groups = pd.Series(references).groupby([references >= 0, fitted.declares(rates)]).indices
        for (is_paired, _), rows in groups.items():
            yield fitted.assess(rates.take(rows), rates.take(references[rows]) if is_paired else None, noise)
