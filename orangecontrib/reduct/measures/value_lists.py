"""Columns with few distinct values, as lists of the rows that hold each value.

One value of each column, its background, is not listed, so a sparse column stays sparse.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..core.columns import BLOCK_CELLS, Columns
from ..core.progress import parallel_map, spans

LEAST_PAIRS = 2e7  # rows x rows x columns; fewer are quicker to compare than to list
_PROBED_ROWS, _MOST_PROBED_VALUES = 64, 20
_SPARSE_SHARE = 0.1


class ExactLevels(NamedTuple):
    """A level is one of a column's values. A column's levels ascend."""

    column_starts: np.ndarray  # into the levels
    values: np.ndarray  # per level
    level_starts: np.ndarray  # into the rows
    rows: np.ndarray
    background: np.ndarray  # per column


class _Part(NamedTuple):
    owners: np.ndarray  # per level, its column
    values: np.ndarray
    sizes: np.ndarray
    rows: np.ndarray


def _find_levels(owners: np.ndarray, values: np.ndarray, rows: np.ndarray) -> _Part:
    """From cells that are sorted by column, and then by value."""
    is_first = np.ones(len(rows), bool)
    is_first[1:] = (owners[1:] != owners[:-1]) | (values[1:] != values[:-1])
    firsts = np.flatnonzero(is_first)
    sizes = np.diff(firsts, append=len(rows))
    return _Part(owners[firsts], values[firsts], sizes, rows.astype(np.int32))


class ValueLists:
    """Lists every column of a sparse table, and those of a dense one that seem to repeat much."""

    def __init__(self, columns: Columns) -> None:
        self.columns = columns

    @cached_property
    def _probe(self) -> np.ndarray:
        """Each column of a dense table at a few rows, sorted."""
        rows = np.linspace(0, self.columns.n_rows - 1, _PROBED_ROWS).astype(int)
        return np.sort(self.columns.matrix[:, rows], axis=1)

    @cached_property
    def is_listed(self) -> np.ndarray:
        n_columns, n_rows = self.columns.n_columns, self.columns.n_rows
        if self.columns.is_sparse:
            return np.ones(n_columns, bool)
        if n_rows < 4 * _PROBED_ROWS or n_rows**2 * n_columns < LEAST_PAIRS:
            return np.zeros(n_columns, bool)
        return np.count_nonzero(np.diff(self._probe), axis=1) < _MOST_PROBED_VALUES

    @cached_property
    def n_pairs_saved(self) -> int:
        """The most comparisons of two rows that the lists can save; 0 if too few to be worth it."""
        n_pairs = int(np.count_nonzero(self.is_listed)) * self.columns.n_rows**2
        return n_pairs if n_pairs >= LEAST_PAIRS else 0

    @cached_property
    def levels(self) -> ExactLevels:
        columns = self.columns
        if columns.is_sparse:
            background, list_columns = columns.background, self._list_sparse
            longest = BLOCK_CELLS * columns.n_columns / (1 + columns.matrix.size)
        else:
            background, list_columns = self._probe[:, _PROBED_ROWS // 2].copy(), self._list_dense
            longest = BLOCK_CELLS / columns.n_rows
        listed = np.flatnonzero(self.is_listed)
        blocks = [listed[span] for span in spans(len(listed), longest)]
        parts = parallel_map(list_columns, blocks, len(blocks) * BLOCK_CELLS * 20)
        owners, values, sizes, rows = map(np.concatenate, zip(*parts, strict=True))
        column_starts = owners.searchsorted(np.arange(columns.n_columns + 1))
        return ExactLevels(column_starts, values, np.append(0, np.cumsum(sizes)), rows, background)

    def _list_sparse(self, features: np.ndarray) -> _Part:
        block = self.columns.matrix[features]
        owners = np.repeat(features, np.diff(block.indptr))
        cells = np.lexsort([block.data, owners])
        cells = cells[block.data[cells] != self.columns.background[owners]]
        return _find_levels(owners[cells], block.data[cells], block.indices[cells])

    def _list_dense(self, features: np.ndarray) -> _Part:
        block = self.columns.block(features)
        rows = np.argsort(block, axis=1)
        values = np.take_along_axis(block, rows, axis=1)
        stands_out = values != self._probe[features, _PROBED_ROWS // 2, None]
        owners = np.repeat(features, stands_out.sum(axis=1))
        return _find_levels(owners, values[stands_out], rows[stands_out])

    def column(self, column: int) -> np.ndarray:
        """One column's values. For a sparse table this is far quicker than a block of one."""
        matrix = self.columns.matrix
        if isinstance(matrix, np.ndarray):
            return matrix[column]
        stored = slice(matrix.indptr[column], matrix.indptr[column + 1])
        values = np.full(self.columns.n_rows, self.columns.background[column])
        values[matrix.indices[stored]] = matrix.data[stored]
        return values

    @cached_property
    def n_values(self) -> np.ndarray:
        """Per column, the distinct values with the background."""
        return np.diff(self.levels.column_starts) + 1.0

    @cached_property
    def n_stored(self) -> np.ndarray:
        """Per column, the rows off the background."""
        return np.diff(self.levels.level_starts[self.levels.column_starts]).astype(float)

    @property
    def are_sparse(self) -> bool:
        """Whether most columns are listed, and lie at their background in nearly all rows."""
        if not self.n_pairs_saved:
            return False
        is_sparse = self.is_listed & (self.n_stored < _SPARSE_SHARE * self.columns.n_rows)
        return bool(is_sparse.mean() > 0.5)
