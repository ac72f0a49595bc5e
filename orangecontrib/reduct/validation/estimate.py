"""A cross-validated score, and the statistics on it."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

from ..core.ties import TOLERANCE

LEVEL = 0.05


class Estimate(NamedTuple):
    folds: np.ndarray  # each fold's score
    shares: np.ndarray  # each fold's weight in the mean

    @property
    def mean(self) -> float:
        return float(np.average(self.folds, weights=self.shares))

    @property
    def spread(self) -> float:
        """The standard deviation over the folds."""
        return float(np.std(self.folds, ddof=1))

    def exceeds(
        self, other: float | np.ndarray, level: float = LEVEL, least_error: float = 0.0
    ) -> bool:
        """A one-sided paired t-test, its variance corrected for the folds' shared training rows."""
        lead, count = Estimate(self.folds - other, self.shares), len(self.folds)
        error = max(least_error, lead.spread * np.sqrt(1 / count + 1 / (count - 1)))
        return bool(lead.mean > stats.t.isf(level, count - 1) * error + TOLERANCE)


def stability(subsets: Sequence[Sequence[str]], n_features: int) -> float:
    """Nogueira's index: 1 if every subset is the same, about 0 if they are drawn at random.

    It is undefined, and NaN, where every subset is empty or holds all features.
    """
    shares = np.array([*Counter(name for subset in subsets for name in subset).values()], float)
    shares /= len(subsets)
    n_features = max(n_features, len(shares))
    kept = shares.sum() / n_features
    if not TOLERANCE < kept < 1 - TOLERANCE:
        return np.nan
    variance = np.sum(shares * (1 - shares)) / n_features * len(subsets) / (len(subsets) - 1)
    return float(1 - variance / (kept * (1 - kept)))
