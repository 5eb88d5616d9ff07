"""Ranking metrics. A tie never counts in a method's favour."""

import numpy as np
import pandas as pd
from scipy.special import ndtri


def true_ranks(scores: pd.DataFrame, truth: pd.Series) -> np.ndarray:
    """Each row's rank of its true unit, behind all that tie with it. Infinite for a unit that has no score."""
    values = scores.to_numpy(dtype=float)
    column = scores.columns.get_indexer(truth)
    true_score = np.where(column >= 0, values[np.arange(len(values)), column], np.nan)
    return np.where(np.isnan(true_score), np.inf, (~(values < true_score[:, None])).sum(axis=1))


def wilson_interval(hits: int, cases: int) -> tuple[float, float]:
    """The 95% Wilson score interval of a proportion. `scipy.stats` has it too, but takes half a second to import."""
    z, share = ndtri(0.975), hits / cases
    denominator = 2 * (cases + z**2)
    centre = (2 * cases * share + z**2) / denominator
    margin = z / denominator * np.sqrt(4 * cases * share * (1 - share) + z**2)
    return 0.0 if hits == 0 else centre - margin, 1.0 if hits == cases else centre + margin
