"""Distances between rows, on standardized columns."""

import numpy as np
from scipy import sparse

from .columns import Columns

# Two differing categories lie as far apart as two rows of a standardized column do on average.
CATEGORY_GAP = 2.0


def _shifted(columns: Columns) -> np.ndarray | sparse.csr_array:
    """The matrix, with a sparse one's values measured from the cells that it leaves out."""
    if isinstance(columns.matrix, np.ndarray):
        return columns.matrix
    matrix = columns.matrix.copy()
    matrix.data -= np.repeat(columns.background, np.diff(matrix.indptr))
    return matrix


def gap_scales(columns: Columns) -> np.ndarray:
    """What each column's squared gaps are multiplied by."""
    matrix = _shifted(columns)
    if isinstance(matrix, np.ndarray):
        squares = np.einsum("cr,cr->c", matrix, matrix)
    else:
        squares = matrix.power(2).sum(axis=1)
    variances = squares / columns.n_rows - (matrix.sum(axis=1) / columns.n_rows) ** 2
    scales = 1 / np.where(variances > 1e-13, variances, np.inf)
    return np.where(columns.n_levels > 0, CATEGORY_GAP, scales)


class Distances:
    """Squared distances from any rows to those of `columns`, by matrix products."""

    def __init__(self, columns: Columns) -> None:
        self.scales = gap_scales(columns)
        self._categorical = np.flatnonzero(columns.n_levels)
        self._numeric_scales = np.where(columns.n_levels > 0, 0.0, self.scales)
        self._matrix, self._indicators = _shifted(columns), self._one_hot(columns)
        self._lengths = self._squared_lengths(self._matrix)

    def _squared_lengths(self, matrix: np.ndarray | sparse.csr_array) -> np.ndarray:
        if isinstance(matrix, np.ndarray):
            return np.einsum("c,cr,cr->r", self._numeric_scales, matrix, matrix)
        return self._numeric_scales @ matrix.power(2)

    def _one_hot(self, columns: Columns) -> np.ndarray:
        n_levels = columns.n_levels[self._categorical]
        places = columns.block(self._categorical).astype(int)
        places += (np.cumsum(n_levels) - n_levels)[:, None]
        indicators = np.zeros((n_levels.sum(), columns.n_rows), np.float32)
        indicators[places, np.arange(columns.n_rows)] = 1
        return indicators

    def of(self, others: Columns) -> np.ndarray:
        """The others' rows x our rows."""
        matrix = _shifted(others)
        if isinstance(matrix, np.ndarray):
            squares = (matrix.T * (-2 * self._numeric_scales)) @ self._matrix
        else:
            scaled = matrix.multiply(-2 * self._numeric_scales[:, None])
            squares = (scaled.T.tocsr() @ self._matrix).toarray()
        squares += self._lengths
        squares += self._squared_lengths(matrix)[:, None]
        if len(self._categorical):
            alike = self._one_hot(others).T @ self._indicators
            squares += CATEGORY_GAP * (len(self._categorical) - alike)
        return np.maximum(squares, 0, out=squares)
