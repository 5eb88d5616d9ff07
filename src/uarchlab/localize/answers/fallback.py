"""Against a reference, the general model ranks for the workloads and counters that a trained model does not know."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from uarchlab.localize.answers.answer import Answer, RankedUnit
from uarchlab.localize.comparison.differences import cpu_difference
from uarchlab.localize.findings import rounded
from uarchlab.localize.pair_rates import Counters, PairRates
from uarchlab.localize.slowdown import RegressionCheck
from uarchlab.localize.stalls.description import description_of
from uarchlab.localize.stalls.general.model import GeneralModel
from uarchlab.traces.dataset import TOTALS, Dataset, counts


class Fallback:
    """The general model, on one dataset."""

    def __init__(self, model: GeneralModel, dataset: Dataset) -> None:
        self.model, self.source = model, description_of(dataset).name
        self.counters = Counters(TOTALS + dataset.counter_names)
        self.events = counts(dataset.counters, self.counters.names)

    def completed(self, answer: Answer, check: RegressionCheck) -> Answer:
        """Each model counts by the share of the loss in its workloads."""
        return replace(answer, ranking=self._rank(answer.ranking, check, set(answer.unknown_workloads)))

    def alone(self, design: str, check: RegressionCheck, workloads: list[str]) -> Answer:
        """For a design of which the trained model, with its `workloads`, can use nothing."""
        return Answer(
            design,
            check.verdict.word,
            check.verdict.reason,
            bug_probability=None,
            ranking=self._rank([], check, check.workloads),
            missing_workloads=[workload for workload in workloads if workload not in check.workloads],
            unknown_workloads=[workload for workload in check.workloads if workload not in workloads],
            missing_counters=[],
            missing_parameters=[],
            units_without_counters=[],
            unchecked=check.unchecked,
        )

    def _rank(self, own: list[RankedUnit], check: RegressionCheck, unknown: Collection[str]) -> list[RankedUnit]:
        pairs = [pair for pair in check.pairs if pair.workload in unknown]
        lost = sum(max(pair.slowdown, 0) for pair in pairs)
        if not lost:
            return own
        rates = PairRates.of(pairs, self.events, self.counters)
        if cpu_difference(rates) or not (general := self.model.rank(rates, self.source)):
            return own
        share = lost / sum(max(pair.slowdown, 0) for pair in check.pairs) if own else 1
        others = [RankedUnit(one.unit, one.score, one.evidence) for one in general]
        return _mixture([(1 - share, own), (share, others)])


def _mixture(rankings: list[tuple[float, list[RankedUnit]]]) -> list[RankedUnit]:
    """A unit's evidence is that of the ranking that gives it most."""
    parts: dict[str, list[RankedUnit]] = defaultdict(list)
    for share, ranking in rankings:
        total = sum(suspect.score for suspect in ranking) or 1
        for suspect in ranking:
            parts[suspect.unit].append(replace(suspect, score=share * suspect.score / total))
    mixed = [
        replace(max(own, key=lambda part: part.score), score=rounded(sum(part.score for part in own), 6))
        for own in parts.values()
    ]
    return sorted(mixed, key=lambda suspect: (-suspect.score, suspect.unit))
