"""Two ways to the best design: every design at once on the embedded core, or a search on a slow simulator."""

from dataclasses import dataclass

import numpy as np

from uarchlab.codesign.exploration.bench import Bench
from uarchlab.codesign.search.exhaustive import tuned_everywhere
from uarchlab.codesign.search.thompson import default_budget, search
from uarchlab.support.errors import InputError
from uarchlab.support.progress import progress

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


def choose_exactly(bench: Bench, allowed: np.ndarray) -> Chosen:
    """The front goes on past the area limit, to show what more area would buy."""
    area, designs = bench.candidates.area, np.arange(len(bench.candidates.parameters))
    logarithms = np.zeros(len(designs))
    for program, tuning in bench.tunings.items():
        binaries = progress(tuning.binaries.values(), f"Tuning {program}", len(tuning.binaries))
        (tuned,) = tuned_everywhere((binary.profile for binary in binaries), [bench.metric])
        logarithms += bench.shares[program] * np.log(tuned)
    front = pareto_front(area, logarithms, designs)
    for design in front:
        bench.tune(design)
    return Chosen(pareto_front(area, logarithms[allowed], allowed)[-1], front, np.exp(logarithms))


def choose_by_search(bench: Bench, area_limit: float | None, budget: int | None, seed: int) -> Chosen:
    """Within `budget`: search, run the winning settings on the predicted front, and tune on the best (6.5)."""
    candidates, area = bench.candidates, bench.candidates.area
    settings = {program: list(tuning.binaries) for program, tuning in bench.tunings.items()}
    reserve = sum(len(names) + _FRONT_CHECKS for names in settings.values())
    left = default_budget(settings) if budget is None else max(budget - reserve, 0)
    try:
        found = search(
            candidates.parameters, settings, bench.measure, bench.metric, left, bench.shares, area, area_limit, seed
        )
    except InputError as error:
        if bench.simulations or budget is None:
            raise
        raise InputError(f"with {reserve} of {budget} simulations kept to verify the result: {error}") from error

    allowed = candidates.within(area_limit)
    predicted = pareto_front(area, found.predicted[allowed], allowed)
    for position in np.linspace(0, len(predicted) - 1, _FRONT_CHECKS).round().astype(int):
        for program, setting in found.settings.items():
            bench.measure(program, setting, predicted[position])
    best = _simulated_front(bench)[-1]
    bench.tune(best)
    return Chosen(best, _simulated_front(bench), found.predicted)


def _simulated_front(bench: Bench) -> list[int]:
    designs = bench.simulated()
    values = [bench.suggestion(design).value for design in designs]
    return pareto_front(bench.candidates.area, np.array(values), np.array(designs))
