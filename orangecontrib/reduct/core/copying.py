"""The one copy of the table that preparation makes: columns x rows, to be cleaned in place."""

import numpy as np
from scipy import sparse

from .compiled import kernel
from .dataset import Matrix

_TILE = 64  # rows, whose cells stay in cache while their columns are read in turn


@kernel()
def _transpose(
    cells: np.ndarray, row_starts: np.ndarray, first: int, step: int, target: np.ndarray
) -> None:
    for top in range(0, len(row_starts), _TILE):
        tile = row_starts[top : top + _TILE]
        for c in range(len(target)):
            source, column = cells[(first + c) * step :], target[c, top : top + _TILE]
            for i in range(len(tile)):
                column[i] = source[tile[i]]


def start_copy(X: Matrix, rows: np.ndarray) -> np.ndarray | sparse.csr_array:
    """A dense copy is left blank, so that each part is filled while it is in cache."""
    if isinstance(X, np.ndarray):
        return np.empty((X.shape[1], len(rows)))
    matrix = sparse.csr_array(X)[rows].T.tocsr().astype(float, copy=False)
    matrix.sum_duplicates()
    return matrix


def fill_copy(X: np.ndarray, rows: np.ndarray, span: slice, matrix: np.ndarray) -> None:
    if X.dtype != np.float64 or not X.flags.forc:
        matrix[span] = X[rows, span].T
        return
    row_step, step = (X.shape[1], 1) if X.flags.c_contiguous else (1, len(X))
    cells = X.ravel("K").view()
    cells.flags.writeable = False  # as in Orange's tables, so that one kernel serves both
    _transpose(cells, (rows * row_step).astype(np.uint64), span.start, step, matrix[span])
