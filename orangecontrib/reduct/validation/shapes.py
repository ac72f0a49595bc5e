"""The ways in which one column may be related to the target, each as a run of scores."""

from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from ..core.columns import Columns
from ..measures.pairs import doubled_ranks
from .chance import Scores

N_CURVES = 4


def curves(n_rows: int) -> np.ndarray:
    """A shift, a U and two waves, for each doubled rank from 0 to twice the rows.

    The shift is the normal score, and the others are Legendre polynomials, which are bounded.
    """
    quantiles = np.clip(np.arange(2 * n_rows + 1), 1, 2 * n_rows - 1) / (2 * n_rows)
    bends = [special.eval_legendre(degree, 2 * quantiles - 1) for degree in range(2, N_CURVES + 1)]
    return np.array([special.ndtri(quantiles), *bends])


class Ranked:
    """Some columns' doubled average ranks, which index the `curves`. Sparse ones stay sparse."""

    def __init__(self, columns: Columns, which: np.ndarray) -> None:
        self._pattern: sparse.csr_array | None = None
        if not columns.is_sparse:
            self._ranks = doubled_ranks(columns.block(which))
            return
        self._pattern = matrix = columns.matrix[which]
        n_stored = np.diff(matrix.indptr)
        self._owners = np.repeat(np.arange(len(which)), n_stored)
        # The cells left out join in as one value, which counts as many times as there are.
        self._ranks = _counted_ranks(
            np.concatenate([self._owners, np.arange(len(which))]),
            np.concatenate([matrix.data, columns.background[which]]),
            np.concatenate([np.ones(len(self._owners), int), columns.n_rows - n_stored]),
            columns.n_rows,
        )

    def scores(self, curve: np.ndarray) -> Scores:
        values, pattern = curve.take(self._ranks), self._pattern
        if pattern is None:
            return values
        stored, background = np.split(values, [len(self._owners)])
        contents = stored - background[self._owners], pattern.indices, pattern.indptr
        return sparse.csr_array(contents, shape=pattern.shape)


def _counted_ranks(
    owners: np.ndarray, values: np.ndarray, counts: np.ndarray, n_rows: int
) -> np.ndarray:
    order = np.lexsort((values, owners))
    owners, values = owners[order], values[order]
    is_new = np.append(True, (np.diff(owners) != 0) | (np.diff(values) != 0))
    sizes = np.add.reduceat(counts[order], np.flatnonzero(is_new))
    ends = np.cumsum(sizes) - n_rows * owners[is_new]
    ranks = np.empty(len(order), np.intp)
    ranks[order] = (2 * ends - sizes)[np.cumsum(is_new) - 1]
    return ranks


class Indicators(NamedTuple):
    """A run of scores for each category of some columns."""

    scores: sparse.csr_array
    starts: np.ndarray  # where each column's runs start
    loads: np.ndarray  # 1 less the category's share of the rows


def indicators(columns: Columns, which: np.ndarray) -> Indicators:
    """Category 0 is marked by its absence, which tests the same and keeps a sparse table sparse."""
    cells, n_levels = sparse.coo_array(columns.matrix[which]), columns.n_levels[which]
    cells.eliminate_zeros()
    starts = np.cumsum(n_levels) - n_levels
    runs = np.concatenate([starts[cells.row], starts[cells.row] + cells.data.astype(int)])
    contents = np.ones(len(runs)), (runs, np.tile(cells.col, 2))
    scores = sparse.csr_array(contents, shape=(n_levels.sum(), columns.n_rows))
    loads = 1 - np.diff(scores.indptr) / columns.n_rows
    loads[starts] = 1 - loads[starts]
    loads[loads == 1] = 0  # a category that no row has
    return Indicators(scores, starts, loads)
