"""Kernels that fill, clip, scale and recode columns in place.

A column is its stored values plus `n_zeros` cells that a sparse matrix leaves out.
"""

import numpy as np

from .compiled import helper, kernel

# What the kernels note about each column: positions in a row of `notes`.
STATUS, FILLED, CLIPPED, LOW, HIGH, STRAY = range(6)
USABLE, EMPTY, CONSTANT, IDENTIFIER = range(4)

_LARGEST = np.finfo(np.float64).max
_ROUNDING = 2 * np.finfo(np.float64).eps
_MIN_ROWS_TO_CLIP = 20
_FAR = 3.0


@helper()
def _nth_smallest(values: np.ndarray, n_zeros: int, rank: int) -> float:
    """Quickselect over the values and the zeros left out; it reorders the values."""
    if n_zeros:
        negatives = 0
        for value in values:
            negatives += value < 0
        if rank >= negatives + n_zeros:
            rank -= n_zeros
        elif rank >= negatives:
            return 0.0
    left, right = 0, len(values) - 1
    while left < right:
        pivot, i, j = values[(left + right) // 2], left, right
        while i <= j:
            while values[i] < pivot:
                i += 1
            while values[j] > pivot:
                j -= 1
            if i <= j:
                values[i], values[j] = values[j], values[i]
                i += 1
                j -= 1
        if j < rank:
            left = i
        if rank < i:
            right = j
    return values[rank]


@helper(fastmath=True)
def _range_and_mean(known: np.ndarray, n_zeros: int) -> tuple[float, float, float]:
    low = high = 0.0 if n_zeros else known[0]
    total = 0.0
    for i in range(len(known)):
        low = known[i] if known[i] < low else low
        high = known[i] if known[i] > high else high
        total += known[i]
    return low, high, total / (len(known) + n_zeros)


@helper()
def _fences(
    known: np.ndarray, n_zeros: int, low: float, high: float, mean: float
) -> tuple[float, float]:
    """The bounds beyond which a value is a far outlier; it reorders the values."""
    count = len(known) + n_zeros
    tail = (count + 98) // 100
    # With an outlier, all but the tails fit in a quarter of the range. One count rules that out
    # for most columns.
    lower, upper = mean - (mean - low) / (_FAR + 1), mean + (high - mean) / (_FAR + 1)
    below, above = n_zeros * (lower >= 0), n_zeros * (upper <= 0)
    for i in range(len(known)):
        below += known[i] <= lower
        above += known[i] >= upper
    if count < _MIN_ROWS_TO_CLIP or (below > tail and above > tail):
        return low, high
    lower = _nth_smallest(known, n_zeros, tail)
    upper = _nth_smallest(known, n_zeros, count - 1 - tail)
    if upper == lower:
        return low, high
    return lower - _FAR * (upper - lower), upper + _FAR * (upper - lower)


@helper()
def _inlier_range(
    column: np.ndarray, rows: np.ndarray, class_starts: np.ndarray, lower: float, upper: float
) -> tuple[float, float, int]:
    """The range within the fences and the count outside; 0 if those are a rare class's signal."""
    low, high, total, i = np.inf, -np.inf, 0, 0
    dense = len(column) == class_starts[-1]
    for label in range(len(class_starts) - 1):
        size, first, outliers = class_starts[label + 1] - class_starts[label], i, 0
        while i < len(column) and (i if dense else rows[i]) < class_starts[label + 1]:
            if lower <= column[i] <= upper:
                low, high = min(low, column[i]), max(high, column[i])
            elif abs(column[i]) <= _LARGEST:
                outliers += 1
            i += 1
        if not lower <= 0 <= upper:
            outliers += size - (i - first)
        elif size > i - first:
            low, high = min(low, 0.0), max(high, 0.0)
        if outliers >= 2 and 2 * outliers > size:
            return low, high, 0
        total += outliers
    return low, high, total


@helper()
def _scaled(value: float, low: float, high: float) -> float:
    value = low if value < low else (high if value > high else value)
    return (value / 2 - low / 2) / (high / 2 - low / 2)  # halves, so that nothing overflows


@helper()
def _stray_end(column: np.ndarray) -> int:
    """-1 or 1 if a minority of rows share the lowest or highest value, far from all others."""
    lowest = highest = lower_inside = upper_inside = 0
    for i in range(len(column)):
        lowest += column[i] == 0
        highest += column[i] == 1
        lower_inside += (column[i] > 0) & (column[i] < _FAR / (_FAR + 1))
        upper_inside += (column[i] < 1) & (column[i] > 1 / (_FAR + 1))
    if lower_inside == 0 and 2 <= lowest < upper_inside:
        return -1
    return 1 if upper_inside == 0 and 2 <= highest < lower_inside else 0


@kernel()
def clean_numeric(
    values: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    class_starts: np.ndarray,
    columns: np.ndarray,
    clip: bool,
    scratch: np.ndarray,
    background: np.ndarray,
    notes: np.ndarray,
) -> None:
    """Fill with the median, clip far outliers and scale to [0, 1]."""
    for c in columns:
        column = values[starts[c] : starts[c + 1]]
        n_zeros, n_missing = class_starts[-1] - len(column), 0
        for i in range(len(column)):
            scratch[i] = column[i]
            n_missing += not abs(column[i]) <= _LARGEST
        known = scratch[: len(column) - n_missing]
        count, median, low, high, mean = len(known) + n_zeros, 0.0, 0.0, 0.0, 0.0
        if n_missing and count:
            position = 0
            for value in column:
                if abs(value) <= _LARGEST:
                    known[position] = value
                    position += 1
            median = _nth_smallest(known, n_zeros, (count - 1) // 2) / 2
            median += _nth_smallest(known, n_zeros, count // 2) / 2
        if count:
            low, high, mean = _range_and_mean(known, n_zeros)
        if high / 2 - low / 2 <= _ROUNDING * abs(high / 2):
            notes[c, STATUS] = CONSTANT if count else EMPTY
            for i in range(len(column)):
                column[i] = 0.0
            continue
        lower, upper = _fences(known, n_zeros, low, high, mean) if clip else (low, high)
        if lower > low or upper < high:
            lower, upper, outliers = _inlier_range(
                column, rows[starts[c] : starts[c + 1]], class_starts, lower, upper
            )
            if outliers:
                low, high, notes[c, CLIPPED] = lower, upper, outliers
        for i in range(len(column)):
            column[i] = _scaled(column[i] if abs(column[i]) <= _LARGEST else median, low, high)
        background[c] = _scaled(0.0, low, high)
        notes[c, FILLED], notes[c, LOW], notes[c, HIGH] = n_missing, low, high
        notes[c, STRAY] = 0 if n_zeros or notes[c, CLIPPED] else _stray_end(column)


@kernel()
def clean_categorical(
    values: np.ndarray,
    starts: np.ndarray,
    n_rows: int,
    columns: np.ndarray,
    scratch: np.ndarray,
    categories: np.ndarray,
    n_levels: np.ndarray,
    notes: np.ndarray,
) -> None:
    """Recode categories as 0, 1, 2, ... and fill with the most frequent one.

    They are found in a hash table: `categories` is all NaN and `scratch` is three rows of zeros.
    Their length is a power of two above 2 * n_rows.
    """
    codes, counts, slots = scratch[0], scratch[1], scratch[2]
    mask = np.uint64(len(categories) - 1)
    for c in columns:
        column = values[starts[c] : starts[c + 1]]
        n_zeros, n_missing, found = n_rows - len(column), 0, 0
        if n_zeros:  # the zeros left out go first, so that their code is 0 as well
            categories[0], codes[0], counts[0], slots[0], found = 0.0, 0, n_zeros, 0, 1
        for i in range(len(column)):
            value = column[i]
            if not abs(value) <= _LARGEST:
                n_missing += 1
                column[i] = -1
                continue
            slot = np.uint64(np.int64(value * 40503.7 if abs(value) < 1e14 else 0.0)) & mask
            while categories[slot] != value:
                if np.isnan(categories[slot]):
                    categories[slot], codes[slot], slots[found] = value, found, slot
                    found += 1
                else:
                    slot = (slot + np.uint64(1)) & mask
            counts[slot] += 1
            column[i] = codes[slot]
        mode = slots[0]
        for used in slots[:found]:
            if counts[used] > counts[mode] or (
                counts[used] == counts[mode] and categories[used] < categories[mode]
            ):
                mode = used
        if found < 2:
            notes[c, STATUS] = CONSTANT if found else EMPTY
        elif found > 10 and 5 * found > n_rows:
            notes[c, STATUS] = IDENTIFIER
        else:
            n_levels[c], notes[c, FILLED] = found, n_missing
        for i in range(len(column) if n_missing or not n_levels[c] else 0):
            column[i] = 0.0 if not n_levels[c] else (codes[mode] if column[i] < 0 else column[i])
        for used in slots[:found]:
            categories[used], counts[used] = np.nan, 0
