"""The form in which every measure reads a table."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from .dataset import take
from .progress import spans

BLOCK_CELLS = 1 << 17


@dataclass(frozen=True, eq=False)
class Columns:
    """A table stored column by column, its rows grouped by class.

    Numeric columns lie in [0, 1]; categorical ones hold the codes 0, 1, 2, ...
    A sparse table stays sparse, and is read a block of columns at a time.
    """

    matrix: np.ndarray | sparse.csr_array  # columns x rows
    background: np.ndarray  # per column, the value of the cells that a sparse matrix leaves out
    n_levels: np.ndarray  # per column, the number of categories, or 0 if it is numeric
    labels: np.ndarray  # per row, the class code, ascending; for a numeric target, its bin
    weights: np.ndarray | None = None  # per row, above 0
    groups: np.ndarray | None = None  # per row, a code shared by the rows that belong together
    target: np.ndarray | None = None  # per row, if the target is numeric
    time: np.ndarray | None = None  # per row, if training must precede testing
    missing: sparse.csr_array | None = None  # columns x rows: the cells that were filled

    @property
    def n_columns(self) -> int:
        return self.matrix.shape[0]

    @property
    def n_rows(self) -> int:
        return self.matrix.shape[1]

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.matrix, np.ndarray)

    @cached_property
    def class_starts(self) -> np.ndarray:
        """Class k occupies the rows class_starts[k] to class_starts[k + 1]."""
        return np.concatenate([[0], np.cumsum(np.bincount(self.labels))])

    @property
    def row_weights(self) -> np.ndarray:
        return np.ones(self.n_rows) if self.weights is None else self.weights

    @cached_property
    def class_weights(self) -> np.ndarray:
        """Each class's summed weight, which without weights is its number of rows."""
        return np.bincount(self.labels, self.weights).astype(float)

    @cached_property
    def stored(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The stored values end to end, where each column starts, and their rows if sparse."""
        matrix = self.matrix
        if isinstance(matrix, np.ndarray):
            starts = np.arange(self.n_columns + 1) * self.n_rows
            return matrix.reshape(-1), starts, np.empty(0, np.int32)
        return matrix.data, matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32)

    def blocks(self) -> list[slice]:
        """Runs of columns small enough to be made dense."""
        return spans(self.n_columns, BLOCK_CELLS / self.n_rows)

    def block(self, columns: slice | np.ndarray) -> np.ndarray:
        """These columns as a dense columns x rows array, which must not be modified."""
        part = self.matrix[columns]
        if isinstance(part, np.ndarray):
            return part
        dense = np.repeat(self.background[columns, None], self.n_rows, axis=1)
        dense[np.repeat(np.arange(len(dense)), np.diff(part.indptr)), part.indices] = part.data
        return dense

    def take_rows(self, rows: np.ndarray) -> "Columns":
        """These rows, which must come grouped by class; the scale stays as it is."""
        matrix, labels = self.matrix, self.labels[rows]
        if isinstance(matrix, np.ndarray):
            matrix = matrix.take(rows, axis=1)
        else:
            matrix = matrix[:, rows].sorted_indices()
        return replace(
            self,
            matrix=matrix,
            labels=np.cumsum(np.diff(labels, prepend=labels[:1]) != 0, dtype=np.int32),
            weights=take(self.weights, rows),
            groups=take(self.groups, rows),
            target=take(self.target, rows),
            time=take(self.time, rows),
            missing=None if self.missing is None else self.missing[:, rows].sorted_indices(),
        )

    def take_columns(self, columns: np.ndarray) -> "Columns":
        return replace(
            self,
            matrix=self.matrix[columns],
            background=self.background[columns],
            n_levels=self.n_levels[columns],
            missing=None if self.missing is None else self.missing[columns],
        )
