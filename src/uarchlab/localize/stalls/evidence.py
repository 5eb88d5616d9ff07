"""Say, for each unit, which counters moved, by how much, and where."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
import pandas as pd

from uarchlab.localize.findings import PER_INSTRUCTIONS, Evidence, Place, rounded
from uarchlab.localize.stalls.fitted import Assessment, Fitted
from uarchlab.traces.dataset import TOTALS, counts

# These decide what is shown, and touch no score. Three of each fit a screen; two sigmas are the usual 95%.
_MOST_SIGNS = _MOST_WORKLOADS = _MOST_WINDOWS = 3
_NOTABLE_SIGMAS = 2
# A little short of the match that is clear.
_NOTABLE_MATCH = 0.3
# Of the counters that add most to a match, the one that moved furthest is shown.
_CANDIDATES = 10


@dataclass(frozen=True)
class Explainer:
    """One design of an assessment, with its `windows`."""

    fitted: Fitted
    assessment: Assessment
    row: int
    windows: pd.DataFrame

    def evidence(self) -> dict[str, list[Evidence]]:
        """By unit: its notable signals, then its likeness to a training bug; or else the best of what there is."""
        sigmas = [round(float(np.nan_to_num(residual.sigmas[self.row])), 1) for residual in self.assessment.residuals]
        ranked = sorted(range(len(sigmas)), key=lambda number: -sigmas[number])
        raised = {number: self.fitted.signal_models[number].signal for number in ranked if sigmas[number] > 0}
        of_signal = cache(lambda number: self._of_signal(number, sigmas[number]))
        found = {}
        for position, unit in enumerate(self.fitted.units):
            own = [number for number, signal in raised.items() if signal.unit == unit]
            related = [number for number, signal in raised.items() if unit in (signal.unit, *signal.also)]
            signs = [of_signal(number) for number in related[:_MOST_SIGNS] if sigmas[number] >= _NOTABLE_SIGMAS]
            matches = np.where(self.fitted.type_units == position, self.assessment.matches[self.row], -np.inf)
            if not signs and matches.max() > (_NOTABLE_MATCH if own else -np.inf):
                signs = self._of_signature(int(matches.argmax()))
            found[unit] = signs or [of_signal(number) for number in own[:1]]
        return found

    @cached_property
    def _traces(self) -> dict[object, tuple[np.ndarray, np.ndarray]]:
        """By workload: the windows' numbers, and their counts."""
        return {
            workload: (trace.index.to_numpy(), counts(trace, self.fitted.counters))
            for workload, trace in self.windows.set_index("window").groupby("workload")
        }

    def _of_signal(self, number: int, sigmas: float) -> Evidence:
        model, residual = self.fitted.signal_models[number], self.assessment.residuals[number]
        rates = self.assessment.cases.rates.take(np.array([self.row]))
        formula = model.plain.formula
        observed, expected = formula.observed_and_expected(rates.values[0], residual.amount[self.row])

        def by_window(workload: int, windows: np.ndarray) -> np.ndarray:
            """The excess in events. The parameters move all windows alike, so the plain model serves, if it can."""
            parts = replace(rates, values=windows[:, None])
            count_model = model.declared if model.declared and formula.signal.scale == "bound" else model.plain
            amount = count_model.excess(parts, np.array([workload])).amount[:, 0]
            return abs(np.subtract(*formula.observed_and_expected(windows, amount.clip(0))))

        places = self._places(formula.counters, residual.each[self.row], observed, expected, by_window)
        return self._evidence(model.signal.meaning, formula.counters, sigmas, places)

    def _of_signature(self, bug_type: int) -> list[Evidence]:
        cases, statistics = self.assessment.cases.take(self.row), self.fitted.statistics
        added = self.assessment.signatures.contributions(statistics.features(cases)[0], bug_type)
        observed, expected = cases.rates.values[0], statistics.healthy
        if cases.references:
            expected = cases.references.values[0]
        moved = np.nan_to_num(abs(statistics.logarithms(observed) - statistics.logarithms(expected))) * (added > 0)
        added[:, : len(TOTALS)] = -np.inf
        counter = max(np.argsort(-added.sum(0))[:_CANDIDATES], key=lambda counter: moved[:, counter].sum())
        observed, expected = observed[:, counter], expected[:, counter]

        def by_window(workload: int, windows: np.ndarray) -> np.ndarray:
            return (windows[:, counter] - expected[workload]) * np.sign(observed[workload] - expected[workload])

        places = self._places([counter], moved[:, counter], observed, expected, by_window)
        meaning = "moved as it does with a training bug in this unit"
        return [self._evidence(meaning, [counter], None, places)] if places else []

    def _places(
        self,
        counters: list[int],
        strength: np.ndarray,
        observed: np.ndarray,
        expected: np.ndarray,
        by_window: Callable[[int, np.ndarray], np.ndarray],
    ) -> list[Place]:
        """Where `strength` is greatest; and where the design lost most against its reference, whatever it is there."""
        positions = [at for at in np.argsort(-strength.round(6), kind="stable")[:_MOST_WORKLOADS] if strength[at] > 0]
        cases = self.assessment.cases.take(self.row)
        before = np.full_like(observed, np.nan)
        if cases.references:
            before, cycles = cases.references.values[0][:, counters].sum(1), TOTALS.index("cycles")
            growth = np.nan_to_num(cases.rates.values[0][:, cycles] / cases.references.values[0][:, cycles])
            most = growth.argmax()
            if (
                positions
                and most not in positions
                and growth[most] > 1
                and np.isfinite(observed[most] + expected[most])
            ):
                positions = [*positions[: _MOST_WORKLOADS - 1], most]
        places = []
        for position in positions:
            numbers, events = self._traces[workload := self.fitted.workloads[position]]
            instructions = np.maximum(events[:, 0], 1)
            excess = np.nan_to_num(by_window(position, events / instructions[:, None]) * instructions)
            order = np.argsort(-excess.round(3), kind="stable")[:_MOST_WINDOWS]
            worst = sorted(numbers[order[excess[order] >= min(excess.max() / 2, excess.max())]].tolist())
            seen, due, old = (rounded(PER_INSTRUCTIONS * rate[position], 4) for rate in (observed, expected, before))
            places.append(
                Place(workload, seen, due, worst if strength[position] > 0 else [], None if np.isnan(old) else old)
            )
        return places

    def _evidence(self, meaning: str, counters: list[int], sigmas: float | None, places: list[Place]) -> Evidence:
        return Evidence(meaning, [self.fitted.counters[counter] for counter in counters], sigmas, places)
