"""The vote of a row's nearest neighbors."""

from typing import NamedTuple

import numpy as np

from ..core.compiled import helper, kernel

_FEW = 16


class Voters(NamedTuple):
    """The training rows. Each adds its amount to its slot; the sums are divided by the weights."""

    slots: np.ndarray
    amounts: np.ndarray
    weights: np.ndarray
    taper: float  # how much less the furthest neighbor counts than one at no distance


@helper(fastmath=True)
def _nth_by_halving(squares: np.ndarray, count: int) -> float:
    """The largest of the `count` smallest, by narrowing down a range of values."""
    low, high = 0.0, 0.0
    for j in range(len(squares)):
        high = squares[j] if squares[j] > high else high
    while high - low > 1e-11 * (1 + high):
        middle, n_within = low + (high - low) * 0.3, 0
        for j in range(len(squares)):
            n_within += squares[j] <= middle
        if n_within < count:
            low = middle
            continue
        high = 0.0
        for j in range(len(squares)):
            within = squares[j] if squares[j] <= middle else 0.0
            high = within if within > high else high
        if n_within == count:
            break
    return high


@helper()
def _nth_by_insertion(squares: np.ndarray, nearest: np.ndarray) -> float:
    """The same, by keeping the smallest in order, which is quicker for a few."""
    for place in range(len(nearest)):
        nearest[place] = np.inf
    reach = np.inf
    for square in squares:
        if square < reach:
            place = len(nearest) - 1
            while place and nearest[place - 1] > square:
                nearest[place] = nearest[place - 1]
                place -= 1
            nearest[place] = square
            reach = nearest[-1]
    return reach


@helper()
def _vote(squares: np.ndarray, voters: Voters, nearest: np.ndarray, votes: np.ndarray) -> None:
    """`nearest` has a place for each neighbor. Rows as near as the last neighbor all vote."""
    if len(nearest) <= _FEW:
        reach = _nth_by_insertion(squares, nearest)
    else:
        reach = _nth_by_halving(squares, len(nearest))
    reach, total = reach + 1e-9 * (1 + reach), 0.0
    for j in range(len(squares)):
        if squares[j] <= reach:
            say = 1 - voters.taper * squares[j] / (reach + 1e-3)
            votes[voters.slots[j]] += say * voters.amounts[j]
            total += say * voters.weights[j]
    for slot in range(len(votes)):
        votes[slot] /= total


@kernel()
def vote(squares: np.ndarray, voters: Voters, nearest: np.ndarray, votes: np.ndarray) -> None:
    """From squared distances, test rows x training rows."""
    for i in range(len(squares)):
        _vote(squares[i], voters, nearest, votes[i])


@kernel()
def vote_on_prefixes(
    train: np.ndarray,
    test: np.ndarray,
    scales: np.ndarray,
    order: np.ndarray,
    sizes: np.ndarray,
    voters: Voters,
    nearest: np.ndarray,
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
            _vote(squares, voters, nearest, votes[s, i])
