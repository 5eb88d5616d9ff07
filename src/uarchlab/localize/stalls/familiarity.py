"""Find the designs that are too unlike the training designs for a verdict."""

from collections.abc import Iterator

import numpy as np

from uarchlab.localize.stalls.fitted import Assessment, Fitted
from uarchlab.support.errors import listing

# A trace is this noisy only if it is of other code, or was cut short: it is ten times the noise assumed of hardware.
_MOST_NOISE = 0.3
# Of a design's rates. Set by hand; none of 200 fresh bug-free architectures of the built-in core has as many.
_MOST_OUTLIERS = 0.08
# A declared size may lie one doubling, the usual step between designs, outside the training range.
_STRETCH = 2


def unfamiliar_designs(fitted: Fitted, assessment: Assessment) -> Iterator[tuple[str, str]]:
    """Each with the reason. A design that is declared like the training designs and does not act like them is not
    among them: it has a bug."""
    rates, noise = assessment.cases.rates, assessment.cases.noise
    outliers, is_declared = fitted.statistics.outlier_share(rates), fitted.declares(rates)
    needed = fitted.needed_parameters
    # No design is familiar with these values. Other text may just be a name.
    far = [
        one.out_of_range(rates.parameters, _STRETCH)
        for one in fitted.parameters
        if one.name in needed or not one.choices
    ]
    # Nothing was learnt of what a constant does, so any sign of a bug may be its doing.
    constants = [one.out_of_range(rates.parameters) for one in fitted.parameters if one.is_constant]
    # A parameter that no signal is given can raise a ratio or match a signature, but it upsets no account.
    unused = [one.out_of_range(rates.parameters) for one in fitted.parameters if one.name not in needed]
    for row, design in enumerate(rates.designs):
        looks_buggy, stalls = assessment.log_odds[row] > 0, assessment.stall_log_odds[row] > 0
        findings = far + constants * bool(looks_buggy) + unused * bool(looks_buggy and not stalls)
        reasons = list(dict.fromkeys(by_design[design] for by_design in findings if design in by_design))
        if assessment.assumed_log_odds[row] > 0 and not looks_buggy:
            sizes = listing(_exceeded_sizes(fitted, assessment, row)) or "its parameters"
            reasons.append(f"a structure is smaller than any in training, by a bug or by design; declare {sizes}")
        if other := np.array(fitted.workloads)[noise[row] > _MOST_NOISE].tolist():
            reasons.append(f"other code, inputs or lengths were run than in training, for {listing(other)}")
        elif outliers[row] > _MOST_OUTLIERS and not (is_declared[row] and looks_buggy):
            reasons.append(f"{outliers[row]:.0%} of its counts lie well outside the training designs' range")
        if reasons:
            yield design, "; ".join(reasons)


def _exceeded_sizes(fitted: Fitted, assessment: Assessment, row: int) -> list[str]:
    rates = assessment.cases.rates.take(np.array([row]))
    pairs = zip(fitted.signal_models, assessment.residuals, strict=True)
    return [size for model, residual in pairs if residual.sigmas[row] > 1 for size in model.assumed_sizes(rates)[0]]
