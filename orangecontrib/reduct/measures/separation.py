"""How far apart the class means lie, allowing for the correlations within the classes.

It sees only shifts, but rests on few estimates, so it is steady where rows are few.
"""

import numpy as np

from ..core.columns import Columns

RIDGE = 0.3  # of each column's variance within the classes
MOST_CLASSES = 30  # only the largest are told apart

_LEAST_VARIANCE = 0.02
_SOFTNESS = 4


class Separation:
    """Grows a set of standardized columns, one at a time."""

    def __init__(self, lines: np.ndarray, cases: Columns) -> None:
        weights, totals = cases.row_weights, cases.class_weights
        means = np.add.reduceat(lines * weights, cases.class_starts[:-1], axis=1) / totals
        self._within = (lines - means[:, cases.labels]) * np.sqrt(weights / totals.sum())
        variances = np.einsum("cr,cr->c", self._within, self._within)
        largest = np.argsort(-totals, kind="stable")[:MOST_CLASSES]
        self._shares = totals[largest] / totals[largest].sum()
        # What is left of the means and variances after regression on the columns added.
        self._means = means[:, largest].T.copy()
        self._variances = variances * (1 + RIDGE) + _LEAST_VARIANCE
        self._factors = np.empty((0, len(lines)))
        self._overlaps = np.ones((len(largest), len(largest)))

    def _overlaps_with(self, label: int, columns: slice | int) -> np.ndarray:
        gaps = self._means[:, columns] - self._means[label, columns]
        return np.exp(gaps * gaps / (-_SOFTNESS * self._variances[columns]))

    def gains(self) -> np.ndarray:
        """By how much each column would lessen the confusion of the classes, in nats."""
        gains = np.zeros(len(self._variances))
        for label, share in enumerate(self._shares):
            rivals = self._overlaps[label] * self._shares
            gains -= share * np.log(rivals @ self._overlaps_with(label, slice(None)) / rivals.sum())
        return gains

    def add(self, column: int) -> None:
        for label, overlaps in enumerate(self._overlaps):
            overlaps *= self._overlaps_with(label, column)
        variance = self._variances[column]
        covariances = self._within @ self._within[column] - self._factors[:, column] @ self._factors
        self._means -= np.outer(self._means[:, column], covariances / variance)
        self._variances -= covariances**2 / variance
        self._factors = np.vstack([self._factors, covariances / np.sqrt(variance)])
        self._means[:, column], self._variances[column] = 0, np.inf
