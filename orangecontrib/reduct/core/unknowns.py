"""Codes for "unknown", such as 99 among answers from 1 to 5."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtri, xlogy

from .columns import Columns
from .wording import counted, listed

_NINES = [10**digits - less for digits in range(2, 10) for less in (1, 2, 3, 4)]
_REPEATED = [int(digit * digits) for digits in range(2, 7) for digit in "678"]
_DECIMAL = [9.9, 9.99, 99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99]
_LONG = [*_NINES, *_REPEATED, *_DECIMAL]
_NEGATIVE = [*range(1, 10), *_LONG, 100, 1000, 10000, 32768]
_USUAL = np.array([0, 7, 8, 9, *_LONG, *np.negative(_NEGATIVE)], float)

LEAST_STEPS = 3  # a code is this many usual steps from the nearest value
FAR_ALONE = 10  # and this many times the range of the values, if only one row holds it
MOST_ZEROS = 0.2  # more of them are amounts
_FAR = 2
_MANY_STEPS = 10
_LEAST_ROWS_IF_SHORT = 3
_LEAST_SHARE_IF_SHORT = 0.01
_LEAST_VALUES_BESIDE_ZERO = 5
_CHANCE, _CHANCE_IF_ZERO = 1e-4, 0.01  # a zero is far more often real
_LEAST_INFORMATION = 0.01  # as a share of the target's entropy


class Codes(NamedTuple):
    values: np.ndarray
    tell_target: bool  # so they are taken at face value


def usual_codes(is_sparse: bool) -> np.ndarray:
    """The zeros of a sparse table are always real."""
    return _USUAL[1:] if is_sparse else _USUAL


def _are_detached(codes: np.ndarray, masses: np.ndarray, rest: np.ndarray, total: float) -> bool:
    """Whether these values, innermost first, lie too far from the rest to belong with them."""
    if len(rest) < 2:
        return False
    spread, nearest = rest[-1] - rest[0], codes[0]
    gap, step = max(rest[0] - nearest, nearest - rest[-1]), spread / (len(rest) - 1)
    is_short = abs(nearest) <= 9
    if gap < LEAST_STEPS * step:
        return False
    if is_short and masses.sum() < max(_LEAST_ROWS_IF_SHORT, _LEAST_SHARE_IF_SHORT * total):
        return False
    if masses.max() < 2 and gap < FAR_ALONE * spread:
        return False
    if nearest == 0:
        is_rare = masses[0] <= MOST_ZEROS * total
        return is_rare and len(rest) >= _LEAST_VALUES_BESIDE_ZERO and gap >= _FAR * spread
    if nearest < 0 <= rest[0]:
        return True
    if nearest > 0 and is_short:  # only on a scale of answers
        return bool(np.all(np.diff(rest) == 1) and codes[-1] >= 9)
    return gap >= _FAR * spread or gap >= max(spread / 2, _MANY_STEPS * step)


def _detached(values: np.ndarray, masses: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """The codes among a column's distinct values, which ascend."""
    total, is_usual = masses.sum(), np.isin(values, usual)
    n_low = int(np.cumprod(is_usual & (values <= 0)).sum())
    n_high = int(np.cumprod((is_usual & (values > 0))[::-1]).sum())
    n_long = int(np.count_nonzero(values[len(values) - n_high :] > 9))
    first, last = 0, len(values)
    for start in range(n_low, 0, -1):
        rest = values[start : last - n_long]
        if _are_detached(values[:start][::-1], masses[:start][::-1], rest, total):
            first = start
            break
    for end in range(last - n_high, last):
        if _are_detached(values[end:], masses[end:], values[first:end], total):
            last = end
            break
    return np.append(values[:first], values[last:])


def _entropy(masses: np.ndarray) -> float:
    """In nats, times the total mass."""
    return float(xlogy(masses.sum(), masses.sum()) - xlogy(masses, masses).sum())


def _tells_target(
    is_coded: np.ndarray, labels: np.ndarray, masses: np.ndarray, chance: float
) -> bool:
    """Whether the rows that hold a code clearly differ in their target, by a G-test."""
    coded, others = np.bincount(labels, masses * is_coded), np.bincount(labels, masses * ~is_coded)
    entropy = _entropy(coded + others)
    information = entropy - _entropy(coded) - _entropy(others)
    is_clear = 2 * information > chdtri(len(coded) - 1, chance)
    return bool(is_clear and information >= _LEAST_INFORMATION * entropy)


def blank_codes(columns: Columns, column: int, masses: np.ndarray) -> Codes:
    """Make the codes in a column that is still raw missing, unless they tell of the target."""
    raw = columns.block(slice(column, column + 1))[0]
    known = np.isfinite(raw)
    values, places = np.unique(raw[known], return_inverse=True)
    value_masses = np.bincount(places, masses[known])
    with np.errstate(over="ignore"):
        codes = _detached(values, value_masses, usual_codes(columns.is_sparse))
    if not len(codes):
        return Codes(codes, False)
    chance = _CHANCE if codes.any() else _CHANCE_IF_ZERO
    if _tells_target(np.isin(raw, codes), columns.labels, masses, chance):
        return Codes(codes, True)
    stored, starts, _ = columns.stored
    cells = stored[starts[column] : starts[column + 1]]
    cells[np.isin(cells, codes)] = np.nan
    return Codes(codes, False)


def target_doubts(target: np.ndarray) -> list[str]:
    """Only the user can empty such cells, as every learner would read them as numbers."""
    values, counts = np.unique(target[np.isfinite(target)], return_counts=True)
    codes = _detached(values, counts, usual_codes(is_sparse=True))
    if not len(codes):
        return []
    rows = counted(int(counts[np.isin(values, codes)].sum()), "row")
    return [
        f"In {rows} the target is {listed((f'{code:g}' for code in codes), len(codes))}, far from "
        "all its other values. If that is a code for “unknown”, empty those cells: as a number it "
        "spoils every score."
    ]
