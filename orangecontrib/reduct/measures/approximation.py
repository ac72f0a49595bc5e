"""Fuzzy-rough dependency (Jensen and Shen), with Łukasiewicz's t-norm and implicator.

With those, a row belongs to the positive region as far as it lies from the nearest row of another
class: the sum of the gaps in standard deviations, up to 1.
"""

import numpy as np

from ..core.columns import Columns
from ..core.compiled import kernel
from .cells import BELOW_ONE, MANHATTAN, Metric, measure_margins
from .centres import Centres, sum_over_centres
from .fisher import class_variances
from .merged import MergedRows
from .value_lists import ValueLists


@kernel(fastmath={"nnan", "nsz"})
def _nearest_strangers(
    candidates: np.ndarray,
    chosen: np.ndarray,
    labels: np.ndarray,
    centres: np.ndarray,
    distances: np.ndarray,
    nearest: np.ndarray,
) -> None:
    for k in range(len(centres)):
        i, best = centres[k], nearest[k]
        for j in range(len(labels)):
            distances[j] = labels[j] == labels[i]
        for values in chosen:
            for j in range(len(values)):
                distances[j] += abs(values[j] - values[i])
        centre = candidates[i]
        for j in range(len(labels)):
            so_far, other = distances[j], candidates[j]
            if so_far < 1:
                for f in range(len(centre)):
                    distance = so_far + abs(other[f] - centre[f])
                    best[f] = distance if distance < best[f] else best[f]


class Approximation:
    """The positive region around `centres`, as features are chosen."""

    def __init__(self, columns: Columns, centres: Centres) -> None:
        self.columns, self.centres = columns, centres
        self.chosen: list[int] = []
        deviations = np.sqrt(np.add(*class_variances(columns)))
        self._scales = 1 / np.where((columns.n_levels > 0) | (deviations == 0), 1.0, deviations)
        metric = Metric(MANHATTAN, BELOW_ONE)
        self._merged = MergedRows(ValueLists(columns), centres, metric, self._scales)

    def choose(self, column: int) -> None:
        self.chosen.append(column)
        self._merged = self._merged.split(column)

    def is_crowded(self) -> bool:
        return self._merged.is_crowded

    def dependency(self, candidates: np.ndarray) -> np.ndarray:
        """The class's dependency on the chosen features with each candidate, from 0 to 1."""
        return self._merged.measure(
            candidates, measure_margins, lambda sums: sums[:1], self._by_pairs
        )[0]

    def _standardized(self, features: np.ndarray) -> np.ndarray:
        return self.columns.block(features) * self._scales[features, None]

    def _by_pairs(self, candidates: np.ndarray) -> np.ndarray:
        chosen, labels = self._standardized(np.array(self.chosen, int)), self.columns.labels
        rows, shares = self.centres.rows, self.centres.weights

        def load(features: np.ndarray) -> np.ndarray:
            return np.ascontiguousarray(self._standardized(features).T)

        def measure(values: np.ndarray, features: np.ndarray, call: slice) -> np.ndarray:
            nearest = np.ones((call.stop - call.start, len(features)))
            _nearest_strangers(values, chosen, labels, rows[call], np.empty(len(labels)), nearest)
            return np.einsum("kc,k->c", nearest, shares[call])[None]

        return sum_over_centres(load, measure, candidates, len(labels), len(rows))
