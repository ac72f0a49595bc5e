"""Putting new rows through what preparation learnt from the training rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from .categories import Categories
from .columns import BLOCK_CELLS, Columns
from .dataset import Matrix
from .notes import FILL, HIGH, LOW, STATUS, USABLE
from .progress import spans
from .unknowns import usual_codes


@dataclass(frozen=True, eq=False)
class Recoding:
    notes: np.ndarray
    categorical: np.ndarray  # a mask over the raw columns
    categories: Categories
    has_codes: np.ndarray  # a mask: the columns in which codes for unknown count as missing
    n_levels: np.ndarray
    is_sparse: bool

    def apply(self, X: Matrix) -> Columns:
        every = np.arange(len(self.notes))
        if self.is_sparse:
            matrix = sparse.csr_array(X.T, dtype=float, copy=True)
            matrix.sum_duplicates()
            owners, missing = np.repeat(every, np.diff(matrix.indptr)), None
            matrix.data, _ = self._prepared(matrix.data, owners)
        else:
            raw = X.T if isinstance(X, np.ndarray) else X.T.toarray()
            matrix, is_known = np.empty(raw.shape), np.empty(raw.shape, bool)
            for span in spans(len(raw), BLOCK_CELLS / max(1, X.shape[0])):
                matrix[span], is_known[span] = self._prepared(
                    raw[span].astype(float), every[span, None]
                )
            missing = None if is_known.all() else sparse.csr_array(~is_known)
        background, _ = self._prepared(np.zeros(len(every)), every)
        labels = np.zeros(X.shape[0], np.int32)
        return Columns(matrix, background, self.n_levels, labels, missing=missing)

    def _prepared(self, raw: np.ndarray, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The values, and which were known. `columns` says, by broadcasting, where each is from."""
        low, high = self.notes[columns, LOW], self.notes[columns, HIGH]
        half_range = np.where(high > low, high / 2 - low / 2, 1)
        prepared = (np.clip(raw, low, high) / 2 - low / 2) / half_range
        is_known = np.isfinite(raw)
        if self.has_codes.any():
            cells = self.has_codes[columns] & ((raw < low) | (raw > high))
            is_known[cells] &= ~np.isin(raw[cells], usual_codes(self.is_sparse))
        if self.categorical.any():
            cells = is_known & self.categorical[columns]
            keys, values = self._lookup
            wanted = np.broadcast_to(columns, raw.shape)[cells] + 1j * raw[cells]
            places = np.searchsorted(keys, wanted)
            prepared[cells], is_known[cells] = values[places], keys[places] == wanted
        prepared = np.where(is_known, prepared, self.notes[columns, FILL])
        return np.where(self.notes[columns, STATUS] == USABLE, prepared, 0.0), is_known

    @cached_property
    def _lookup(self) -> tuple[np.ndarray, np.ndarray]:
        """Each category as the complex number (column, raw value), ascending, and what it becomes.

        The last key lies beyond every column, so that every search ends on a key.
        """
        columns, raw, prepared = self.categories
        keys = np.append(columns + 1j * raw, len(self.notes))
        order = np.argsort(keys)
        return keys[order], np.append(prepared, 0)[order]
