"""Decide whether a design has a bug, has none, or is too unlike the training designs to tell."""

from collections.abc import Iterator

import numpy as np

from uarchlab.localize.findings import Verdict
from uarchlab.localize.stalls.fitted import Assessment, Fitted
from uarchlab.support.errors import listing
from uarchlab.traces.dataset import TOTALS

# A trace is this noisy only if it is of other code, or was cut short.
_MOST_NOISE = 0.3
_MOST_STRAY = 0.08
_SURE_SIGMAS = 5
# One workload must lose this many times what counts as a regression over all of them.
_ALONE_FACTOR = 20
# How far a clock can be off while every count stays the same.
_MOST_DRIFT = 0.1


def verdicts_alone(fitted: Fitted, assessment: Assessment) -> Iterator[Verdict]:
    """A design that is declared like the training designs and does not act like them has a bug."""
    rates, noise = assessment.cases.rates, assessment.cases.noise
    objections = [parameter.objections(rates.parameters) for parameter in fitted.parameters]
    strays, is_declared = fitted.norms.stray_share(rates), fitted.declares(rates)
    for row, (design, chance) in enumerate(zip(rates.designs, assessment.chance.round(4).tolist(), strict=True)):
        reasons = [by_design[design] for by_design in objections if design in by_design]
        if other := _other_runs(fitted, noise[row], "training"):
            reasons.append(other)
        elif strays[row] > _MOST_STRAY and not (is_declared[row] and chance > 0.5):
            reasons.append(f"{strays[row]:.0%} of its counts lie well outside the training designs' range")
        if reasons:
            yield Verdict("unfamiliar", "; ".join(reasons))
        else:
            reason = f"the chance of a bug is {min(max(round(100 * chance), 1), 99)}%"
            yield Verdict("bug" if chance > 0.5 else "no-bug", reason + _noise_note(np.median(noise[row])), chance)


def verdict_against_reference(fitted: Fitted, assessment: Assessment, row: int, least: float) -> Verdict:
    """A regression is a slowdown of more than `least` that is beyond the noise, or comes with a signal that is."""
    cases = assessment.cases
    assert cases.references is not None
    slowdowns, noise = cases.slowdown[row], cases.noise[row]
    other = _other_runs(fitted, noise, "the reference")
    comparable = ~np.isnan(slowdowns) & (noise <= _MOST_NOISE)
    if not comparable.any():
        return Verdict("unfamiliar", other)
    # One noisy trace should not blunt the others.
    steady = comparable & (noise <= 3 * np.median(noise[comparable]) + 0.01)
    overall, usual_noise = slowdowns[steady].mean(), np.sqrt((noise[steady] ** 2).mean())
    strongest = np.nan_to_num([0, *(symptom.sigmas[row] for symptom in assessment.symptoms)]).max()
    broad = overall > least and (overall > usual_noise * (1 + 3 / np.sqrt(steady.sum())) or strongest > _SURE_SIGMAS)
    narrow = (slowdowns > np.maximum(_ALONE_FACTOR * least, _SURE_SIGMAS * noise))[comparable].any()

    reason = f"IPC is {np.expm1(-overall):+z.2%} against the reference"
    moves = np.nan_to_num(cases.rates.values[row] - cases.references.values[row])[..., len(TOTALS) :]
    if (broad or narrow) and overall < _MOST_DRIFT and moves.size and not moves.any():
        return Verdict("unfamiliar" if other else "no-bug", f"{reason}, but no counter has moved")
    if broad or narrow:
        worst = np.where(comparable, slowdowns, -np.inf).argmax()
        reason += f", and {np.expm1(-slowdowns[worst]):+.2%} in {fitted.workloads[worst]}"
    reason += _noise_note(usual_noise) + f"; {other}" * bool(other)
    return Verdict("bug" if broad or narrow else "unfamiliar" if other else "no-bug", reason)


def _other_runs(fitted: Fitted, noise: np.ndarray, baseline: str) -> str:
    names = np.array(fitted.workloads)[noise > _MOST_NOISE].tolist()
    return f"other code, inputs or lengths were run than in {baseline}, for {listing(names)}" if names else ""


def _noise_note(noise: float) -> str:
    return f"; the counts' noise is taken as {noise:.1%}" if noise >= 0.001 else ""
