"""Cutting numeric columns into intervals, by CAIM (Kurgan and Cios, 2004) where it suits.

CAIM makes an interval for every class, which with many classes leaves too few rows in each to count
on. The intervals are then of equal weight instead.
"""

from typing import NamedTuple

import numpy as np

from ..core.columns import Columns
from ..core.compiled import helper, kernel
from ..core.ties import TOLERANCE

MOST_CLASSES, _MOST_SMALL_CLASSES = 30, 15  # for CAIM
_SMALL_CLASS = 30  # rows
_EQUAL_INTERVALS = (3, 15)  # the fewest and the most
_RARE = 0.2  # of the largest class
_ROWS_TO_TRUST = 10


class Cutting(NamedTuple):
    """How the rows count when a column is cut."""

    labels: np.ndarray
    weights: np.ndarray
    class_weights: np.ndarray
    is_balanced: bool
    n_equal_intervals: int  # 0 for CAIM


class Intervals(NamedTuple):
    """A run of columns as codes: intervals counted from the lowest, or categories."""

    codes: np.ndarray  # per stored value
    background_codes: np.ndarray  # per column, for the cells that a sparse table leaves out
    n_cuts: np.ndarray  # per column
    cuts: np.ndarray  # end to end, on the scale of the columns


class _Ranked(NamedTuple):
    """One column from its lowest value up. The cells left out make one entry for each class."""

    values: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    is_cut: np.ndarray  # whether an interval starts here
    gains: np.ndarray  # what a cut here would add to CAIM's sum
    counts: np.ndarray  # per class; scratch


