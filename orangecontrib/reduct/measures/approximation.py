"""Fuzzy-rough dependency (Jensen and Shen), with Łukasiewicz's t-norm and implicator.

With those, a row belongs to the positive region as far as it lies from the nearest row of another
class: the sum of the gaps in standard deviations, up to 1.
"""

import numpy as np

from ..core.columns import Columns
from ..core.compiled import kernel
from .centres import Centres, sum_over_centres

_PAIR_WORK = 0.1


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


def _standardized(columns: Columns, features: np.ndarray) -> np.ndarray:
    values = columns.block(features)
    shares = columns.row_weights / columns.row_weights.sum()
    centred = values - np.einsum("ci,i->c", values, shares)[:, None]
    deviations = np.sqrt(np.einsum("ci,ci,i->c", centred, centred, shares))
    deviations[columns.n_levels[features] > 0] = 1.0
    return values / np.where(deviations > 0, deviations, 1.0)[:, None]


def fuzzy_dependency(
    columns: Columns, centres: Centres, chosen: tuple[int, ...], candidates: np.ndarray
) -> np.ndarray:
    """The class's dependency on `chosen` with each candidate, from 0 to 1."""
    chosen_values = _standardized(columns, np.array(chosen, int))

    def load(features: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(_standardized(columns, features).T)

    def measure(values: np.ndarray, features: np.ndarray, call: slice) -> np.ndarray:
        nearest = np.ones((call.stop - call.start, len(features)))
        distances = np.empty(columns.n_rows)
        _nearest_strangers(
            values, chosen_values, columns.labels, centres.rows[call], distances, nearest
        )
        return np.einsum("kc,k->c", nearest, centres.weights[call])

    return sum_over_centres(
        load, measure, candidates, columns.n_rows, len(centres.rows), _PAIR_WORK
    )
