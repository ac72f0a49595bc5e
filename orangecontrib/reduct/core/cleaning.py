"""Filling, clipping and scaling numeric columns in place.

A column is its stored values plus the zeros that a sparse matrix leaves out. A value's mass is the
number of rows that it stands for.
"""

import numpy as np

from .columns import Columns
from .compiled import helper, kernel
from .notes import CLIPPED, CONSTANT, EMPTY, FILL, FILLED, HIGH, LOW, POSTPONED, STATUS, USABLE
from .unknowns import FAR_ALONE, LEAST_STEPS, MOST_ZEROS, Codes, blank_codes, usual_codes

LARGEST = np.finfo(np.float64).max
SLACK = 1e-6  # masses this close count as equal
_ROUNDING = 2 * np.finfo(np.float64).eps
_MIN_ROWS_TO_CLIP = 20
_FAR = 3.0
_ALL_BUT_SIGN = 2**63 - 1


@helper(fastmath=True)
def _quantile(values: np.ndarray, masses: np.ndarray, rank: float, scratch: np.ndarray) -> float:
    """The lowest value at which the summed mass exceeds the rank, by quickselect."""
    count, draw = len(values), 0
    while True:
        draw = (draw * 1103515245 + 12345) % 2147483648
        pivot = values[draw * count // 2147483648]
        below = up_to = 0.0
        for i in range(count):
            below += masses[i] * (values[i] < pivot)
            up_to += masses[i] * (values[i] <= pivot)
        side, kept = -1.0 if rank < below else 1.0, 0
        for i in range(count if rank < below or rank >= up_to else 0):
            value = values[i]
            scratch[0, kept], scratch[1, kept] = value, masses[i]
            kept += side * value > side * pivot
        if not kept:
            return pivot
        if side > 0:
            rank -= up_to
        values, masses, count = scratch[0], scratch[1], kept


@helper()
def _key(value: float) -> int:
    """An integer that sorts as the value does: the least of many is found 20 times as fast."""
    bits = int(np.float64(value).view(np.int64))
    return bits ^ ((bits >> 63) & _ALL_BUT_SIGN)


@helper()
def _value(key: int) -> float:
    return float(np.int64(key ^ ((key >> 63) & _ALL_BUT_SIGN)).view(np.float64))


@helper(fastmath=True)
def _summary(known: np.ndarray, masses: np.ndarray) -> tuple[float, float, float, float]:
    """The lowest, highest and mean value, and the total mass."""
    low, high, total, mass = _ALL_BUT_SIGN, -_ALL_BUT_SIGN, 0.0, 0.0
    for i in range(len(known)):
        key = _key(known[i])
        low, high = min(low, key), max(high, key)
        total += known[i] * masses[i]
        mass += masses[i]
    return _value(low), _value(high), total / mass, mass


@helper(fastmath=True)
def _lighter_tail(known: np.ndarray, masses: np.ndarray, lower: float, upper: float) -> float:
    below = above = 0.0
    for i in range(len(known)):
        below += masses[i] * (known[i] <= lower)
        above += masses[i] * (known[i] >= upper)
    return min(below, above)


@helper(fastmath=True)
def _is_among(value: float, codes: np.ndarray) -> bool:
    matches = 0
    for i in range(len(codes)):
        matches += codes[i] == value
    return matches > 0


@helper(fastmath=True)
def _may_end_in_code(
    known: np.ndarray, masses: np.ndarray, end: float, other_end: float, codes: np.ndarray
) -> bool:
    """Whether a wide gap follows usual codes at one end. It spares most columns a close look."""
    spread, inward = abs(other_end - end), 1.0 if other_end > end else -1.0
    while (end <= 0) == (inward > 0) and _is_among(end, codes):
        least, mass, total = _ALL_BUT_SIGN, 0.0, 0.0
        for i in range(len(known)):
            distance = inward * (known[i] - end)
            least = min(least, _key(distance if distance > 0 else spread))
            mass += masses[i] * (distance == 0)
            total += masses[i]
        step = _value(least)
        inner, left = end + inward * step, abs(other_end - end) - step
        if left <= 0 or (end == 0 and mass > MOST_ZEROS * total):
            return False
        if end == 0 or step < LEAST_STEPS:
            is_wide = step > max(1, left)
        else:
            is_wide = 2 * step >= left or end < 0 <= inner
        if is_wide and (mass > 2 - SLACK or step >= FAR_ALONE * left):
            return True
        end = inner
    return False


@helper()
def _inlier_range(
    column: np.ndarray,
    rows: np.ndarray,
    masses: np.ndarray,
    class_starts: np.ndarray,
    class_masses: np.ndarray,
    lower: float,
    upper: float,
) -> tuple[float, float, int]:
    """The range within the fences and the count outside; 0 if those are a rare class's signal."""
    low, high, total, i = np.inf, -np.inf, 0, 0
    dense = len(column) == class_starts[-1]
    for label in range(len(class_masses)):
        n_zeros = class_starts[label + 1] - class_starts[label]
        zeros, outside = class_masses[label], 0.0
        while i < len(column) and (row := i if dense else rows[i]) < class_starts[label + 1]:
            if lower <= column[i] <= upper:
                low, high = min(low, column[i]), max(high, column[i])
            elif abs(column[i]) <= LARGEST:
                outside += masses[row]
                total += 1
            n_zeros -= 1
            zeros -= masses[row]
            i += 1
        if not lower <= 0 <= upper:
            outside += zeros
            total += n_zeros
        elif n_zeros:
            low, high = min(low, 0.0), max(high, 0.0)
        if outside > 2 - SLACK and 2 * outside > class_masses[label] + SLACK:
            return low, high, 0
    return low, high, total


@helper()
def _gather_known(
    column: np.ndarray, rows: np.ndarray, masses: np.ndarray, mass: float, known: np.ndarray
) -> int:
    """Copy the known values and their masses, the zeros left out as one, and count them."""
    count, dense = 0, len(column) == len(masses)
    for i in range(len(column)):
        known[0, count], known[1, count] = column[i], masses[i if dense else rows[i]]
        mass -= known[1, count]
        count += abs(column[i]) <= LARGEST
    known[0, count], known[1, count] = 0.0, mass
    return count if dense else count + 1


@helper()
def _scaled(value: float, low: float, high: float) -> float:
    value = low if value < low else (high if value > high else value)
    return (value / 2 - low / 2) / (high / 2 - low / 2)  # halves, so that nothing overflows


@kernel(_nrt=False)  # counting references to slices takes 40% of the time on a sparse table
def _clean(
    values: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    masses: np.ndarray,
    class_starts: np.ndarray,
    class_masses: np.ndarray,
    columns: np.ndarray,
    clip: bool,
    codes: np.ndarray,
    gathered: np.ndarray,
    scratch: np.ndarray,
    background: np.ndarray,
    gaps: np.ndarray,
    notes: np.ndarray,
) -> None:
    all_mass = 0.0
    for class_mass in class_masses:
        all_mass += class_mass
    for c in columns:
        column, stored_rows = values[starts[c] : starts[c + 1]], rows[starts[c] : starts[c + 1]]
        n_missing = 0
        for i in range(len(column)):
            n_missing += not abs(column[i]) <= LARGEST
        known, weights = column, masses
        if n_missing or len(column) < len(masses):
            count = _gather_known(column, stored_rows, masses, all_mass, gathered)
            known, weights = gathered[0, :count], gathered[1, :count]
        if n_missing:
            is_gap = gaps[starts[c] : starts[c + 1]]
            for i in range(len(column)):
                is_gap[i] = not abs(column[i]) <= LARGEST
        low, high, mean, mass = _summary(known, weights) if len(known) else (0.0, 0.0, 0.0, 0.0)
        notes[c, STATUS], notes[c, FILLED] = USABLE, n_missing
        if high / 2 - low / 2 <= _ROUNDING * abs(high / 2):
            if not (n_missing and len(known)):
                notes[c, STATUS] = CONSTANT if len(known) else EMPTY
            fill = 1.0 if len(known) else 0.0  # only whether it is filled in can vary
            for i in range(len(column)):
                column[i] = 0.0 if abs(column[i]) <= LARGEST else fill
            notes[c, LOW], notes[c, HIGH], notes[c, FILL] = low, low, fill
            continue
        if len(codes) and (
            _may_end_in_code(known, weights, low, high, codes)
            or _may_end_in_code(known, weights, high, low, codes)
        ):
            notes[c, STATUS] = POSTPONED
            continue
        # With an outlier, all but the tails fit in a quarter of the range. One count rules that out
        # for most columns.
        tail = np.ceil((mass - 1) / 100 - SLACK) + SLACK
        lower, upper = mean - (mean - low) / (_FAR + 1), mean + (high - mean) / (_FAR + 1)
        is_nearly_all_zeros = len(column) < len(masses) and weights[-1] > mass - tail
        may_clip = clip and mass > _MIN_ROWS_TO_CLIP - SLACK and not is_nearly_all_zeros
        if may_clip and _lighter_tail(known, weights, lower, upper) < tail:
            lower = _quantile(known, weights, tail, scratch)
            upper = _quantile(known, weights, mass - tail, scratch)
            reach = _FAR * (upper - lower)
            lower, upper = lower - reach, upper + reach
            if reach > 0 and (lower > low or upper < high):
                lower, upper, outliers = _inlier_range(
                    column, stored_rows, masses, class_starts, class_masses, lower, upper
                )
                if outliers:
                    low, high, notes[c, CLIPPED] = lower, upper, outliers
        # The mean serves new rows where no value was missing: a median for each would be slow.
        fill = mean if abs(mean) <= LARGEST else low / 2 + high / 2
        if n_missing:
            fill = _quantile(known, weights, mass / 2 - SLACK, scratch) / 2
            fill += _quantile(known, weights, mass / 2 + SLACK, scratch) / 2
        for i in range(len(column)):
            column[i] = _scaled(column[i] if abs(column[i]) <= LARGEST else fill, low, high)
        background[c] = _scaled(0.0, low, high)
        notes[c, LOW], notes[c, HIGH], notes[c, FILL] = low, high, _scaled(fill, low, high)


def clean_numbers(
    columns: Columns,
    indices: np.ndarray,
    masses: np.ndarray,
    clip: bool,
    find_codes: bool,
    gaps: np.ndarray,
    notes: np.ndarray,
) -> dict[int, Codes]:
    """Fill with the median, clip far outliers and scale to [0, 1].

    `gaps` runs beside the stored values, and marks those that were missing.
    """
    values, starts, rows = columns.stored
    gathered, scratch = np.empty((2, 2, columns.n_rows + 1))
    class_masses = np.add.reduceat(masses, columns.class_starts[:-1])

    def clean(part: np.ndarray, codes: np.ndarray) -> None:
        _clean(
            values,
            starts,
            rows,
            masses,
            columns.class_starts,
            class_masses,
            part,
            clip,
            codes,
            gathered,
            scratch,
            columns.background,
            gaps,
            notes,
        )

    clean(indices, usual_codes(columns.is_sparse) if find_codes else np.empty(0))
    postponed = indices[notes[indices, STATUS] == POSTPONED]
    found = {column: blank_codes(columns, column, masses) for column in postponed.tolist()}
    if found:
        clean(postponed, np.empty(0))
    return {column: codes for column, codes in found.items() if len(codes.values)}
