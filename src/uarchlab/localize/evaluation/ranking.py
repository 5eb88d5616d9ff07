"""Ranking metrics. A tie never counts in a method's favour."""

import numpy as np
import pandas as pd
from scipy.stats import binomtest


def true_ranks(scores: pd.DataFrame, truth: pd.Series) -> np.ndarray:
    """Each row's rank of its true unit, behind all that tie with it. Infinite for a unit that has no score."""
    values = scores.to_numpy(dtype=float)
    column = scores.columns.get_indexer(truth)
    true_score = np.where(column >= 0, values[np.arange(len(values)), column], np.nan)
    return np.where(np.isnan(true_score), np.inf, (~(values < true_score[:, None])).sum(axis=1))


def wilson_interval(hits: int, cases: int) -> tuple[float, float]:
    """The 95% Wilson score interval of a proportion."""
    low, high = binomtest(hits, cases).proportion_ci(method="wilson")
    return low, high
