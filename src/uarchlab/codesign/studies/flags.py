"""The flags that matter to each program's EDD on the baseline architecture (section 3.5)."""

import pandas as pd
from scipy.stats import hypergeom

from uarchlab.codesign.studies.ground_truth import GroundTruth
from uarchlab.codesign.studies.spaces import near_best, on_xscale
from uarchlab.codesign.studies.study import StudyResult

_NOT_FLAGS = ["program", "setting", "flags", "status", "binary", "value"]
_LEAST_KEPT = 10
_AGREEMENT = 0.9
_NARROWER = 0.5


def important_value(best: pd.Series, everywhere: pd.Series) -> tuple[str, float] | None:
    """What the best settings agree on, if anything, and the chance that as many random settings would.

    They agree on a word if nine in ten have it, and on a number if their ranks spread half as widely as all do.
    """
    numbers = pd.to_numeric(everywhere, errors="coerce")
    if numbers.notna().all():
        ranks = numbers.rank()
        if not ranks[best.index].std() < _NARROWER * ranks.std():
            return None
        chosen = numbers[best.index]
        value, matching, agreeing = f"{chosen.mean():.4g}", numbers.between(chosen.min(), chosen.max()), len(best)
    else:
        value = best.mode()[0]
        matching, agreeing = everywhere == value, (best == value).sum()
        if agreeing < _AGREEMENT * len(best) or matching.all():
            return None
    return value, hypergeom.sf(agreeing - 1, len(everywhere), matching.sum(), len(best))


def important_flags(truth: GroundTruth) -> StudyResult:
    settings = on_xscale(truth, "edd")
    flags = list(settings.columns.drop(_NOT_FLAGS))
    rows = []
    for program, drawn in settings.dropna(subset=flags).groupby("program"):
        best = drawn.nsmallest(max(near_best(drawn["value"]).sum(), _LEAST_KEPT), "value")
        found = {flag: important_value(best[flag], drawn[flag]) for flag in flags}
        rows += [(program, flag, *agreed, len(best)) for flag, agreed in found.items() if agreed]
    table = pd.DataFrame(rows, columns=["program", "flag", "value", "chance", "best_settings"])
    shown = [flag for flag in flags if flag in set(table["flag"])]
    table = table.astype({"program": pd.CategoricalDtype(list(truth.profiles)), "flag": pd.CategoricalDtype(shown)})
    figures = {"flags": len(flags), "important_somewhere": len(shown), "per_program": len(table) / len(truth.profiles)}
    return StudyResult("important_flags", table, figures)
