"""Turn symptoms and signatures into probabilities: of each unit, and of there being a bug at all."""

from collections.abc import Iterator, Sequence

import numpy as np

from uarchlab.localize.stalls.cases import Labels
from uarchlab.localize.stalls.choice import fit_weights, probabilities
from uarchlab.localize.stalls.signatures import SignatureFit
from uarchlab.localize.stalls.suspicion import CLEAR_SIGMAS, FEATURE, PRIOR, with_matches
from uarchlab.support.stored import Array, Stored

# In each rehearsal, one bug type in this many is new.
_TYPE_GROUPS = 4
# The weights of a stall, of pressure and of a match, and the bias against an alarm, before any training.
_ALARM_PRIOR = np.array([6.0, 2.0, 10.0, 3.0])
# With too few designs to rehearse on, a design that is nearer to a training bug than to none raises the alarm.
_UNREHEARSED_ALARM = np.array([6.0, 2.0, 30.0, 3.0])


class Judge(Stored):
    ranking: Array
    alarm: Array

    @classmethod
    def fit(
        cls,
        features: np.ndarray,
        signatures: SignatureFit,
        labels: Labels,
        types: np.ndarray,
        owners: np.ndarray,
        units: Sequence[str],
        observed: Sequence[str],
    ) -> "Judge":
        """Rehearse on the training designs, each as a new architecture, and with its bug type both known and new.

        `observed` are the units that have signals.
        """
        tables, designs = [], []
        for asked, matches, unknown in _rehearsals(signatures, labels, types):
            findable = [*observed, *(units[owner] for owner in owners[~unknown])]
            kept = np.isin(labels.units[asked], findable) | ~labels.buggy[asked]
            tables.append(with_matches(features[asked], matches, owners)[kept])
            designs.append(np.flatnonzero(asked)[kept])
        if not tables:
            return cls(ranking=np.array(list(PRIOR.values())), alarm=_UNREHEARSED_ALARM)
        table, rows = np.concatenate(tables), np.concatenate(designs)
        buggy, share = labels.buggy[rows], 1 / np.bincount(rows)[rows]
        chosen = np.array([units.index(unit) for unit in labels.units[rows][buggy]], dtype=int)
        ranking = fit_weights(table[buggy], chosen, share[buggy], np.array(list(PRIOR.values())))
        alarm = _ALARM_PRIOR
        if buggy.any() and not buggy.all():
            # As many designs are taken to be bug-free as not.
            share[buggy] *= share[~buggy].sum() / share[buggy].sum()
            alarm = fit_weights(_alarm_features(table), buggy.astype(int), share, _ALARM_PRIOR)
        return cls(ranking=ranking, alarm=alarm)

    def weigh(self, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The probability of each unit if there is a bug, and that of a bug."""
        return probabilities(features, self.ranking), probabilities(_alarm_features(features), self.alarm)[:, 1]


def _rehearsals(
    signatures: SignatureFit, labels: Labels, types: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Yields the designs asked about, their matches, and which types were left out."""
    for fold in np.unique(labels.folds):
        groups = np.random.default_rng(fold).permutation(len(types)) % _TYPE_GROUPS
        for group in range(_TYPE_GROUPS):
            asked, unknown = labels.folds == fold, groups == group
            used = ~asked & ~np.isin(labels.types, types[unknown])
            if used.any():
                yield asked, signatures.match_after_fitting(used, asked), unknown


def _alarm_features(features: np.ndarray) -> np.ndarray:
    """Two alternatives: no bug, which has a constant for it, and a bug, which has the strongest signs.

    A small queue by design resembles one that lost entries, so a match counts only where a signal bears it out, or
    none could.
    """
    stall, pressure, match, hint, unobserved = (
        features[..., FEATURE[name]] for name in ("stall", "pressure", "match", "hint", "unobserved")
    )
    signs = [stall, pressure, match * np.maximum(unobserved, hint / CLEAR_SIGMAS)]
    table = np.zeros((len(features), 2, len(_ALARM_PRIOR)))
    table[:, 0, -1] = 1
    table[:, 1, :-1] = np.stack(signs, 2).max(1)
    return table
