"""Variance between and within classes."""

import numpy as np

from ..core.columns import Columns
from ..core.compiled import helper, kernel
from ..core.progress import parallel_map, short_calls

PERFECT_SCORE = 1e12


@helper(fastmath={"reassoc", "contract"})
def _mean_and_scatter(
    part: np.ndarray, weights: np.ndarray, background: float, rest: float, size: float
) -> tuple[float, float]:
    """`rest` is the weight of the cells that are not stored, and `size` that of all."""
    total = background * rest
    for i in range(len(part)):
        total += weights[i] * part[i]
    mean = total / size
    scatter = (background - mean) ** 2 * rest
    for i in range(len(part)):
        scatter += weights[i] * (part[i] - mean) ** 2
    return mean, scatter


@helper()
def _sum_of_squares(counts: np.ndarray) -> float:
    total = 0.0
    for count in counts:
        total += count * count
    return total


@helper()
def _count(codes: np.ndarray, weights: np.ndarray, rest: float, counts: np.ndarray) -> None:
    """Put each category's weight in the first row of `counts`, and add it to the second."""
    for level in range(counts.shape[1]):
        counts[0, level] = 0.0
    counts[0, 0] = rest
    for i in range(len(codes)):
        counts[0, np.uint32(codes[i])] += weights[i]
    for level in range(counts.shape[1]):
        counts[1, level] += counts[0, level]


@kernel(_nrt=False)  # counting references to slices takes half the time on short columns
def _scatters(
    values: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    background: np.ndarray,
    n_levels: np.ndarray,
    class_starts: np.ndarray,
    class_weights: np.ndarray,
    scratch: np.ndarray,
    between: np.ndarray,
    within: np.ndarray,
) -> None:
    """`weights` has one item per row, or for a sparse table one per stored value."""
    for c in range(len(between)):
        column = values[starts[c] : starts[c + 1]]
        own = weights[starts[c] : starts[c + 1]] if len(rows) else weights
        end, running_mean, purity, seen = 0, 0.0, 0.0, 0.0
        counts = scratch[:, : n_levels[c]]
        for level in range(n_levels[c]):
            counts[1, level] = 0.0
        for label in range(len(class_weights)):
            first, size, rest = end, class_weights[label], 0.0
            if len(column) == class_starts[-1]:
                end = class_starts[label + 1]
            else:
                rest = size
                while end < len(column) and rows[starts[c] + end] < class_starts[label + 1]:
                    rest -= own[end]
                    end += 1
            part, part_weights = column[first:end], own[first:end]
            if n_levels[c]:
                _count(part, part_weights, rest, counts)
                purity += _sum_of_squares(counts[0]) / size
            else:
                mean, scatter = _mean_and_scatter(part, part_weights, background[c], rest, size)
                share, shift = size / (seen + size), mean - running_mean
                between[c] += shift * shift * share * seen
                within[c] += scatter
                running_mean += shift * share
            seen += size
        if n_levels[c]:  # the indicator columns' scatters, summed in closed form
            overall = _sum_of_squares(counts[1]) / seen
            between[c], within[c] = purity - overall, seen - purity


def class_variances(columns: Columns) -> tuple[np.ndarray, np.ndarray]:
    """Each column's variance between the class means, and its mean variance within a class."""
    values, starts, rows = columns.stored
    weights = np.ones(columns.n_rows) if columns.weights is None else columns.weights.astype(float)
    if columns.is_sparse:
        weights = weights[rows]
    between, within = np.zeros((2, columns.n_columns))

    def measure(span: slice) -> None:
        n_levels = columns.n_levels[span]
        _scatters(
            values,
            starts[span.start :],
            rows,
            weights,
            columns.background[span],
            n_levels,
            columns.class_starts,
            columns.class_weights,
            np.empty((2, n_levels.max() + 1)),
            between[span],
            within[span],
        )

    list(parallel_map(measure, short_calls(columns.n_columns, len(values)), len(values)))
    total = columns.class_weights.sum()
    return np.maximum(between, 0) / total, np.maximum(within, 0) / total


def variance_ratios(between: np.ndarray, within: np.ndarray) -> np.ndarray:
    """Their ratio, which is PERFECT_SCORE where classes do not vary inside and 0 for constants."""
    ratios = np.where(between > 0, PERFECT_SCORE, 0.0)
    return np.divide(between, within, out=ratios, where=within * PERFECT_SCORE > between)


def fisher_scores(columns: Columns) -> np.ndarray:
    return variance_ratios(*class_variances(columns))
