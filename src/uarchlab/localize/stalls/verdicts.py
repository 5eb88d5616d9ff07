"""Decide whether a design has a bug, has none, or is too unlike the training designs to tell."""

from collections.abc import Iterator

import numpy as np

from uarchlab.localize.findings import Verdict
from uarchlab.localize.stalls.fitted import Fitted, Prediction
from uarchlab.support.errors import listing

# A trace is this noisy only if it is of other code, or was cut short.
_MOST_NOISE = 0.3
_MOST_OUTLIERS = 0.08


def verdicts_alone(fitted: Fitted, prediction: Prediction) -> Iterator[Verdict]:
    """A design that is declared like the training designs and does not act like them has a bug."""
    rates, noise = prediction.cases.rates, prediction.cases.noise
    out_of_range = [parameter.out_of_range(rates.parameters) for parameter in fitted.parameters]
    outliers, is_declared = fitted.statistics.outlier_share(rates), fitted.declares(rates)
    for row, (design, chance) in enumerate(
        zip(rates.designs, prediction.bug_probability.round(4).tolist(), strict=True)
    ):
        reasons = [by_design[design] for by_design in out_of_range if design in by_design]
        if other := _other_runs(fitted, noise[row], "training"):
            reasons.append(other)
        elif outliers[row] > _MOST_OUTLIERS and not (is_declared[row] and chance > 0.5):
            reasons.append(f"{outliers[row]:.0%} of its counts lie well outside the training designs' range")
        if reasons:
            yield Verdict("unfamiliar", "; ".join(reasons))
        else:
            reason = f"the chance of a bug is {min(max(round(100 * chance), 1), 99)}%"
            yield Verdict("bug" if chance > 0.5 else "no-bug", reason + _noise_note(np.median(noise[row])), chance)


def _other_runs(fitted: Fitted, noise: np.ndarray, baseline: str) -> str:
    names = np.array(fitted.workloads)[noise > _MOST_NOISE].tolist()
    return f"other code, inputs or lengths were run than in {baseline}, for {listing(names)}" if names else ""


def _noise_note(noise: float) -> str:
    return f"; the counts' noise is taken as {noise:.1%}" if noise >= 0.001 else ""
