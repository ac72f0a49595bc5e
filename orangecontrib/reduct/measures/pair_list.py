"""A whole neighborhood search in one kernel, on a list of the pairs that are still neighbors.

Tuning runs thousands of searches on small tables, where a step costs less than calling it from
Python. The picks are those of the search in selectors/reducts.py.
"""

from typing import NamedTuple

import numpy as np

from ..core.compiled import helper, kernel
from ..core.ties import TOLERANCE
from .neighborhood import aligned

MOST_ROWS = 500  # beyond this, the steps are long enough to be called one by one
_PAIR = np.dtype((np.record, [("first", "u4"), ("second", "u4"), ("room", "f8")]))


class SmallTable(NamedTuple):
    values: np.ndarray  # rows x columns, widened to whole vectors
    labels: np.ndarray
    weights: np.ndarray  # whole numbers
    shares: np.ndarray  # the weights, summing to 1
    log2: np.ndarray  # of each count of rows; empty with weights
    ranks: np.ndarray  # rows x columns, whose products are rank correlations


class Plan(NamedTuple):
    """How a search picks."""

    by_entropy: bool  # or else by the boundary
    before: float  # the measure without any feature
    forced: np.ndarray
    is_usable: np.ndarray
    negated_promise: np.ndarray  # picks where no gain does, until
    started: float  # this much is gained
    most_steps_to_start: int


@helper()
def _measure(
    table: SmallTable, by_entropy: bool, pairs: np.ndarray, counts: np.ndarray, after: np.ndarray
) -> None:
    """Each column's measure, from the neighbors that each row keeps, of other classes and own."""
    values, labels, weights, shares, log2, _ = table
    for i in range(len(labels)):
        for c in range(values.shape[1]):
            counts[0, i, c], counts[1, i, c] = 0, weights[i]
    for position in range(len(pairs)):
        i, j, room = pairs[position].first, pairs[position].second, pairs[position].room
        room, side = room if room < 1.0 else np.inf, np.uint64(labels[i] == labels[j])
        weight_i, weight_j = weights[i], weights[j]
        for c in range(values.shape[1]):
            is_near = (values[i, c] - values[j, c]) ** 2 <= room
            counts[side, i, c] += weight_j * is_near
            counts[side, j, c] += weight_i * is_near
    for c in range(len(after)):
        after[c] = 0.0
    for i in range(len(labels)):
        for c in range(len(after)):
            other, own = np.uint64(counts[0, i, c]), np.uint64(counts[1, i, c])
            if not by_entropy:
                after[c] += shares[i] * (other > 0)
            elif len(log2):
                after[c] += shares[i] * (log2[other + own] - log2[own])
            elif other:
                after[c] += shares[i] * np.log2((other + own) / own)


@helper()
def _first_best(base: float, losses: np.ndarray, is_free: np.ndarray) -> int:
    """The first free column that ties for the highest base - loss, or -1 if none is above 0."""
    least = np.inf
    for c in range(len(losses)):
        if is_free[c] and losses[c] < least:
            least = losses[c]
    for c in range(len(losses)):
        if is_free[c] and losses[c] <= least + TOLERANCE < base:
            return c
    return -1


@kernel()
def _search(
    table: SmallTable,
    plan: Plan,
    reach: float,
    max_correlation: float,
    is_free: np.ndarray,
    pairs: np.ndarray,
    counts: np.ndarray,
    per_column: np.ndarray,
    order: np.ndarray,
) -> int:
    """Return the number of picks. Their gains go to the first row of `per_column`."""
    gains, after, correlations = per_column[0], per_column[1], per_column[2]
    values, ranks, before, n_pairs = table.values, table.ranks, plan.before, 0
    for i in range(len(values)):
        for j in range(i):
            pairs[n_pairs].first, pairs[n_pairs].second, pairs[n_pairs].room = i, j, reach
            n_pairs += 1
    for step in range(len(order)):
        _measure(table, plan.by_entropy, pairs[:n_pairs], counts, after)
        pick = plan.forced[step] if step < len(plan.forced) else _first_best(before, after, is_free)
        if pick < 0 and plan.before - before < plan.started and step < plan.most_steps_to_start:
            pick = _first_best(0.0, plan.negated_promise, is_free)
        if pick < 0:
            return step
        order[step], gains[step], is_free[pick] = pick, before - after[pick], False
        before = after[pick]

        for c in range(len(order)):
            correlations[c] = 0.0
        for i in range(len(ranks)):
            rank = ranks[i, pick]
            for c in range(len(order)):
                correlations[c] += rank * ranks[i, c]
        for c in range(len(order)):
            if abs(correlations[c]) >= max_correlation - TOLERANCE:
                is_free[c] = False

        kept = 0  # the pairs that are still neighbors, and of which a row is still mixed
        for position in range(n_pairs):
            i, j = pairs[position].first, pairs[position].second
            square = (values[i, pick] - values[j, pick]) ** 2
            room = pairs[position].room - (square if square < 1.0 else 1.0)
            pairs[kept].first, pairs[kept].second, pairs[kept].room = i, j, room
            kept += (room >= 0) & (counts[0, i, pick] + counts[0, j, pick] > 0)
        n_pairs = kept
    return len(order)


def search_pairs(
    table: SmallTable, plan: Plan, radius: float, max_correlation: float
) -> tuple[np.ndarray, np.ndarray]:
    """The picks and their gains."""
    n_rows, n_columns = len(table.labels), len(plan.is_usable)
    order, per_column = np.empty(n_columns, np.int64), np.empty((3, n_columns))
    pairs = np.empty(n_rows * (n_rows - 1) // 2, _PAIR)
    counts = aligned((2, *table.values.shape), np.int64)
    limits = (radius + TOLERANCE) ** 2, float(max_correlation)
    size = _search(table, plan, *limits, plan.is_usable.copy(), pairs, counts, per_column, order)
    return order[:size], per_column[0, :size]
