"""Find the best design of a whole space, with the compiler tuned for it, from few simulations.

The compiler is tuned on two designs, and random designs are surveyed. Thompson sampling then picks each next
design, and the one setting of each program to run on it. Now and then the compiler is tuned on the design that leads,
to find new contenders.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np
import pandas as pd

from uarchlab.codesign.ledger import Ledger, Simulate
from uarchlab.codesign.metrics import check_metric, shares_of
from uarchlab.codesign.predictors.base import conformal_margin
from uarchlab.codesign.predictors.features import encode_parameters
from uarchlab.codesign.search.structures import Structures
from uarchlab.codesign.search.surrogate import Surrogate
from uarchlab.support.errors import InputError, listing

_FIRST_DESIGNS, _SURVEY_SHARE = 8, 0.2
_CONTENDERS_PER_TUNING = 3
_TUNING_SHARE, _MOST_TUNINGS = 0.5, 4
_DEFAULT_DESIGNS, _MOST_DESIGNS = 150, 500
_SEEN_IN_A_ROW = 20


@dataclass(frozen=True)
class SearchResult:
    """Designs are positions among the candidates, and values are weighted geometric means over the programs.

    `value` was measured on `best`, with `settings`. `predicted`, `low` and `high` (90%) are the model's, for every
    candidate. `runs` lists the simulations in the order in which they were asked for.
    """

    best: int
    settings: dict[str, str]
    value: float
    predicted: np.ndarray
    low: np.ndarray
    high: np.ndarray
    runs: pd.DataFrame


def default_budget(settings: Mapping[str, Sequence[str]]) -> int:
    return sum(_MOST_TUNINGS * len(names) + _DEFAULT_DESIGNS for names in settings.values())


def search(
    parameters: pd.DataFrame,
    settings: Mapping[str, Sequence[str]],
    simulate: Simulate,
    metric: str,
    budget: int,
    weights: Mapping[str, float] | None = None,
    area: np.ndarray | None = None,
    area_limit: float | None = None,
    seed: int = 0,
) -> SearchResult:
    """`parameters` has a row for each candidate, and `settings` names each program's distinct binaries.

    `simulate` is called at most `budget` times, and never for a design over the area limit.
    """
    check_metric(metric)
    shares = _shares(settings, weights)
    allowed = np.arange(len(parameters))
    if area is not None and area_limit is not None:
        allowed = np.flatnonzero(np.asarray(area) <= area_limit)
    if not len(allowed):
        raise InputError("no design fits the area limit" if len(parameters) else "there is no design to choose from")
    if budget < (least := sum(len(names) + _FIRST_DESIGNS for names in settings.values())):
        raise InputError(f"a budget of {budget} simulations is too small; these programs and settings need {least}")

    state = _Search(Structures.of(parameters), allowed, settings, shares, Ledger(settings, simulate, metric), seed)
    state.run(_starts(parameters.iloc[allowed]), budget)
    return state.result()


def _shares(settings: Mapping[str, Sequence[str]], weights: Mapping[str, float] | None) -> dict[str, float]:
    if not settings or not all(map(len, settings.values())):
        raise InputError("a search needs one or more programs, each with one or more settings")
    if unknown := sorted({*(weights or {})} - {*settings}):
        raise InputError(f"there is a weight for {listing(unknown)}, which is not among the programs")
    given = {program: (weights or {}).get(program, 1.0) for program in settings}
    if not all(0 <= weight < np.inf for weight in given.values()) or not sum(given.values()):
        raise InputError("weights must be finite and not negative, and one must be positive")
    return shares_of(given)


def _starts(parameters: pd.DataFrame) -> list[int]:
    """The most middling design, and the largest, where settings win that trade code size for speed."""
    features = encode_parameters(parameters)
    features = (features - features.mean()) / features.std()
    return [int((features**2).sum(axis="columns").argmin()), int(features.sum(axis="columns").argmax())]


class _Search:
    def __init__(
        self,
        structures: Structures,
        allowed: np.ndarray,
        settings: Mapping[str, Sequence[str]],
        shares: dict[str, float],
        ledger: Ledger,
        seed: int,
    ) -> None:
        self.structures, self.allowed = structures, allowed
        self.settings, self.shares, self.ledger = settings, shares, ledger
        self.candidates = structures.only(allowed)
        self.random = np.random.default_rng(seed)
        self.contenders: dict[str, list[str]] = {program: [] for program in settings}
        self.survey: list[int] = []
        self.visited: list[int] = []

    def run(self, starts: list[int], budget: int) -> None:
        """Tunes on as many of `starts` as the budget allows, keeping one tuning for a leader if it can."""
        tuning_cost, programs = sum(map(len, self.settings.values())), len(self.settings)
        affordable = (budget - _FIRST_DESIGNS * programs) // tuning_cost
        tunings = min(max(int(_TUNING_SHARE * budget / tuning_cost), len(starts) + 1), _MOST_TUNINGS, affordable)
        starts = starts[: max(tunings - 1, 1)]
        for start in starts:
            self.tune(int(self.allowed[start]))
        designs = min((budget - tunings * tuning_cost) // programs, _MOST_DESIGNS)
        surveyed = min(max(int(_SURVEY_SHARE * designs), _FIRST_DESIGNS), len(self.allowed))
        self.survey = self.random.choice(self.allowed, surveyed, replace=False).tolist()
        for design, start in zip(self.survey, cycle(self.allowed[starts])):
            self.visit(design, self.winners(start))
        if not (rounds := tunings - len(starts)):
            self.explore(designs - surveyed)
        for _ in range(rounds):
            self.explore((designs - surveyed) // rounds)
            self.tune(self.leader())

    def winners(self, design: int) -> dict[str, str]:
        on_design = {program: values[design] for program, values in self.ledger.values.items()}
        return {program: min(values, key=values.__getitem__) for program, values in on_design.items()}

    def visit(self, design: int, chosen: Mapping[str, str]) -> None:
        for program, setting in chosen.items():
            self.ledger.run(program, setting, design)
        if design not in self.visited:
            self.visited.append(design)

    def tune(self, design: int) -> None:
        for program, names in self.settings.items():
            for setting in names:
                self.ledger.run(program, setting, design)
            values = self.ledger.values[program][design]
            best = sorted(values, key=values.__getitem__)[:_CONTENDERS_PER_TUNING]
            self.contenders[program] += [name for name in best if name not in self.contenders[program]]
        self.visit(design, {})

    def explore(self, designs: int) -> None:
        """Stops early once the draws keep asking for runs that have been made."""
        end, repeats = self.ledger.spent + designs * len(self.settings), 0
        while self.ledger.spent + len(self.settings) <= end and repeats < _SEEN_IN_A_ROW:
            surrogates = self.surrogates()
            for _ in range(min(2 + len(self.visited) // 12, (end - self.ledger.spent) // len(self.settings))):
                before = self.ledger.spent
                self.visit(*self.best_of({name: model.sample(self.random) for name, model in surrogates.items()}))
                repeats = repeats + 1 if self.ledger.spent == before else 0

    def best_of(self, effects: Mapping[str, np.ndarray]) -> tuple[int, dict[str, str]]:
        """The best design and settings if these effects were true, by turns from a design that has been visited."""
        design = self.visited[self.random.integers(len(self.visited))]
        for _ in range(2):
            chosen = {name: rows[self.structures.total(rows, design).argmin()] for name, rows in effects.items()}
            objective = np.sum([self.shares[name] * row for name, row in chosen.items()], axis=0)
            design = int(self.allowed[self.candidates.total(objective).argmin()])
        best = {name: self.structures.total(rows, design).argmin() for name, rows in effects.items()}
        return design, {name: self.contenders[name][number] for name, number in best.items()}

    def surrogates(self) -> dict[str, Surrogate]:
        found = {}
        for program, names in self.contenders.items():
            runs = [
                (number, design, values[name])
                for design, values in self.ledger.values[program].items()
                for number, name in enumerate(names)
                if name in values
            ]
            found[program] = Surrogate(self.structures, *map(np.array, zip(*runs, strict=True)))
        return found

    def leader(self) -> int:
        """The design with the best prediction."""
        objective = sum(
            self.shares[name] * self.candidates.total(model.mean()).min(axis=0)
            for name, model in self.surrogates().items()
        )
        return int(self.allowed[np.argmin(objective)])

    def measured(self, design: int) -> float:
        return sum(share * min(self.ledger.values[name][design].values()) for name, share in self.shares.items())

    def result(self) -> SearchResult:
        best = min(self.visited, key=self.measured)
        mean, deviation = np.zeros((2, self.structures.shapes.shape[1]))
        survey_error, survey_deviation = np.zeros((2, len(self.survey)))
        for program, model in self.surrogates().items():
            errors, variance = model.left_out(self.survey)
            survey_error += self.shares[program] * errors
            survey_deviation += self.shares[program] * np.sqrt(variance)
            program_mean, variance = model.tuned()
            mean += self.shares[program] * program_mean
            deviation += self.shares[program] * np.sqrt(variance)
        # The surveyed designs are random ones, so errors on them are like those on any other.
        margin = conformal_margin(survey_error / survey_deviation) * deviation
        return SearchResult(
            best,
            self.winners(best),
            float(np.exp(self.measured(best))),
            np.exp(mean),
            np.exp(mean - margin),
            np.exp(mean + margin),
            self.ledger.table(),
        )
