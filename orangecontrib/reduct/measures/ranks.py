"""Sorted columns and rank correlation."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy import sparse

from ..core.columns import Columns
from ..core.compiled import kernel
from ..core.progress import parallel_map
from .centres import whole_weights
from .value_lists import ValueLists

SORT_WORK = 20


@kernel()
def _unit_ranks(
    values: np.ndarray, order: np.ndarray, weights: np.ndarray, total: float, ranks: np.ndarray
) -> None:
    """Average ranks with weighted mean 0 and weighted length 1, or all 0 in a constant column."""
    n_rows = values.shape[1]
    for c in range(len(values)):
        first, below, tied, squares = 0, 0.0, 0.0, 0.0
        for last in range(1, n_rows + 1):
            tied += weights[order[c, last - 1]]
            if last == n_rows or values[c, order[c, last]] != values[c, order[c, first]]:
                rank = 2 * below + tied - total
                for position in range(first, last):
                    ranks[c, order[c, position]] = rank
                squares += tied * rank * rank
                first, below, tied = last, below + tied, 0.0
        scale = 1 / np.sqrt(squares) if squares else 0.0
        for i in range(n_rows):
            ranks[c, i] *= scale


class SortedBlock:
    """A few columns, with each one's rows in ascending order."""

    def __init__(self, values: np.ndarray, weights: np.ndarray) -> None:
        self.values, self._weights = values, weights
        self.order = np.argsort(self.values, axis=1).astype(np.int32)

    @cached_property
    def ranks(self) -> np.ndarray:
        ranks = np.empty(self.values.shape)
        _unit_ranks(self.values, self.order, self._weights, self._weights.sum(), ranks)
        return ranks


class SortedColumns:
    """Sorts each block once. A sparse table's blocks are dropped after use, to stay sparse."""

    def __init__(self, columns: Columns) -> None:
        self.columns, self.weights = columns, whole_weights(columns).astype(float)
        self.lists = ValueLists(columns)
        self._blocks: dict[int, SortedBlock] = {}

    def map(self, measure: Callable[[SortedBlock], np.ndarray], cell_work: float) -> np.ndarray:
        """Join the blocks' results along their last axis."""

        def measure_span(span: slice) -> np.ndarray:
            block = self._blocks.get(span.start) or SortedBlock(
                self.columns.block(span), self.weights
            )
            if not self.columns.is_sparse:
                self._blocks[span.start] = block
            return measure(block)

        cell_work += 0 if self._blocks else SORT_WORK
        work = cell_work * self.columns.n_rows * self.columns.n_columns
        return np.hstack(list(parallel_map(measure_span, self.columns.blocks(), work)))

    @cached_property
    def _sparse_ranks(self) -> sparse.csr_array:
        """The ranks less that of each column's background, which keeps them sparse."""
        levels, n_columns = self.lists.levels, self.columns.n_columns
        shares = self.weights / self.weights.sum()
        owners = np.repeat(np.arange(n_columns), np.diff(levels.column_starts))
        sizes, is_low = np.diff(levels.level_starts), levels.values < levels.background[owners]
        tied = np.bincount(np.repeat(np.arange(len(sizes)), sizes), shares[levels.rows])
        blank = np.maximum(0, 1 - np.bincount(owners, tied, n_columns))
        blank_rank = np.bincount(owners, tied * is_low, n_columns) + (blank - 1) / 2
        before = np.append(0, np.cumsum(tied))
        below = before[:-1] - before[levels.column_starts[owners]] + blank[owners] * ~is_low
        ranks = below + (tied - 1) / 2
        variances = np.bincount(owners, tied * ranks**2, n_columns) + blank * blank_rank**2
        lengths = np.sqrt(variances * self.weights.sum())[owners]
        shifted = (ranks - blank_rank[owners]) / np.where(lengths > 0, lengths, np.inf)
        stored = (np.repeat(shifted, sizes), levels.rows, levels.level_starts[levels.column_starts])
        return sparse.csr_array(stored, shape=self.columns.matrix.shape)

    def unit_ranks(self) -> np.ndarray:
        """Rows x columns, such that two columns' product is their rank correlation."""
        ranks = self.map(lambda block: block.ranks.T, 1) * np.sqrt(self.weights)[:, None]
        ranks[:, self.columns.n_levels > 2] = np.nan
        return np.ascontiguousarray(ranks)

    def spearman(self, column: int) -> np.ndarray:
        """Every column's rank correlation with this one; NaN where categories have no order."""
        ranks = SortedBlock(self.lists.column(column)[None], self.weights).ranks[0]
        weighted = ranks * self.weights
        if self.columns.is_sparse:  # `weighted` sums to 0, so the shift changes no product
            correlations = self._sparse_ranks @ weighted
        else:
            correlations = self.map(lambda block: np.einsum("ci,i->c", block.ranks, weighted), 0.3)
        unordered = self.columns.n_levels > 2
        correlations[unordered | unordered[column]] = np.nan
        return correlations
