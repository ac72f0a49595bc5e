"""A nearest-neighbor vote on growing feature subsets, quick enough to run across a grid."""

import numpy as np

from ..core.columns import Columns
from ..core.compiled import kernel

N_NEIGHBORS = 5


@kernel()
def _vote(
    train: np.ndarray,
    test: np.ndarray,
    scales: np.ndarray,
    train_labels: np.ndarray,
    test_labels: np.ndarray,
    wanted: np.ndarray,
    distances: np.ndarray,
    nearest: np.ndarray,
    votes: np.ndarray,
    credit: np.ndarray,
) -> None:
    for i in range(len(test_labels)):
        for j in range(len(distances)):
            distances[j] = 0.0
        for f in range(len(train)):
            values, own, scale = train[f], test[f, i], scales[f]
            for j in range(len(values)):
                square = (values[j] - own) ** 2
                distances[j] += scale * (square if square < 1.0 else 1.0)
            if not wanted[f]:
                continue
            for k in range(len(nearest)):
                nearest[k] = np.inf
            reach = np.inf
            for distance in distances:
                if distance < reach:
                    k = len(nearest) - 1
                    while k and nearest[k - 1] > distance:
                        nearest[k] = nearest[k - 1]
                        k -= 1
                    nearest[k] = distance
                    reach = nearest[-1]
            reach *= 1 + 1e-9  # rows tied with the last neighbor all vote
            for j in range(len(distances)):
                if distances[j] <= reach:
                    votes[train_labels[j]] += 1
            own_votes, ahead, level = votes[test_labels[i]], 0, 0
            for label in range(len(votes)):
                ahead += votes[label] > own_votes
                level += votes[label] == own_votes
                votes[label] = 0
            credit[f, i] = 0.0 if ahead else 1 / level


def prefix_credit(
    columns: Columns, order: np.ndarray, sizes: np.ndarray, is_test: np.ndarray
) -> np.ndarray:
    """Sizes x test rows: 1 where a scaled 5-NN on the first features of `order` is right.

    A tied vote earns its share of the 1.
    """
    values = columns.block(order[: sizes.max()])
    train, test = (np.ascontiguousarray(values[:, rows]) for rows in (~is_test, is_test))
    variances = train.var(axis=1)
    scales = 1 / np.where(variances > 1e-18, variances, np.inf)
    # Two differing categories lie as far apart as two rows of a standardized column, on average.
    scales[columns.n_levels[order[: len(values)]] > 0] = 2.0
    wanted = np.zeros(len(values), bool)
    wanted[sizes - 1] = True
    credit = np.zeros(test.shape)
    n_train = train.shape[1]
    _vote(
        train, test, scales, columns.labels[~is_test], columns.labels[is_test], wanted,
        np.empty(n_train), np.empty(min(N_NEIGHBORS, n_train)),
        np.zeros(len(columns.class_starts), np.int64), credit,
    )  # fmt: skip
    return credit[sizes - 1]
