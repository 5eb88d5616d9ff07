"""Cross-validation of the general model, with the kind of bug, the architecture and the workloads all left out."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from uarchlab.localize.evaluation.ranking import wilson_interval
from uarchlab.localize.stalls.general.baseline import units_by_largest_change
from uarchlab.localize.stalls.general.cases import Case
from uarchlab.localize.stalls.general.model import GeneralModel
from uarchlab.localize.stalls.general.training import fit_general
from uarchlab.support.digests import in_hash_order
from uarchlab.support.progress import progress

_SURE = 0.9
_FOLDS = 5

# The cases to fit on, and those to score.
Fold = tuple[list[Case], list[Case]]


def cross_validate(cases: Sequence[Case], earlier: GeneralModel | None = None) -> pd.DataFrame:
    """A row per case, scored by a model that was fitted without it."""
    folds, rows = folds_by_design(cases) if earlier else folds_by_unit(cases), []
    for training, asked in progress(folds, "Cross-validating", len(folds)):
        model = fit_general([case for case in training if not case.is_test], earlier)
        rows += [_score(model, case) for case in asked]
    return pd.DataFrame(rows).sort_values(["dataset", "alone", "design"], ignore_index=True)


def folds_by_design(cases: Sequence[Case]) -> list[Fold]:
    """A team's own pairs are there to teach the faults that recur, so only the design is left out."""
    fold_of = {design: at % _FOLDS for at, design in enumerate(in_hash_order({case.design for case in cases}))}
    return [
        (
            [case for case in cases if fold_of[case.design] != fold],
            [case for case in cases if fold_of[case.design] == fold],
        )
        for fold in sorted(set(fold_of.values()))
    ]


def folds_by_unit(cases: Sequence[Case]) -> list[Fold]:
    """Kinds of bug go by other names in each dataset, so a fold leaves out every bug in the unit at hand; and with it
    its whole family of datasets, and any case with an architecture or a program of that dataset."""
    asked: dict[tuple[str, str], list[Case]] = defaultdict(list)
    for case in cases:
        asked[case.dataset, case.units[0]].append(case)
    foreign = {
        name: _foreign_to([case for case in cases if case.dataset == name], cases)
        for name in {name for name, _ in asked}
    }
    return [([case for case in foreign[name] if case.units[0] != unit], own) for (name, unit), own in asked.items()]


def _foreign_to(own: Sequence[Case], cases: Sequence[Case]) -> list[Case]:
    architectures = {case.architecture for case in own} - {""}
    programs = frozenset().union(*(case.programs for case in own))
    return [
        case
        for case in cases
        if case.family != own[0].family and not (case.architecture in architectures or case.programs & programs)
    ]


def _score(model: GeneralModel, case: Case) -> dict[str, object]:
    def rank_in(units: Sequence[str]) -> float:
        return next((rank for rank, unit in enumerate(units, start=1) if unit in case.units), np.inf)

    scores = model.scores(case.findings, case.source)
    unit, part, score, _ = scores[0]
    labels = {name: getattr(case, name) for name in ("dataset", "design", "kind", "alone", "is_test")}
    return labels | {
        "rank": rank_in([unit for unit, *_ in scores]),
        "baseline_rank": rank_in(units_by_largest_change(case.findings.rates)),
        "unit": unit,
        "part": part,
        "score": score,
        "part_is_right": float(part == case.part) if case.part and unit in case.units else np.nan,
    }


def summarise(outcomes: pd.DataFrame) -> dict[str, float]:
    """`top1_low` and `top1_high` are the 95% interval, as if the cases were independent."""
    first = outcomes["rank"] == 1
    low, high = wilson_interval(int(first.sum()), len(outcomes))
    figures = {
        "cases": len(outcomes),
        "kinds": outcomes["kind"].nunique(),
        "top1": first.mean(),
        "top1_low": low,
        "top1_high": high,
        "top3": (outcomes["rank"] <= 3).mean(),
        "baseline_top1": (outcomes["baseline_rank"] == 1).mean(),
        "baseline_top3": (outcomes["baseline_rank"] <= 3).mean(),
        "part": outcomes["part_is_right"].mean(),
        "sure_cases": (outcomes["score"] > _SURE).sum(),
        "sure_top1": first[outcomes["score"] > _SURE].mean(),
    }
    return {name: round(float(value), 4) for name, value in figures.items() if not np.isnan(value)}
