"""The flags that matter to each program's EDD on the baseline architecture (section 3.5)."""

import pandas as pd
from scipy.stats import hypergeom

from uarchlab.codesign.studies.spaces import near_best, on_xscale
from uarchlab.codesign.studies.study import Study, panels
from uarchlab.codesign.studies.truth import ORIGIN, Truth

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


def important_flags(truth: Truth) -> Study:
    settings = on_xscale(truth, "edd")
    flags = list(settings.columns.drop(_NOT_FLAGS))
    rows = []
    for program, drawn in settings.dropna(subset=flags).groupby("program"):
        best = drawn.nsmallest(max(near_best(drawn["value"]).sum(), _LEAST_KEPT), "value")
        found = {flag: important_value(best[flag], drawn[flag]) for flag in flags}
        rows += [(program, flag, *agreed, len(best)) for flag, agreed in found.items() if agreed]
    table = pd.DataFrame(rows, columns=["program", "flag", "value", "chance", "best_settings"])

    programs, shown = list(truth.ground.profiles), [flag for flag in flags if flag in set(table["flag"])]
    title = f"Flags that the best settings for EDD agree on; bold if chance is under 0.1% ({ORIGIN})"
    plot, (panel,) = panels(title, [""], width=1 + len(programs), height=1.6 + 0.28 * len(shown))
    for row in table.itertuples():
        place = programs.index(row.program), shown.index(row.flag)
        panel.text(*place, row.value, ha="center", va="center", weight="bold" if row.chance < 0.001 else "normal")
    panel.set_xticks(range(len(programs)), programs)
    panel.set_yticks(range(len(shown)), shown)
    panel.set(xlim=(-0.5, len(programs) - 0.5), ylim=(max(len(shown), 1) - 0.5, -0.5))
    panel.grid(color="0.93")
    figures = {"flags": len(flags), "important_somewhere": len(shown), "per_program": len(table) / len(programs)}
    return Study("important_flags", table, plot, figures)
