"""Sorted columns and rank correlation."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy import sparse

from ..core.columns import Columns
from ..core.compiled import kernel
from ..core.progress import checkpoint, parallel_map

SORT_WORK = 20


@kernel()
def _centred_ranks(values: np.ndarray, order: np.ndarray, ranks: np.ndarray) -> None:
    """Twice the average rank, less its mean: whole numbers, exact in single precision."""
    n_rows = values.shape[1]
    for c in range(len(values)):
        first = 0
        for last in range(1, n_rows + 1):
            if last == n_rows or values[c, order[c, last]] != values[c, order[c, first]]:
                for position in range(first, last):
                    ranks[c, order[c, position]] = first + last - n_rows
                first = last


@kernel(fastmath={"reassoc", "contract"})
def _correlations(ranks: np.ndarray, other: np.ndarray, out: np.ndarray) -> None:
    for c in range(len(ranks)):
        product = squares = other_squares = 0.0
        for i in range(len(other)):
            a, b = np.float64(ranks[c, i]), np.float64(other[i])
            product += a * b
            squares += a * a
            other_squares += b * b
        out[c] = product / np.sqrt(squares * other_squares) if product else 0.0


class SortedBlock:
    """A few columns, with each one's rows in ascending order."""

    def __init__(self, columns: Columns, span: slice) -> None:
        self.values = columns.block(span)
        self.n_levels = columns.n_levels[span]
        self.order = np.argsort(self.values, axis=1).astype(np.int32)

    @cached_property
    def ranks(self) -> np.ndarray:
        ranks = np.empty(self.values.shape, np.float32)
        _centred_ranks(self.values, self.order, ranks)
        return ranks


class SortedColumns:
    """Sorts each block once. A sparse table's blocks are dropped after use, to stay sparse."""

    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self._blocks: dict[int, SortedBlock] = {}
        self._correlations: dict[int, np.ndarray] = {}

    def map(self, measure: Callable[[SortedBlock], np.ndarray], cell_work: float) -> np.ndarray:
        """Join the blocks' results along their last axis."""

        def measure_span(span: slice) -> np.ndarray:
            block = self._blocks.get(span.start) or SortedBlock(self.columns, span)
            if not self.columns.is_sparse:
                self._blocks[span.start] = block
            return measure(block)

        cell_work += 0 if self._blocks else SORT_WORK
        work = cell_work * self.columns.n_rows * self.columns.n_columns
        return np.hstack(list(parallel_map(measure_span, self.columns.blocks(), work)))

    @cached_property
    def _sparse_ranks(self) -> tuple[sparse.csr_array, np.ndarray]:
        """The ranks less each column's median, which keeps them sparse, and their lengths."""
        parts, lengths = [], []
        for span in self.columns.blocks():
            ranks = SortedBlock(self.columns, span).ranks.astype(float)
            parts.append(sparse.csr_array(ranks - np.median(ranks, axis=1, keepdims=True)))
            lengths.append(np.linalg.norm(ranks, axis=1))
            checkpoint()
        return sparse.vstack(parts), np.concatenate(lengths)

    def _correlate(self, other: np.ndarray) -> np.ndarray:
        if self.columns.is_sparse:  # `other` sums to 0, so the shift changes no product
            ranks, lengths = self._sparse_ranks
            return ranks @ other / np.maximum(1, lengths * np.linalg.norm(other.astype(float)))

        def correlate(block: SortedBlock) -> np.ndarray:
            out = np.empty(len(block.values))
            _correlations(block.ranks, other, out)
            return out

        return self.map(correlate, cell_work=0.3)

    def spearman(self, column: int) -> np.ndarray:
        """Every column's rank correlation with this one; NaN where categories have no order."""
        if column not in self._correlations:
            other = SortedBlock(self.columns, slice(column, column + 1)).ranks[0]
            correlations, unordered = self._correlate(other), self.columns.n_levels > 2
            correlations[unordered | unordered[column]] = np.nan
            self._correlations[column] = correlations
        return self._correlations[column]
