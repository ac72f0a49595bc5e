"""How much of the target a linear rule explains, as columns are added one at a time.

It sees only trends, but rests on few estimates: it is steady where rows are few, and still finds
a weak trend beside many others.
"""

import numpy as np

from ..core.columns import Columns
from .pairs import doubled_ranks

RIDGE = 0.3  # of each column's variance within the classes
MOST_CLASSES = 30  # only the largest are told apart

_LEAST_VARIANCE = 0.02
_SOFTNESS = 4


class LinearRule:
    """Keeps what is left of each column after regression on those added."""

    n_estimates = 1  # for each column

    def __init__(self, deviations: np.ndarray, signals: np.ndarray, ridge: float) -> None:
        self._deviations, self._signals = deviations, signals
        self._variances = np.einsum("cr,cr->c", deviations, deviations) * (1 + ridge)
        self._variances += _LEAST_VARIANCE
        self._factors = np.empty((0, len(deviations)))

    def gains(self) -> np.ndarray:
        """The share of the target that each column would add."""
        raise NotImplementedError

    def add(self, column: int) -> None:
        variance, factors = self._variances[column], self._factors
        covariances = self._deviations @ self._deviations[column] - factors[:, column] @ factors
        self._signals -= np.outer(self._signals[:, column], covariances / variance)
        self._variances -= covariances**2 / variance
        self._factors = np.vstack([factors, covariances / np.sqrt(variance)])
        self._signals[:, column], self._variances[column] = 0, np.inf


class Regression(LinearRule):
    """For a numeric target. The signals are the columns' covariances with it."""

    def __init__(self, lines: np.ndarray, target: np.ndarray, shares: np.ndarray) -> None:
        deviations = (lines - (lines @ shares)[:, None]) * np.sqrt(shares)
        super().__init__(deviations, (deviations @ (target * np.sqrt(shares)))[None], ridge=0)

    def gains(self) -> np.ndarray:
        return self._signals[0] ** 2 / self._variances


class Separation(LinearRule):
    """For classes. The signals are their means, and two overlap by exp(-distance² / 4)."""

    def __init__(self, lines: np.ndarray, cases: Columns) -> None:
        weights, totals = cases.row_weights, cases.class_weights
        means = np.add.reduceat(lines * weights, cases.class_starts[:-1], axis=1) / totals
        within = (lines - means[:, cases.labels]) * np.sqrt(weights / totals.sum())
        largest = np.argsort(-totals, kind="stable")[:MOST_CLASSES]
        super().__init__(within, means[:, largest].T.copy(), RIDGE)
        self._shares = totals[largest] / totals[largest].sum()
        self.n_estimates = len(largest) - 1
        self._entropy = -self._shares @ np.log(self._shares)
        self._overlaps = np.ones((len(largest), len(largest)))

    def _overlaps_with(self, label: int, columns: slice | int) -> np.ndarray:
        gaps = self._signals[:, columns] - self._signals[label, columns]
        return np.exp(gaps * gaps / (-_SOFTNESS * self._variances[columns]))

    def gains(self) -> np.ndarray:
        gains = np.zeros(len(self._variances))
        for label, share in enumerate(self._shares):
            rivals = self._overlaps[label] * self._shares
            gains -= share * np.log(rivals @ self._overlaps_with(label, slice(None)) / rivals.sum())
        return gains / self._entropy

    def add(self, column: int) -> None:
        for label, overlaps in enumerate(self._overlaps):
            overlaps *= self._overlaps_with(label, column)
        super().add(column)


def linear_rule(lines: np.ndarray, cases: Columns) -> LinearRule:
    """For these standardized columns of the cases."""
    if cases.target is None:
        return Separation(lines, cases)
    shares = cases.row_weights / cases.row_weights.sum()
    return Regression(lines, tamed_target(cases), shares)


def standardized(values: np.ndarray) -> np.ndarray:
    """Along the last axis; a constant becomes 0."""
    centred = values - values.mean(axis=-1, keepdims=True)
    spreads = np.sqrt(np.mean(centred * centred, axis=-1, keepdims=True))
    return centred / np.where(spreads > 1e-12, spreads, np.inf)


def tamed(values: np.ndarray) -> np.ndarray:
    """Each run as two parts values and one part ranks, which tames skew but keeps gaps."""
    return standardized(2 * standardized(values) + standardized(doubled_ranks(values)))


def tamed_target(cases: Columns) -> np.ndarray:
    """A numeric target, tamed, with a weighted mean of 0 and variance of 1."""
    assert cases.target is not None
    target = tamed(cases.target[None] / np.abs(cases.target).max())[0]
    centred = target - np.average(target, weights=cases.weights)
    return centred / np.sqrt(np.average(centred**2, weights=cases.weights))
