"""A cross-validated score, and the statistics on it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtrit

from ..core.ties import TOLERANCE
from .metrics import Metric

LEVEL = 0.05  # two-sided
# Folds share their training rows, so their errors agree more than those of new rows would. The
# factor is set by the simulation in docs/validation.md.
_SHARED_TRAINING = 1.25


def standard_error(influence: np.ndarray) -> float:
    """From the influences of independent units."""
    return float(np.sqrt(influence @ influence))


@dataclass(frozen=True, eq=False)
class Estimate:
    """A score on the pooled out-of-fold predictions.

    Attributes
    ----------
    mean : float
        The score.
    interval : tuple of float
        Its 95% interval, which counts subjects and not rows.
    folds : ndarray
        Each fold's score; `spread` is their standard deviation.
    """

    metric: Metric
    mean: float
    folds: np.ndarray
    influence: np.ndarray  # per unit
    n_units: float  # effective numbers, given the weights
    n_rows: float

    @property
    def spread(self) -> float:
        return float(np.std(self.folds, ddof=1)) if len(self.folds) > 1 else np.nan

    def _reach(self, level: float) -> float:
        """In standard errors."""
        return _SHARED_TRAINING * float(stdtrit(max(1, self.n_units - 1), 1 - level / 2))

    def bounds(self, level: float) -> tuple[float, float]:
        reach, error, mean = self._reach(level), standard_error(self.influence), self.mean
        if not self.metric.is_share:
            low, high = mean - reach * error, mean + reach * error
            if self.metric.sign < 0:
                return max(0.0, low), high
            return low, min(1.0, high) if self.metric.name in ("R²", "MCC") else high
        # Wilson's interval, which does not shrink to nothing at 100%.
        variance = max(0.0, mean * (1 - mean))
        n = min(variance / error**2, self.n_rows) if error > TOLERANCE else self.n_units
        shift = reach**2 / (2 * n)
        half = np.sqrt(2 * shift * variance + shift**2)
        return float((mean + shift - half) / (1 + 2 * shift)), float(
            (mean + shift + half) / (1 + 2 * shift)
        )

    @property
    def interval(self) -> tuple[float, float]:
        return self.bounds(LEVEL)

    def beats(self, other: "Estimate") -> bool:
        """Whether it is clearly the better of two on the same rows: a paired, two-sided test."""
        lead = self.metric.sign * (self.mean - other.mean)
        error = standard_error(self.influence - other.influence)
        return lead > self._reach(LEVEL) * error + TOLERANCE


def averaged(estimates: Sequence[Estimate]) -> Estimate:
    """The mean of estimates on the same rows."""
    return replace(
        estimates[0],
        mean=float(np.mean([estimate.mean for estimate in estimates])),
        folds=np.mean([estimate.folds for estimate in estimates], axis=0),
        influence=np.mean([estimate.influence for estimate in estimates], axis=0),
    )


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
