"""Giving categories the codes 0, 1, 2, ... in place, and filling with the most frequent one."""

from typing import NamedTuple

import numpy as np

from .cleaning import LARGEST, SLACK
from .columns import Columns
from .compiled import kernel
from .notes import CONSTANT, EMPTY, FILL, FILLED, HIGH, LOW, POSTPONED, STATUS, USABLE

_FARTHEST = 2**52  # whole numbers from here on are postponed like fractions
_WIDEST_TABLE = 1024  # or the number of rows, if that is more


class Categories(NamedTuple):
    """The categories of several columns, end to end."""

    columns: np.ndarray
    raw: np.ndarray
    prepared: np.ndarray


def join(parts: list[Categories]) -> Categories:
    """One column's categories stay together, in the order of their codes."""
    nothing = Categories(np.empty(0, int), np.empty(0), np.empty(0))
    return Categories(*map(np.concatenate, zip(nothing, *parts, strict=True)))


@kernel()
def _recode(
    values: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    masses: np.ndarray,
    all_mass: float,
    columns: np.ndarray,
    table: np.ndarray,
    raw: np.ndarray,
    n_levels: np.ndarray,
    gaps: np.ndarray,
    notes: np.ndarray,
) -> None:
    """Columns that are not whole numbers within the table's width are postponed.

    The others' categories are written to `raw`, in the order of their codes.
    """
    n_written = 0
    for c in columns:
        column, stored_rows = values[starts[c] : starts[c + 1]], rows[starts[c] : starts[c + 1]]
        dense, n_missing, n_fractions = len(column) == len(masses), 0, 0
        low, high = (_FARTHEST, -_FARTHEST) if dense else (0, 0)
        for i in range(len(column)):  # in integers and without branches, it runs on vectors
            is_known = abs(column[i]) <= LARGEST
            whole = int(column[i] if abs(column[i]) < _FARTHEST else 0.0)
            low, high = (
                min(low, whole if is_known else _FARTHEST),
                max(high, whole if is_known else -_FARTHEST),
            )
            n_fractions += is_known & (whole != column[i])
            n_missing += not is_known
        if n_fractions or high - low >= len(table):
            notes[c, STATUS] = POSTPONED
            continue
        width, zeros = max(high - low + 1, 0), all_mass
        for slot in range(width):
            table[slot] = 0.0
        for i in range(len(column)):
            mass = masses[np.uint64(i if dense else stored_rows[i])]
            zeros -= mass
            if abs(column[i]) <= LARGEST:
                table[np.uint64(int(column[i]) - low)] += mass
            else:
                gaps[starts[c] + i] = True
        if not dense:
            table[-low] += max(zeros, SLACK)
        # Zero comes first, so that the cells that a sparse matrix leaves out have the code 0.
        found = 1 if low <= 0 <= high and table[-low] > 0 else 0
        mode, most = 0, 0.0
        for slot in range(width):
            if table[slot] > 0:
                code = found if slot + low else 0
                found += slot + low != 0
                if table[slot] > most + SLACK:
                    mode, most = code, table[slot]
                table[slot], raw[n_written + code] = code, slot + low
        n_written += found
        fill = 1 if found == 1 else mode  # with one category, only whether it is filled in can vary
        if n_missing or low or found < width:  # or else the values are their own codes
            for i in range(len(column)):
                column[i] = table[int(column[i]) - low] if abs(column[i]) <= LARGEST else fill
        n_levels[c], notes[c, FILLED], notes[c, FILL] = found, n_missing, fill
        notes[c, STATUS] = EMPTY
        if found:
            notes[c, LOW], notes[c, HIGH] = low, high
            notes[c, STATUS] = USABLE if found > 1 or n_missing else CONSTANT


def clean_categories(
    columns: Columns, indices: np.ndarray, masses: np.ndarray, gaps: np.ndarray, notes: np.ndarray
) -> list[Categories]:
    """The codes follow the raw values in ascending order, except that zero comes first.

    `gaps` runs beside the stored values, and marks those that were missing.
    """
    values, starts, rows = columns.stored
    table = np.empty(max(_WIDEST_TABLE, columns.n_rows + 1))

    def recode(part: np.ndarray) -> Categories:
        raw = np.empty(np.sum(starts[part + 1] - starts[part] + 1))
        n_levels = columns.n_levels
        _recode(values, starts, rows, masses, masses.sum(), part, table, raw, n_levels, gaps, notes)
        counts = n_levels[part]
        codes = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
        lone = part[counts == 1]
        n_levels[lone] = np.where(notes[lone, STATUS] == USABLE, 2, 0)
        return Categories(np.repeat(part, counts), raw[: len(codes)].copy(), codes.astype(float))

    found = [recode(indices)]
    for c in indices[notes[indices, STATUS] == POSTPONED]:
        column = values[starts[c] : starts[c + 1]]
        known = np.isfinite(column)
        distinct = np.union1d(column[known], 0)
        zero = np.searchsorted(distinct, 0)
        column[known] = np.searchsorted(distinct, column[known]) - zero
        ranked = recode(np.array([c]))
        found.append(ranked._replace(raw=distinct[ranked.raw.astype(int) + zero]))
    return found
