"""CAIM discretization (Kurgan and Cios, 2004)."""

import numpy as np

from ..core.columns import Columns
from ..core.compiled import helper, kernel
from ..core.ties import TOLERANCE


@helper()
def _rate_cuts(
    labels: np.ndarray, is_gap: np.ndarray, counts: np.ndarray, gains: np.ndarray
) -> float:
    """Within one interval, what a cut before each row would add to the sum. Returns its term."""
    size, largest = len(labels), 0
    for i in range(size):
        counts[labels[i]] += 1
        largest = max(largest, counts[labels[i]])
        gains[i] = largest * largest / (i + 1)
    term = gains[size - 1]
    for label in range(len(counts)):
        counts[label] = 0
    largest = 0
    for i in range(size - 1, 0, -1):
        counts[labels[i]] += 1
        largest = max(largest, counts[labels[i]])
        gains[i] = gains[i - 1] + largest * largest / (size - i) - term if is_gap[i] else -np.inf
    gains[0] = -np.inf
    for label in range(len(counts)):
        counts[label] = 0
    return term


@helper(fastmath={"nnan", "nsz", "reassoc"})
def _highest(gains: np.ndarray) -> float:
    highest = gains[0]
    for i in range(len(gains)):
        highest = gains[i] if gains[i] > highest else highest
    return highest


@kernel()
def _discretize(
    values: np.ndarray,
    order: np.ndarray,
    labels: np.ndarray,
    counts: np.ndarray,
    scratch: np.ndarray,
    gains: np.ndarray,
    codes: np.ndarray,
) -> None:
    n_rows, n_classes = len(labels), len(counts)
    ranked, is_gap, is_cut = scratch[0], scratch[1], scratch[2]
    for c in range(len(values)):
        column, rows = values[c], order[c]
        for i in range(n_rows):
            ranked[i], is_cut[i] = labels[rows[i]], 0
            is_gap[i] = column[rows[i]] != column[rows[i - 1]]
        total, intervals, last_value = _rate_cuts(ranked, is_gap, counts, gains), 1, 0.0
        while True:
            gain = _highest(gains)
            value = (total + gain) / (intervals + 1)
            if gain == -np.inf or (intervals >= n_classes and value <= last_value + TOLERANCE):
                break
            cut = 1
            while gains[cut] < gain - TOLERANCE * (intervals + 1):
                cut += 1
            total, intervals, last_value = total + gains[cut], intervals + 1, value
            first, last = cut, cut
            while first > 0 and not is_cut[first]:
                first -= 1
            while last < n_rows and not is_cut[last]:
                last += 1
            is_cut[cut] = 1
            _rate_cuts(ranked[first:cut], is_gap[first:cut], counts, gains[first:cut])
            _rate_cuts(ranked[cut:last], is_gap[cut:last], counts, gains[cut:last])
        code = 0
        for i in range(n_rows):
            code += is_cut[i]
            codes[c, rows[i]] = code


def discretize(columns: Columns, span: slice) -> np.ndarray:
    """Each cell's CAIM interval, counted from the lowest; categories keep their codes."""
    values = columns.block(span)
    codes = values.astype(np.int32)
    numeric = columns.n_levels[span] == 0
    if numeric.any():
        values, intervals = values[numeric], codes[numeric]
        counts = np.zeros(len(columns.class_starts) - 1, np.int64)
        scratch, gains = np.empty((3, columns.n_rows), np.int32), np.empty(columns.n_rows)
        order = np.argsort(values, axis=1)
        _discretize(values, order, columns.labels, counts, scratch, gains, intervals)
        codes[numeric] = intervals
    return codes