def plan_cutting(columns: Columns) -> Cutting:
    """Choose the rule, and balance the classes if one is rare.

    Unbalanced, CAIM would cut off just the few rows of a rare class that lie at one end by chance.
    For the same reason, a cut then counts for less the nearer it is to an end.
    """
    labels, totals = columns.labels, columns.class_weights
    weights = columns.row_weights
    sizes = np.maximum(totals, np.diff(columns.class_starts))  # a weight above 1 repeats its row
    if is_balanced := bool(totals.min() / totals.max() < _RARE - TOLERANCE):
        weights = weights * (np.minimum(sizes, _ROWS_TO_TRUST) / totals)[labels]
    typical, n_equal = np.sort(sizes)[len(sizes) // 2], 0
    if len(totals) > (_MOST_SMALL_CLASSES if typical < _SMALL_CLASS else MOST_CLASSES):
        # As many as a histogram of one class should have, by Terrell and Scott's rule.
        n_equal = int(np.clip(np.round(np.cbrt(2 * typical)), *_EQUAL_INTERVALS))
        labels = np.zeros_like(labels)
    weights = weights / weights.mean()
    class_weights = np.bincount(labels, weights)
    return Cutting(labels.astype(np.uint32), weights, class_weights, is_balanced, n_equal)


@helper()
def _rate_cuts(ranked: _Ranked, first: int, last: int, favour_middle: bool) -> float:
    """Fill in the gains within one interval, and return its term of CAIM's sum."""
    values, labels = ranked.values[first:last], ranked.labels[first:last]
    weights, gains, counts = ranked.weights[first:last], ranked.gains[first:last], ranked.counts
    for label in range(len(counts)):
        counts[label] = 0.0
    largest = size = 0.0
    for i in range(len(values)):
        count = counts[labels[i]] + weights[i]
        counts[labels[i]] = count
        largest = count if count > largest else largest
        size += weights[i]
        gains[i] = largest * largest / size
    term, whole = largest * largest / size, size
    for label in range(len(counts)):
        counts[label] = 0.0
    largest = size = 0.0
    for i in range(len(values) - 1, 0, -1):
        here, before = np.uint64(i), np.uint64(i - 1)
        count = counts[labels[here]] + weights[here]
        counts[labels[here]] = count
        largest = count if count > largest else largest
        size += weights[here]
        gain = gains[before] + largest * largest / size - term
        if favour_middle:
            gain *= size * (whole - size) * (4 / whole**2)
        gains[here] = gain if values[here] != values[before] else -np.inf
    gains[0] = -np.inf
    return term


@helper(fastmath={"nnan", "nsz", "reassoc"})
def _highest(gains: np.ndarray) -> float:
    highest = gains[0]
    for i in range(len(gains)):
        highest = gains[i] if gains[i] > highest else highest
    return highest


@helper(inline="always")
def _cut_by_caim(ranked: _Ranked, size: int, favour_middle: bool) -> None:
    gains, is_cut = ranked.gains[:size], ranked.is_cut
    first = size - size  # a literal 0 would compile _rate_cuts a second time
    total, intervals, last_value = _rate_cuts(ranked, first, size, favour_middle), 1, 0.0
    while True:
        gain = _highest(gains)
        value = (total + gain) / (intervals + 1)
        if gain == -np.inf or (intervals >= len(ranked.counts) and value <= last_value + TOLERANCE):
            break
        cut = 1
        while gains[cut] < gain - TOLERANCE * (intervals + 1):
            cut += 1
        total, intervals, last_value = total + gains[cut], intervals + 1, value
        first = last = cut
        while first > 0 and not is_cut[first]:
            first -= 1
        while last < size and not is_cut[last]:
            last += 1
        is_cut[cut] = True
        _rate_cuts(ranked, first, cut, favour_middle)
        _rate_cuts(ranked, cut, last, favour_middle)


@helper(inline="always")
def _cut_equally(ranked: _Ranked, size: int, interval_weight: float) -> None:
    """Equal values go together, to the interval that holds the middle of their weight."""
    first, below, tied, current = 0, 0.0, 0.0, 0
    for i in range(size):
        tied += ranked.weights[i]
        if i + 1 == size or ranked.values[i + 1] != ranked.values[i]:
            interval = int((below + tied / 2) / interval_weight + TOLERANCE)
            ranked.is_cut[first] = first > 0 and interval != current
            first, below, tied, current = i + 1, below + tied, 0.0, interval


@helper(inline="always")
def _rank_left_out(
    column: np.ndarray, rows: np.ndarray, background: float, cutting: Cutting, ranked: _Ranked
) -> tuple[int, int]:
    """Enter the cells that a sparse column leaves out; return where, and in how many entries."""
    left_out, place, count = ranked.counts, 0, 0
    for label in range(len(left_out)):
        left_out[label] = cutting.class_weights[label]
    for i in range(len(column)):
        left_out[cutting.labels[rows[i]]] -= cutting.weights[rows[i]]
        place += column[i] < background
    for label in range(len(left_out)):
        if left_out[label] > TOLERANCE * cutting.class_weights[label]:
            at = place + count
            ranked.values[at], ranked.labels[at] = background, label
            ranked.weights[at], ranked.is_cut[at] = left_out[label], False
            count += 1
    return place, count


@kernel()
def _discretize(
    stored: tuple[np.ndarray, np.ndarray, np.ndarray],
    background: np.ndarray,
    numeric: np.ndarray,
    order: np.ndarray,
    cutting: Cutting,
    ranked: _Ranked,
    out: Intervals,
) -> None:
    """`order` holds, end to end, the positions that sort each of the `numeric` columns."""
    values, starts, rows = stored
    # Taken out of their tuples, as a loop would count references to them at every turn.
    labels, weights, background_codes, cuts = (
        cutting.labels,
        cutting.weights,
        out.background_codes,
        out.cuts,
    )
    ranked_values, ranked_labels, ranked_weights, is_cut, _, _ = ranked
    n_rows, n_sorted, n_cuts, total = len(cutting.labels), 0, 0, 0.0
    for weight in cutting.class_weights:
        total += weight
    for c in numeric:
        column, codes = values[starts[c] : starts[c + 1]], out.codes[starts[c] : starts[c + 1]]
        own_rows, ranks = rows[starts[c] : starts[c + 1]], order[n_sorted : n_sorted + len(column)]
        n_sorted += len(column)
        place = n_left_out = 0
        if len(column) < n_rows:
            place, n_left_out = _rank_left_out(column, own_rows, background[c], cutting, ranked)
        for i in range(len(column)):
            at, position = np.uint64(i if i < place else i + n_left_out), np.uint64(ranks[i])
            row = np.uint64(own_rows[position]) if len(own_rows) else position
            ranked_values[at], ranked_labels[at] = column[position], labels[row]
            ranked_weights[at], is_cut[at] = weights[row], False
        size = len(column) + n_left_out
        if cutting.n_equal_intervals:
            _cut_equally(ranked, size, total / cutting.n_equal_intervals)
        else:
            _cut_by_caim(ranked, size, cutting.is_balanced)
        code = 0
        for i in range(size):
            if is_cut[i]:
                cuts[n_cuts + code] = (ranked_values[i - 1] + ranked_values[i]) / 2
                code += 1
            if place <= i < place + n_left_out:
                background_codes[c] = code
            else:
                codes[np.uint64(ranks[np.uint64(i if i < place else i - n_left_out)])] = code
        out.n_cuts[c] = code
        n_cuts += code


def stored_in(columns: Columns, span: slice) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`Columns.stored` for a run of columns."""
    values, starts, rows = columns.stored
    first, last, _ = span.indices(columns.n_columns)
    cells = slice(starts[first], starts[last])
    return values[cells], starts[first : last + 1] - starts[first], rows[cells]


def _sorting_positions(values: np.ndarray, starts: np.ndarray, is_wanted: np.ndarray) -> np.ndarray:
    lengths = np.diff(starts)
    if lengths.min() == lengths.max():
        table = values.reshape(len(lengths), lengths[0])
        return np.argsort(table if is_wanted.all() else table[is_wanted], axis=1).reshape(-1)
    owners = np.repeat(np.arange(len(lengths)), lengths)
    return (np.lexsort((values, owners)) - starts[owners])[is_wanted[owners]]


def discretize(columns: Columns, span: slice, cutting: Cutting) -> Intervals:
    """Cut the numeric columns in the span; categories keep their codes."""
    values, starts, _ = stored = stored_in(columns, span)
    background, is_numeric = columns.background[span], columns.n_levels[span] == 0
    out = Intervals(
        values.astype(np.int32).view(np.uint32),  # quicker than converting to unsigned
        background.astype(np.uint32),
        np.zeros(len(background), np.int64),
        np.empty(len(values)),
    )
    if is_numeric.any():
        n_classes = len(cutting.class_weights)
        size = int(np.diff(starts).max()) + n_classes
        ranked = _Ranked(
            values=np.empty(size),
            labels=np.empty(size, np.uint32),
            weights=np.empty(size),
            is_cut=np.empty(size, bool),
            gains=np.empty(size),
            counts=np.empty(n_classes),
        )
        order = _sorting_positions(values, starts, is_numeric)
        _discretize(stored, background, np.flatnonzero(is_numeric), order, cutting, ranked, out)
    return out._replace(cuts=out.cuts[: out.n_cuts.sum()].copy())
