"""Two ways to the best design: every design at once on the embedded core, or a search on a slow simulator."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from uarchlab.codesign.exploration.candidates import Candidates
from uarchlab.codesign.ledger import Ledger
from uarchlab.codesign.search.exhaustive import tuned_everywhere
from uarchlab.codesign.search.thompson import default_budget, search_among
from uarchlab.codesign.tuning.flag_search import Tuning
from uarchlab.support.errors import InputError

_FRONT_CHECKS = 10  # designs of the predicted front that are simulated


@dataclass(frozen=True)
class Chosen:
    """`best` has run every binary, and each design of `front` the settings that are suggested for it."""

    best: int
    front: list[int]
    values: np.ndarray


def pareto_front(area: np.ndarray | None, values: np.ndarray, designs: np.ndarray) -> list[int]:
    """Those of `designs`, which have `values`, that beat all smaller ones; smallest first, so the last is the best."""
    order = np.lexsort((values, np.zeros(len(designs)) if area is None else area[designs]))
    records = np.minimum.accumulate(values[order])
    return designs[order][np.diff(records, prepend=np.inf) < 0].tolist()


def choose_exactly(
    ledger: Ledger, candidates: Candidates, allowed: np.ndarray, tunings: Mapping[str, Tuning]
) -> Chosen:
    """The front goes on past the area limit, to show what more area would buy."""
    profiles = {name: [binary.profile for binary in tuning.binaries.values()] for name, tuning in tunings.items()}
    (values,) = tuned_everywhere(profiles, ledger.shares, [ledger.metric])
    front = pareto_front(candidates.area, values, np.arange(len(values)))
    for design in front:
        ledger.tune(design)
    return Chosen(pareto_front(candidates.area, values[allowed], allowed)[-1], front, values)


def choose_by_search(
    ledger: Ledger, candidates: Candidates, allowed: np.ndarray, budget: int | None, seed: int
) -> Chosen:
    """Within `budget`: search, run the winning settings on the predicted front, and tune on the best (6.5)."""
    reserve = sum(len(names) + _FRONT_CHECKS for names in ledger.settings.values())
    left = default_budget(ledger.settings) if budget is None else max(budget - reserve, 0)
    try:
        found = search_among(candidates.parameters, allowed, ledger, left, seed)
    except InputError as error:
        if ledger.runs or budget is None:
            raise
        raise InputError(f"with {reserve} of {budget} simulations kept to verify the result: {error}") from error

    predicted = pareto_front(candidates.area, found.predicted[allowed], allowed)
    for position in np.linspace(0, len(predicted) - 1, _FRONT_CHECKS).round().astype(int):
        for program, setting in found.settings.items():
            ledger.run(program, setting, predicted[position])
    best = _simulated_front(ledger, candidates)[-1]
    ledger.tune(best)
    return Chosen(best, _simulated_front(ledger, candidates), found.predicted)


def _simulated_front(ledger: Ledger, candidates: Candidates) -> list[int]:
    designs = ledger.designs()
    return pareto_front(candidates.area, np.array([ledger.objective(design) for design in designs]), np.array(designs))
