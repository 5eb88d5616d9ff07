"""Find the best design of a whole space, with the compiler tuned for it, from few simulations.

The compiler is tuned on two designs, and random designs are surveyed. Thompson sampling then picks each next
design, and the one setting of each program to run on it. Now and then the compiler is tuned on the design that leads,
to find new contenders.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np
import pandas as pd

from uarchlab.codesign.ledger import Ledger, Simulate
from uarchlab.codesign.predictors.base import conformal_margin
from uarchlab.codesign.predictors.features import encode_parameters
from uarchlab.codesign.search.structures import AdditivePrior
from uarchlab.codesign.search.surrogate import Surrogate
from uarchlab.support.errors import InputError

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
    allowed = np.arange(len(parameters))
    if area is not None and area_limit is not None:
        allowed = np.flatnonzero(np.asarray(area) <= area_limit)
    if not len(allowed):
        raise InputError("no design fits the area limit" if len(parameters) else "there is no design to choose from")
    return search_among(parameters, allowed, Ledger(settings, simulate, metric, weights), budget, seed)


def search_among(parameters: pd.DataFrame, allowed: np.ndarray, ledger: Ledger, budget: int, seed: int) -> SearchResult:
    """Search the `allowed` rows of `parameters`, and leave the runs in `ledger`, which starts empty."""
    if budget < (least := sum(len(names) + _FIRST_DESIGNS for names in ledger.settings.values())):
        raise InputError(f"a budget of {budget} simulations is too small; these programs and settings need {least}")
    state = _ThompsonSearch(AdditivePrior.of(parameters), allowed, ledger, seed)
    state.run(_starts(parameters.iloc[allowed]), budget)
    return state.result()


def _starts(parameters: pd.DataFrame) -> list[int]:
    """The most middling design, and the largest, where settings win that trade code size for speed."""
    features = encode_parameters(parameters)
    features = (features - features.mean()) / features.std()
    return [int((features**2).sum(axis="columns").argmin()), int(features.sum(axis="columns").argmax())]


class _ThompsonSearch:
    def __init__(self, structures: AdditivePrior, allowed: np.ndarray, ledger: Ledger, seed: int) -> None:
        self.structures, self.allowed, self.ledger = structures, allowed, ledger
        self.settings, self.shares = ledger.settings, ledger.shares
        self.candidates = structures.only(allowed)
        self.random = np.random.default_rng(seed)
        self.contenders: dict[str, list[str]] = {program: [] for program in self.settings}
        self.survey: list[int] = []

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
            self.visit(design, self.ledger.winners(start))
        if not (rounds := tunings - len(starts)):
            self.explore(designs - surveyed)
        for _ in range(rounds):
            self.explore((designs - surveyed) // rounds)
            self.tune(self.leader())

    def visit(self, design: int, chosen: Mapping[str, str]) -> None:
        for program, setting in chosen.items():
            self.ledger.run(program, setting, design)

    def tune(self, design: int) -> None:
        self.ledger.tune(design)
        for program, contenders in self.contenders.items():
            best = self.ledger.ranking(program, design)[:_CONTENDERS_PER_TUNING]
            contenders += [name for name in best if name not in contenders]

    def explore(self, designs: int) -> None:
        """Stops early once the draws keep asking for runs that have been made."""
        runs, programs, repeats = self.ledger.runs, len(self.settings), 0
        end = len(runs) + designs * programs
        while len(runs) + programs <= end and repeats < _SEEN_IN_A_ROW:
            surrogates = self.surrogates()
            for _ in range(min(2 + len(self.ledger.designs()) // 12, (end - len(runs)) // programs)):
                before = len(runs)
                self.visit(*self.best_of({name: model.sample(self.random) for name, model in surrogates.items()}))
                repeats = repeats + 1 if len(runs) == before else 0

    def best_of(self, effects: Mapping[str, np.ndarray]) -> tuple[int, dict[str, str]]:
        """The best design and settings if these effects were true, by turns from a design that has been visited."""
        design = int(self.random.choice(self.ledger.designs()))
        for _ in range(2):
            chosen = {name: rows[self.structures.total(rows, design).argmin()] for name, rows in effects.items()}
            objective = np.sum([self.shares[name] * row for name, row in chosen.items()], axis=0)
            design = int(self.allowed[self.candidates.lowest(objective)])
        best = {name: self.structures.total(rows, design).argmin() for name, rows in effects.items()}
        return design, {name: self.contenders[name][number] for name, number in best.items()}

    def surrogates(self) -> dict[str, Surrogate]:
        found = {}
        for program, names in self.contenders.items():
            runs = [
                (number, design, math.log(values[name]))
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

    def result(self) -> SearchResult:
        best = min(self.ledger.designs(), key=self.ledger.objective)
        mean, deviation = np.zeros((2, self.structures.shapes.shape[1]))
        survey_error, survey_deviation = np.zeros((2, len(self.survey)))
        for program, model in self.surrogates().items():
            errors, variance = model.leave_one_out(self.survey)
            survey_error += self.shares[program] * errors
            survey_deviation += self.shares[program] * np.sqrt(variance)
            program_mean, variance = model.tuned()
            mean += self.shares[program] * program_mean
            deviation += self.shares[program] * np.sqrt(variance)
        # The surveyed designs are random ones, so errors on them are like those on any other.
        margin = conformal_margin(survey_error / survey_deviation) * deviation
        return SearchResult(
            best,
            self.ledger.winners(best),
            self.ledger.objective(best),
            np.exp(mean),
            np.exp(mean - margin),
            np.exp(mean + margin),
            self.ledger.table(),
        )
