"""Turn the units' features into probabilities: of each unit, and of there being a bug at all."""

from collections.abc import Iterator, Sequence

import numpy as np

from uarchlab.localize.conditional_logit import ConditionalLogit
from uarchlab.localize.stalls.cases import Labels
from uarchlab.localize.stalls.signatures import SignatureFit
from uarchlab.localize.stalls.unit_features import CLEAR_SIGMAS, FEATURE, PRIOR, with_matches
from uarchlab.support.stored import Stored

# Each fold is split again, leaving out one bug type in this many: the scores assume that share of new kinds of bug.
_TYPE_GROUPS = 4
# A weak prior: about the size of the weights themselves.
_PRIOR_SIGMA = 2
# The weights of a stall, of pressure and of a match, and the bias against a bug, as prior means; they are then fitted.
_BUG_PRIOR = np.array([6.0, 2.0, 10.0, 3.0])


class Classifier(Stored):
    """`unit` chooses among the units, and `bug` between no bug and a bug."""

    unit: ConditionalLogit
    bug: ConditionalLogit

    @classmethod
    def fit(
        cls,
        features: np.ndarray,
        signatures: SignatureFit,
        labels: Labels,
        types: np.ndarray,
        type_units: np.ndarray,
        units: Sequence[str],
        observed: Sequence[str],
    ) -> "Classifier":
        """Fit on out-of-fold features: each design as a new architecture, with its bug type both known and new.

        `observed` are the units that have signals.
        """
        tables, designs = [], []
        for asked, matches, unknown in _folds(signatures, labels, types):
            findable = [*observed, *(units[unit] for unit in type_units[~unknown])]
            kept = np.isin(labels.units[asked], findable) | ~labels.buggy[asked]
            tables.append(with_matches(features[asked], matches, type_units)[kept])
            designs.append(np.flatnonzero(asked)[kept])
        prior = np.array(list(PRIOR.values()))
        if not tables:
            return cls(unit=ConditionalLogit(weights=prior), bug=ConditionalLogit(weights=_BUG_PRIOR))
        table, rows = np.concatenate(tables), np.concatenate(designs)
        buggy, share = labels.buggy[rows], 1 / np.bincount(rows)[rows]
        right = labels.units[rows, None] == np.array(units)
        unit = ConditionalLogit.fit(table[buggy], right[buggy], prior, _PRIOR_SIGMA, share[buggy])
        if buggy.all() or not buggy.any():
            return cls(unit=unit, bug=ConditionalLogit(weights=_BUG_PRIOR))
        # As many designs are taken to be bug-free as not.
        share[buggy] *= share[~buggy].sum() / share[buggy].sum()
        right = np.stack([~buggy, buggy], 1)
        return cls(unit=unit, bug=ConditionalLogit.fit(_bug_features(table), right, _BUG_PRIOR, _PRIOR_SIGMA, share))

    def log_odds(self, features: np.ndarray, stalls_only: bool = False) -> np.ndarray:
        """Of a bug, by design."""
        table = _bug_features(features)
        if stalls_only:
            table[:, 1, 1:] = 0
        logits = self.bug.logits(table)
        return logits[:, 1] - logits[:, 0]


def _folds(
    signatures: SignatureFit, labels: Labels, types: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Yields the held-out designs, their matches, and which types were left out."""
    for fold in np.unique(labels.folds):
        groups = np.random.default_rng(fold).permutation(len(types)) % _TYPE_GROUPS
        for group in range(_TYPE_GROUPS):
            asked, unknown = labels.folds == fold, groups == group
            used = ~asked & ~np.isin(labels.types, types[unknown])
            if used.any():
                yield asked, signatures.match_after_fitting(used, asked), unknown


def _bug_features(features: np.ndarray) -> np.ndarray:
    """Two alternatives: no bug, which has a constant for it, and a bug, which has the strongest signs.

    A small queue by design resembles one that lost entries, so a match counts only where a signal bears it out, or
    none could.
    """
    stall, pressure, match, sigmas, unobserved = (
        features[..., FEATURE[name]] for name in ("stall", "pressure", "clear_match", "sigmas", "unobserved")
    )
    signs = [stall, pressure, match * np.maximum(unobserved, sigmas / CLEAR_SIGMAS)]
    table = np.zeros((len(features), 2, len(_BUG_PRIOR)))
    table[:, 0, -1] = 1
    table[:, 1, :-1] = np.stack(signs, 2).max(1)
    return table
