"""The vote of a row's nearest neighbors."""

from typing import NamedTuple

import numpy as np

from ..core.compiled import helper, kernel


class Voters(NamedTuple):
    """The training rows. Each adds its amount to its slot; the sums are divided by the weights."""

    slots: np.ndarray
    amounts: np.ndarray
    weights: np.ndarray
    taper: float  # how much less the furthest neighbor counts than one at no distance


@helper()
def _vote(squares: np.ndarray, voters: Voters, heap: np.ndarray, votes: np.ndarray) -> None:
    """`heap` has a place for each neighbor. Rows as near as the last one all vote."""
    for place in range(len(heap)):
        heap[place] = np.inf
    for square in squares:
        if square < heap[0]:
            place, child = 0, 1
            while child < len(heap):
                if child + 1 < len(heap) and heap[child + 1] > heap[child]:
                    child += 1
                if heap[child] <= square:
                    break
                heap[place], place, child = heap[child], child, 2 * child + 1
            heap[place] = square
    reach, total = heap[0] + 1e-9 * (1 + heap[0]), 0.0
    for j in range(len(squares)):
        if squares[j] <= reach:
            say = 1 - voters.taper * squares[j] / (reach + 1e-3)
            votes[voters.slots[j]] += say * voters.amounts[j]
            total += say * voters.weights[j]
    for slot in range(len(votes)):
        votes[slot] /= total


@kernel()
def vote(squares: np.ndarray, voters: Voters, heap: np.ndarray, votes: np.ndarray) -> None:
    """From squared distances, test rows x training rows."""
    for i in range(len(squares)):
        _vote(squares[i], voters, heap, votes[i])


@kernel()
def vote_on_prefixes(
    train: np.ndarray,
    test: np.ndarray,
    scales: np.ndarray,
    order: np.ndarray,
    sizes: np.ndarray,
    voters: Voters,
    heap: np.ndarray,
    squares: np.ndarray,
    votes: np.ndarray,
) -> None:
    """On the first columns of `order`, for each of the ascending `sizes`.

    A squared gap is capped at 1, which leaves numbers alone and puts any two categories 1 apart.
    """
    for i in range(test.shape[1]):
        for j in range(len(squares)):
            squares[j] = 0.0
        used = 0
        for s in range(len(sizes)):
            for f in order[used : sizes[s]]:
                values, own, scale = train[f], test[f, i], scales[f]
                for j in range(len(values)):
                    square = (values[j] - own) ** 2
                    squares[j] += scale * (square if square < 1.0 else 1.0)
            used = sizes[s]
            _vote(squares, voters, heap, votes[s, i])
