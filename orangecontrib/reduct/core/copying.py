"""The one copy of the table that preparation makes: columns x rows, to be cleaned in place."""

import numpy as np
from scipy import sparse

from .compiled import kernel
from .dataset import Matrix

_TILE_ROWS, _TILE_COLUMNS = 16, 256  # a tile stays in cache while its columns are read in turn


@kernel()
def _transpose(
    cells: np.ndarray, row_starts: np.ndarray, first: int, step: int, target: np.ndarray
) -> None:
    for left in range(0, len(target), _TILE_COLUMNS):
        for top in range(0, len(row_starts), _TILE_ROWS):
            bottom = min(top + _TILE_ROWS, len(row_starts))
            for c in range(left, min(left + _TILE_COLUMNS, len(target))):
                offset = np.uint64((first + c) * step)
                for i in range(np.uint64(top), np.uint64(bottom)):
                    target[np.uint64(c), i] = cells[offset + row_starts[i]]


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
