"""Decide whether a design has a bug, has none, or is too unlike the training designs to tell."""

import numpy as np

from uarchlab.localize.findings import Verdict
from uarchlab.localize.stalls.fitted import Assessment, Fitted
from uarchlab.localize.stalls.statistics import mean
from uarchlab.traces.dataset import TOTALS

# Counters that the program alone decides are this far off only if it is another program.
_MOST_NOISE = 0.15
_MOST_STRAY = 0.08
_SURE_SIGMAS = 5
# One workload must lose this many times what counts as a regression over all of them.
_ALONE_FACTOR = 20


def verdicts_alone(fitted: Fitted, assessment: Assessment) -> list[Verdict]:
    """A design that is declared like the training designs and does not act like them has a bug."""
    rates = assessment.cases.rates
    objections = [parameter.objections(rates.parameters) for parameter in fitted.parameters]
    strays, is_declared = fitted.norms.stray_share(rates), fitted.declares(rates)
    verdicts = []
    for row, chance in enumerate(assessment.chance.round(4).tolist()):
        reasons = [*_other_programs(assessment, row, "the training designs"), *(each[row] for each in objections)]
        if strays[row] > _MOST_STRAY and not (is_declared[row] and chance > 0.5):
            reasons.append(f"{strays[row]:.0%} of its counts lie well outside the training designs' range")
        if any(reasons):
            verdicts.append(Verdict("unfamiliar", "; ".join(filter(None, reasons))))
        else:
            percent = min(max(round(100 * chance), 1), 99)
            verdicts.append(Verdict("bug" if chance > 0.5 else "no-bug", f"the chance of a bug is {percent}%", chance))
    return verdicts


def verdicts_against_references(fitted: Fitted, assessment: Assessment, least: float) -> list[Verdict]:
    """A regression is a slowdown of more than `least` that the noise, or a signal beyond the noise, does not excuse."""
    cases = assessment.cases
    assert cases.references is not None
    moves = fitted.norms.logarithms(cases.rates.values) - fitted.norms.logarithms(cases.references.values)
    # Where the counts are exact and only the time differs, the clock was noisy and the design is the same.
    only_time = ~np.nan_to_num(moves[..., len(TOTALS) :]).any((1, 2)) & (len(fitted.counters) > len(TOTALS))
    strongest = np.nan_to_num([np.zeros(len(moves)), *(symptom.sigmas for symptom in assessment.symptoms)]).max(0)
    verdicts = []
    for row, slowdowns in enumerate(cases.slowdown):
        known = ~np.isnan(slowdowns)
        slowdowns, noise = slowdowns[known], cases.noise[row, known]
        overall, usual_noise = slowdowns.mean(), np.median(noise)
        allowance = np.sqrt(mean(noise**2, 0)) * (1 + 3 / np.sqrt(len(noise)))
        broad = overall > least and (overall > allowance or strongest[row] > _SURE_SIGMAS)
        narrow = (slowdowns > np.maximum(_ALONE_FACTOR * least, _SURE_SIGMAS * noise)).any()
        is_bug = (broad or narrow) and not only_time[row]
        worst = np.array(fitted.workloads)[known][slowdowns.argmax()]
        reason = f"IPC is {np.expm1(-overall):+z.2%} against the reference"
        reason += f", and {np.expm1(-slowdowns.max()):+.2%} in {worst}" * bool(is_bug)
        reason += f"; the counts' noise is taken as {usual_noise:.1%}" * bool(usual_noise > least)
        reason += "; no counter has moved" * bool(only_time[row] and overall)
        if strange := _other_programs(assessment, row, "the reference"):
            verdicts.append(Verdict("unfamiliar", f"{strange[0]}; {reason}"))
        else:
            verdicts.append(Verdict("bug" if is_bug else "no-bug", reason))
    return verdicts


def _other_programs(assessment: Assessment, row: int, baseline: str) -> list[str]:
    noise = np.median(assessment.cases.noise[row])
    reason = f"the counters that the programs alone decide are not as in {baseline}, so other code or inputs were run"
    return [reason] * bool(noise > _MOST_NOISE)
