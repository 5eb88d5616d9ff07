"""What the method has learnt, and how it scores designs with that."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from uarchlab.localize.declarations import are_declared
from uarchlab.localize.stalls.cases import Cases
from uarchlab.localize.stalls.classifier import Classifier
from uarchlab.localize.stalls.counter_statistics import COMMON, CounterStatistics
from uarchlab.localize.stalls.description import Description
from uarchlab.localize.stalls.noise import count_noise
from uarchlab.localize.stalls.parameters import Parameter
from uarchlab.localize.stalls.rates import Rates
from uarchlab.localize.stalls.signal_model import Residual, SignalModel, needed_parameters
from uarchlab.localize.stalls.signatures import Signatures
from uarchlab.localize.stalls.unit_features import unit_features, with_matches
from uarchlab.support.stored import Array, Stored
from uarchlab.traces.dataset import Dataset
from uarchlab.traces.gem5.names import is_stat

# A reference shows up every side effect of a bug, so the design is also judged as a new one. That second opinion
# rules no unit out beyond this, since it may be about a quirk that the reference has too. Set by hand.
_LEAST_SHARE = 0.01

Situation = Literal["undeclared", "declared", "paired"]


@dataclass(frozen=True)
class Assessment:
    """By design: `matches` with each bug type, the `probabilities` of the units if there is a bug, and the
    `log_odds` of one. `stall_log_odds` heeds neither ratios nor signatures, and `assumed_log_odds` takes every
    undeclared size to be within the training range."""

    cases: Cases
    signatures: Signatures
    residuals: list[Residual]
    matches: np.ndarray
    probabilities: np.ndarray
    log_odds: np.ndarray
    stall_log_odds: np.ndarray
    assumed_log_odds: np.ndarray


class Fitted(Stored):
    """`counters` starts with the totals. `type_units` has the position in `units` of each bug type's unit."""

    description: Description
    exact: bool
    workloads: list[str]
    counters: list[str]
    units: list[str]
    unobserved: list[str]
    type_units: Array
    parameters: list[Parameter]
    statistics: CounterStatistics
    signal_models: list[SignalModel]
    signatures: Signatures
    paired_signatures: Signatures
    classifiers: dict[Situation, Classifier]

    @property
    def needed_parameters(self) -> list[str]:
        return needed_parameters(self.signal_models)

    def declares(self, rates: Rates) -> np.ndarray:
        """By design, whether it has most of the parameters that the signals need."""
        named = rates.parameters.reindex(columns=self.needed_parameters)
        return np.array([are_declared(count, named.shape[1]) for count in named.count(axis=1)], dtype=bool)

    def rates(self, run: Dataset) -> Rates:
        """gem5 leaves zeros out. A stat that is common in every training design, and absent from all of a design's
        workloads, is more likely unknown to its version than zero."""
        rates = Rates.of(run, self.workloads, self.counters, whole=self.description.exact)
        common = (self.statistics.lowest > COMMON).any(0) & np.array([is_stat(name) for name in self.counters])
        lacking = common & ~(rates.values > 0).any(1)
        return replace(rates, values=np.where(lacking[:, None], np.nan, rates.values))

    def assess(self, rates: Rates, references: Rates | None, least_noise: float) -> Assessment:
        """Either all of the designs declare their parameters, or none does."""
        noise = count_noise(self.statistics, self.signal_models, rates, references, self.exact)
        cases = Cases(rates, references, noise, least_noise)
        classifier = self.classifiers[
            "paired" if references else "declared" if self.declares(rates).all() else "undeclared"
        ]
        signatures = self.paired_signatures if references else self.signatures
        residuals = [model.measure(cases) for model in self.signal_models]
        matches = signatures.match(self.statistics.features(cases))
        features = self._features(residuals, matches, rates)
        probabilities = classifier.unit.probabilities(features)
        if references:
            probabilities = np.sqrt(
                probabilities * (self.assess(rates, None, least_noise).probabilities + _LEAST_SHARE)
            )
            probabilities /= probabilities.sum(1, keepdims=True)
        # A structure may be smaller by design than any in training, so a bound on an undeclared size raises no alarm.
        certain = [
            replace(residual, sigmas=np.where([*map(bool, model.assumed_sizes(rates))], np.nan, residual.sigmas))
            for model, residual in zip(self.signal_models, residuals, strict=True)
        ]
        signs = self._features(certain, matches, rates)
        odds = classifier.log_odds(signs), classifier.log_odds(signs, stalls_only=True), classifier.log_odds(features)
        return Assessment(cases, signatures, residuals, matches, probabilities, *odds)

    def _features(self, residuals: list[Residual], matches: np.ndarray, rates: Rates) -> np.ndarray:
        features = unit_features(residuals, rates, self.counters, self.units, self.unobserved)
        return with_matches(features, matches, self.type_units)
