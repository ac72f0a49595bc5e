"""A table as the rows of each level, that is of each interval or category, of each column."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..core.columns import BLOCK_CELLS, Columns
from ..core.compiled import kernel
from ..core.progress import parallel_map, short_calls
from .caim import MOST_CLASSES, Cutting, discretize, plan_cutting, stored_in

_CUTTING_WORK, _GROUPING_WORK, _BIT_WORK = 30, 3, 2  # per stored value


class Levels(NamedTuple):
    """A column's first level is its most frequent one, and lists no rows: they are all the others.

    That keeps a sparse table sparse. Kernels are compiled apart for tables with and without
    weights, so that the second kind counts in whole numbers and looks its logarithms up.
    """

    column_starts: np.ndarray  # into the levels
    sizes: np.ndarray  # per level, its number of rows, or their weight
    row_starts: np.ndarray  # per level, into `rows`
    rows: np.ndarray
    weights: np.ndarray | None  # per row, with a mean of 1, so that they too sum to the row count
    k_log_k: np.ndarray | None  # without weights, for k = 0 to the number of rows


class Cuts(NamedTuple):
    """Where the numeric columns were cut."""

    starts: np.ndarray  # per column, into `points`
    points: np.ndarray

    def of(self, column: int) -> np.ndarray:
        return self.points[self.starts[column] : self.starts[column + 1]]


class _Grouped(NamedTuple):
    n_levels: np.ndarray  # per column
    sizes: np.ndarray  # per level, the number of rows that it lists
    rows: np.ndarray


def k_log_k(k: np.ndarray) -> np.ndarray:
    return k * np.log2(np.where(k > 0, k, 1))


def starts_of(lengths: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths)])


@kernel()
def _group_rows(
    codes: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    background_codes: np.ndarray,
    whole: np.ndarray,
    scratch: np.ndarray,
    out: _Grouped,
) -> None:
    """List each column's levels. `whole` has room for one column, and `scratch` is all zeros.

    Levels go in order of appearance, so columns that group the rows alike come out identical.
    """
    counts, seen, cursor = scratch[0], scratch[1], scratch[2]
    level = end = 0
    for c in range(len(background_codes)):
        column, own_rows = codes[starts[c] : starts[c + 1]], rows[starts[c] : starts[c + 1]]
        mostly_left_out = 2 * len(column) < len(whole)
        found = 0
        if mostly_left_out:
            seen[0], counts[background_codes[c]], found = background_codes[c], len(whole), 1
        elif len(own_rows):
            for i in range(len(whole)):
                whole[i] = background_codes[c]
            for i in range(len(column)):
                whole[own_rows[i]] = column[i]
            column = whole
        for code in column:
            seen[found] = code
            found += counts[code] == 0
            counts[code] += 1
        mode = seen[0]
        for position in range(found):
            if counts[seen[position]] > counts[mode]:
                mode = seen[position]
        out.n_levels[c], out.sizes[level] = found, 0
        level += 1
        for position in range(found):
            code = seen[position]
            if code != mode:
                out.sizes[level], cursor[code] = counts[code], end
                end += counts[code]
                level += 1
            counts[code] = 0
        cursor[mode] = end  # the first level's rows land past the end, and are dropped
        for i in range(len(column)):
            out.rows[np.uint64(cursor[column[i]])] = own_rows[i] if mostly_left_out else i
            cursor[column[i]] += 1


def _group_span(
    columns: Columns, span: slice, cutting: Cutting, weights: np.ndarray | None
) -> tuple[np.ndarray, ...]:
    codes, background_codes, n_cuts, cuts = discretize(columns, span, cutting)
    _, starts, stored_rows = stored_in(columns, span)
    n_codes = int(max(codes.max(initial=0), background_codes.max())) + 1
    out = _Grouped(
        np.empty(len(n_cuts), np.int64),
        np.empty(len(codes) + len(n_cuts), np.int64),
        np.empty(2 * len(codes) if columns.is_sparse else len(codes), np.uint32),
    )
    whole, scratch = np.empty(columns.n_rows, np.uint32), np.zeros((3, n_codes + 1), np.int64)
    _group_rows(codes, starts, stored_rows, background_codes, whole, scratch, out)
    listed = out.sizes[: out.n_levels.sum()].copy()
    rows = out.rows[: listed.sum()].copy()
    sizes = listed.copy()
    if weights is not None:
        owners = np.repeat(np.arange(len(listed)), listed)
        sizes = np.bincount(owners, weights[rows], len(listed)).astype(float)
    modes = starts_of(out.n_levels)[:-1]
    sizes[modes] = columns.n_rows - np.add.reduceat(sizes, modes)
    return out.n_levels, sizes, listed, rows, n_cuts, cuts


def group_levels(columns: Columns) -> tuple[Levels, Cuts]:
    """Cut the numeric columns and list the levels, at a cost that follows the stored values."""
    cutting = plan_cutting(columns)
    weights = None
    if columns.weights is not None and np.ptp(columns.weights) > 0:
        weights = columns.weights / columns.weights.mean()
    lengths = np.diff(columns.stored[1]) + MOST_CLASSES
    blocks = (np.cumsum(lengths) - lengths) // BLOCK_CELLS
    bounds = [0, *(np.flatnonzero(np.diff(blocks)) + 1), columns.n_columns]
    spans = [slice(first, last) for first, last in pairwise(bounds)]
    work = lengths @ np.where(columns.n_levels == 0, _CUTTING_WORK, _GROUPING_WORK)
    parts = parallel_map(lambda span: _group_span(columns, span, cutting, weights), spans, work)
    n_levels, sizes, listed, rows, n_cuts, cuts = map(np.concatenate, zip(*parts, strict=True))
    table = k_log_k(np.arange(columns.n_rows + 1)) if weights is None else None
    levels = Levels(starts_of(n_levels), sizes, starts_of(listed), rows, weights, table)
    return levels, Cuts(starts_of(n_cuts), cuts)


@kernel()
def _write_codes(levels: Levels, columns: np.ndarray, codes: np.ndarray) -> None:
    for position in range(len(columns)):
        mode, own = levels.column_starts[columns[position]], codes[position]
        for level in range(mode + 1, levels.column_starts[columns[position] + 1]):
            for row in levels.rows[levels.row_starts[level] : levels.row_starts[level + 1]]:
                own[row] = level - mode


def level_codes(levels: Levels, columns: np.ndarray, n_rows: int) -> np.ndarray:
    """Columns x rows: each cell's level within its column."""
    codes = np.zeros((len(columns), n_rows), np.uint32)
    _write_codes(levels, columns, codes)
    return codes


@kernel()
def _fill_bits(
    levels: Levels, first: int, last: int, all_rows: np.ndarray, bits: np.ndarray
) -> None:
    for c in range(first, last):
        mode = levels.column_starts[c]
        for word in range(len(bits)):
            bits[word, mode] = all_rows[word]
        for level in range(mode + 1, levels.column_starts[c + 1]):
            for row in levels.rows[levels.row_starts[level] : levels.row_starts[level + 1]]:
                bits[row >> 6, level] |= 1 << (row & 63)
            for word in range(len(bits)):
                bits[word, mode] ^= bits[word, level]


def level_bits(levels: Levels, n_rows: int) -> np.ndarray:
    """Words x levels: the rows of each level as a bitset."""
    all_rows = np.full(-(-n_rows // 64), -1, np.int64)
    if n_rows % 64:
        all_rows[-1] = (1 << n_rows % 64) - 1
    bits = np.zeros((len(all_rows), len(levels.sizes)), np.int64)

    def fill(span: slice) -> None:
        _fill_bits(levels, span.start, span.stop, all_rows, bits)

    work = _BIT_WORK * (len(levels.rows) + bits.size)
    list(parallel_map(fill, short_calls(len(levels.column_starts) - 1, work), work))
    return bits
