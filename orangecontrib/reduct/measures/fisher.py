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
def _squared_counts(
    codes: np.ndarray, weights: np.ndarray, rest: float, counts: np.ndarray
) -> float:
    """The sum of the squared category weights; `counts` is all zeros before and after."""
    counts[0], total = rest, rest * rest
    for i in range(len(codes)):
        total += weights[i] * (2 * counts[int(codes[i])] + weights[i])
        counts[int(codes[i])] += weights[i]
    counts[0] = 0
    for code in codes:
        counts[int(code)] = 0
    return total


@kernel()
def _scatters(
    values: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    background: np.ndarray,
    n_levels: np.ndarray,
    class_starts: np.ndarray,
    class_weights: np.ndarray,
    counts: np.ndarray,
    between: np.ndarray,
    within: np.ndarray,
) -> None:
    """`weights` has one item per row, or for a sparse table one per stored value."""
    for c in range(len(between)):
        column = values[starts[c] : starts[c + 1]]
        own = weights[starts[c] : starts[c + 1]] if len(rows) else weights
        end, running_mean, purity, seen, all_rest = 0, 0.0, 0.0, 0.0, 0.0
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
                purity += _squared_counts(part, part_weights, rest, counts) / size
            else:
                mean, scatter = _mean_and_scatter(part, part_weights, background[c], rest, size)
                share, shift = size / (seen + size), mean - running_mean
                between[c] += shift * shift * share * seen
                within[c] += scatter
                running_mean += shift * share
            seen += size
            all_rest += rest
        if n_levels[c]:  # the indicator columns' scatters, summed in closed form
            overall = _squared_counts(column, own, all_rest, counts) / seen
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
            np.zeros(n_levels.max() + 1),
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
