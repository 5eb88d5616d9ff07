"""The cost of a good design: against iterative search (section 6.6), and over the whole space."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd
from pydantic import Field
from scipy.stats import gmean, hypergeom

from uarchlab.codesign.metrics import METRICS, rmae
from uarchlab.codesign.search import Measurement, SearchResult, search
from uarchlab.codesign.studies.ground_truth import GroundTruth
from uarchlab.codesign.studies.study import FRUGAL, PAPER, SEARCH, StudyResult, slug
from uarchlab.support.parallel import map_processes
from uarchlab.support.progress import progress
from uarchlab.support.settings import Settings
from uarchsim.inorder import costs, space
from uarchsim.inorder.profile import Profile

_SHOWN = ["constant", PAPER, "gp", FRUGAL]


class SearchSettings(Settings):
    share: float = Field(0.5, gt=0, description="of the simulations that the paper's method takes")
    seeds: int = Field(3, ge=1)


def iterative_regret(values: np.ndarray) -> np.ndarray:
    """The expected regret of the best of 1, 2, ... designs that are drawn at random and each tuned in full."""
    steps = np.diff(np.sort(values)) / values.min()
    better = np.arange(1, len(values))
    return np.array([hypergeom.pmf(0, len(values), better, drawn) @ steps for drawn in range(1, len(values) + 1)])


def search_cost(truth: GroundTruth, choices: pd.DataFrame) -> StudyResult:
    """`choices` is the table of the study `best_design`, of which this takes the study's own sample."""
    per_design = sum(runs.cycles.shape[1] for runs in truth.sample)
    rows, curves = [], {}
    for metric in METRICS:
        values = gmean([runs.best(metric) for runs in truth.sample])
        curves[metric] = pd.Series(iterative_regret(values), per_design * np.arange(1, len(values) + 1))
        ranked = np.sort(values / values.min() - 1)
        for choice in choices.query("seed == 0 and metric == @metric and approach in @_SHOWN").itertuples():
            as_good = np.abs(ranked - choice.regret).argmin() + 1
            designs = (len(values) + 1) / (as_good + 1)  # the expected number of draws until one of those
            saving = designs * per_design / choice.simulations
            rows.append((metric, choice.approach, choice.simulations, choice.regret, designs, saving))
    table = pd.DataFrame(rows, columns=["metric", "approach", "simulations", "regret", "designs_to_match", "saving"])
    figures = {f"{entry.metric}/{slug(entry.approach)}/saving": entry.saving for entry in table.itertuples()}
    return StudyResult("search_cost", table, figures, pd.DataFrame(curves))


def whole_space(truth: GroundTruth, choices: pd.DataFrame, settings: SearchSettings) -> StudyResult:
    """How far each choice is from the best of all designs. The search is judged by the settings that it found."""
    budget = int(settings.share * choices["simulations"][choices["approach"] == PAPER].min())
    searched = _searches(truth, budget, [(metric, seed) for metric in METRICS for seed in range(settings.seeds)])
    best = {metric: values.min() for metric, values in truth.tuned_everywhere.items()}
    sampled = choices[choices["approach"].isin([PAPER, FRUGAL])]
    sampled["value"] = [truth.tuned_everywhere[r.metric][space.design_number(r.design)] for r in sampled.itertuples()]
    table = pd.concat([sampled[searched.columns.intersection(sampled.columns)], searched], ignore_index=True)
    table["regret"] = (table["value"] / table["metric"].map(best) - 1).round(9) + 0.0  # or it could be -0.0
    table["relative_to_baseline"] = table["value"] / table["metric"].map(truth.unit)
    figures = {f"{metric}/best": value / truth.unit(metric) for metric, value in best.items()}
    regrets = table.groupby(["metric", "approach"], sort=False)["regret"].mean()
    figures |= {f"{metric}/{slug(approach)}/regret": regret for (metric, approach), regret in regrets.items()}
    return StudyResult("whole_space", table, figures)


def _searches(truth: GroundTruth, budget: int, cases: Sequence[tuple[str, int]]) -> pd.DataFrame:
    results = progress(map_processes(partial(_search, truth.profiles, budget), cases), "Searches", len(cases))
    tuned, rows = truth.tuned_everywhere, []
    for (metric, seed), found in zip(cases, results, strict=True):
        true = tuned[metric]
        rows.append(
            {
                "metric": metric,
                "approach": SEARCH,
                "seed": seed,
                "simulations": len(found.runs),
                "design": space.design_name(found.best),
                "value": found.value,
                "rmae_everywhere": rmae(found.predicted, true),
                "coverage_everywhere": ((found.low <= true) & (true <= found.high)).mean(),
            }
        )
    return pd.DataFrame(rows)


def _search(profiles: Mapping[str, Mapping[str, Profile]], budget: int, case: tuple[str, int]) -> SearchResult:
    def simulate(program: str, setting: str, design: int) -> Measurement:
        events = profiles[program][setting].events(design)
        return Measurement(float(events.cycles), float(costs.energy(events)))

    (metric, seed), settings = case, {program: list(binaries) for program, binaries in profiles.items()}
    return search(pd.DataFrame(space.parameters()), settings, simulate, metric, budget, seed=seed)
