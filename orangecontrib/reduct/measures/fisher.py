"""Variance between and within classes."""

import numpy as np

from ..core.columns import Columns
from ..core.compiled import helper, kernel
from ..core.progress import parallel_map, short_calls

PERFECT_SCORE = 1e12


@helper(fastmath={"reassoc", "contract"})
def _mean_and_scatter(part: np.ndarray, background: float, size: int) -> tuple[float, float]:
    total = background * (size - len(part))
    for i in range(len(part)):
        total += part[i]
    mean = total / size
    scatter = (background - mean) ** 2 * (size - len(part))
    for i in range(len(part)):
        scatter += (part[i] - mean) ** 2
    return mean, scatter


@helper()
def _squared_counts(codes: np.ndarray, size: int, counts: np.ndarray) -> float:
    """The sum of the squared category counts; `counts` is all zeros before and after."""
    counts[0] = size - len(codes)
    total = counts[0] * counts[0]
    for code in codes:
        total += 2 * counts[int(code)] + 1
        counts[int(code)] += 1
    counts[0] = 0
    for code in codes:
        counts[int(code)] = 0
    return total


@kernel()
def _scatters(
    values: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    background: np.ndarray,
    n_levels: np.ndarray,
    class_starts: np.ndarray,
    counts: np.ndarray,
    between: np.ndarray,
    within: np.ndarray,
) -> None:
    n_rows = class_starts[-1]
    for c in range(len(between)):
        end, running_mean, purity = starts[c], 0.0, 0.0
        for label in range(len(class_starts) - 1):
            first, size = end, class_starts[label + 1] - class_starts[label]
            if starts[c + 1] - starts[c] == n_rows:
                end += size
            else:
                while end < starts[c + 1] and rows[end] < class_starts[label + 1]:
                    end += 1
            if n_levels[c]:
                purity += _squared_counts(values[first:end], size, counts) / size
                continue
            mean, scatter = _mean_and_scatter(values[first:end], background[c], size)
            share, shift = size / class_starts[label + 1], mean - running_mean
            between[c] += shift * shift * share * class_starts[label]
            within[c] += scatter
            running_mean += shift * share
        if n_levels[c]:  # the indicator columns' scatters, summed in closed form
            overall = _squared_counts(values[starts[c] : end], n_rows, counts) / n_rows
            between[c], within[c] = purity - overall, n_rows - purity


def class_variances(columns: Columns) -> tuple[np.ndarray, np.ndarray]:
    """Each column's variance between the class means, and its mean variance within a class."""
    values, starts, rows = columns.stored
    between, within = np.zeros((2, columns.n_columns))

    def measure(span: slice) -> None:
        n_levels = columns.n_levels[span]
        counts = np.zeros(n_levels.max() + 1)
        _scatters(
            values, starts[span.start :], rows, columns.background[span], n_levels,
            columns.class_starts, counts, between[span], within[span],
        )  # fmt: skip

    list(parallel_map(measure, short_calls(columns.n_columns, len(values)), len(values)))
    return np.maximum(between, 0) / columns.n_rows, np.maximum(within, 0) / columns.n_rows


def variance_ratios(between: np.ndarray, within: np.ndarray) -> np.ndarray:
    """Their ratio, which is PERFECT_SCORE where classes do not vary inside and 0 for constants."""
    perfect = within * PERFECT_SCORE <= between
    return np.where(perfect, PERFECT_SCORE * (between > 0), between / np.where(perfect, 1, within))


def fisher_scores(columns: Columns) -> np.ndarray:
    return variance_ratios(*class_variances(columns))
