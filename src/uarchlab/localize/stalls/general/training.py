"""Fit the general model on labelled pairs, from nothing or on top of an earlier model."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from uarchlab.localize.conditional_logit import ConditionalLogit
from uarchlab.localize.stalls.general.cases import Case
from uarchlab.localize.stalls.general.features import PRIOR
from uarchlab.localize.stalls.general.model import GeneralModel, fault_name, features_with

# The priors' standard deviations: wide enough for the data to decide, and for an earlier model's weights about their
# spread over the folds of the cross-validation.
_PRIOR_SIGMA, _EARLIER_SIGMA = 1.5, 0.3
# Copies of one bug on several architectures are not independent: together they count as this many cases.
_CASES_PER_KIND = 3
# Fills the rows of a case that has fewer faults than others.
_ABSENT = -1000


def fit_general(cases: Sequence[Case], earlier: GeneralModel | None = None) -> GeneralModel:
    """On top of `earlier`, each fault that was confirmed gets a weight of its own, so that a team's usual suspects
    rise. From nothing, no fault does: kinds of bug that nobody has labelled would lose by it."""
    cases = [case for case in cases if case.right.any()]
    prior, sigma, own = np.array(list(PRIOR.values())), np.full(len(PRIOR), _PRIOR_SIGMA), []
    if earlier:
        confirmed = {
            fault_name(case.source, fault)
            for case in cases
            for fault, shown in zip(case.findings.faults, case.right * case.findings.coverage, strict=True)
            if shown
        }
        new = sorted(confirmed - {*earlier.confirmed})
        own, prior = [*earlier.confirmed, *new], np.r_[earlier.scorer.weights, np.zeros(len(new))]
        sigma = np.r_[np.full(len(PRIOR), _EARLIER_SIGMA), np.full(len(own), _PRIOR_SIGMA)]
    if not cases:
        return earlier or GeneralModel(weights=PRIOR)

    features = np.zeros((len(cases), max(len(case.right) for case in cases), len(prior)))
    right = np.zeros(features.shape[:2], dtype=bool)
    features[..., 0] = _ABSENT
    for row, case in enumerate(cases):
        features[row, : len(case.right)] = features_with(case.findings, case.source, own)
        right[row, : len(case.right)] = case.right
    copies = Counter((case.dataset, case.kind) for case in cases)
    weights = np.array([min(_CASES_PER_KIND / copies[case.dataset, case.kind], 1) for case in cases])
    # Scaling a feature by its prior's deviation gives all weights one prior.
    scaled = ConditionalLogit.fit(features * sigma, right, prior / sigma, 1, weights)
    # Rounded, so that every machine fits the same model.
    shared, of_faults = (part.tolist() for part in np.split((scaled.weights * sigma).round(2), [len(PRIOR)]))
    return GeneralModel(weights=dict(zip(PRIOR, shared, strict=True)), confirmed=dict(zip(own, of_faults, strict=True)))
