"""Joint entropies, each by the way of counting that is quickest for the table."""

from functools import cached_property, partial

import numpy as np
from scipy import sparse

from ..core.compiled import Kernel
from ..core.progress import parallel_map, short_calls
from . import counting
from .levels import Levels, k_log_k, level_bits, level_codes

_MOST_BITSET_WORDS = 1 << 25
_LOGARITHM_WORK = 6


class JointCounter:
    """Counts probes against a table's columns, and yields probes x columns sums of k log k."""

    def __init__(self, levels: Levels, n_rows: int) -> None:
        self.levels, self.n_rows, self.n_columns = levels, n_rows, len(levels.column_starts) - 1
        self._cell_work = 1 if levels.weights is None else _LOGARITHM_WORK

    def _row_work(self, n_codes: float) -> float:
        n_levels, n_listed = len(self.levels.sizes), len(self.levels.rows)
        return 0.6 * n_listed + self._cell_work * min(n_codes * n_levels, n_listed) + 5 * n_levels

    def _bit_work(self, n_codes: float) -> float:
        n_levels, n_words = len(self.levels.sizes), -(-self.n_rows // 64)
        if self.levels.weights is not None or n_levels * n_words > _MOST_BITSET_WORDS:
            return np.inf
        return n_codes * n_levels * (0.3 + 0.06 * n_words)

    @cached_property
    def _shared_work(self) -> float:
        shared_rows = len(self.levels.rows) ** 2 / (self.n_rows * self.n_columns)
        return self._cell_work * (self.n_columns + 15 * shared_rows)

    @cached_property
    def column_work(self) -> float:
        """The work of counting a typical column against all."""
        n_codes = len(self.levels.sizes) / self.n_columns
        return min(self._row_work(n_codes), self._bit_work(n_codes), self._shared_work)

    @cached_property
    def _bits(self) -> np.ndarray:
        return level_bits(self.levels, self.n_rows)

    @cached_property
    def _row_index(self) -> counting.RowIndex:
        levels, modes = self.levels, self.levels.column_starts[:-1]
        marks = (np.ones(len(levels.rows), bool), levels.rows, levels.row_starts)
        by_row = sparse.csr_array(marks, shape=(len(levels.sizes), self.n_rows)).tocsc()
        sizes = levels.sizes.copy()
        sizes[modes] = 0
        return counting.RowIndex(
            starts=by_row.indptr.astype(np.int64),
            levels=by_row.indices.astype(np.uint32),
            columns=np.repeat(np.arange(self.n_columns, dtype=np.uint32), self.n_levels),
            listed=np.add.reduceat(sizes, modes),
            listed_sums=np.add.reduceat(k_log_k(sizes), modes),
        )

    @cached_property
    def n_levels(self) -> np.ndarray:
        return np.diff(self.levels.column_starts)

    def _run(
        self, count: Kernel, probes: np.ndarray, firsts: np.ndarray, probe_work: float
    ) -> np.ndarray:
        sums = np.empty((len(probes), self.n_columns))
        work = probe_work * (len(probes) - firsts.sum() / self.n_columns)

        def count_span(span: slice) -> None:
            count(self.levels, probes, np.maximum(firsts, span.start), span.stop, sums)

        # Several probes are a share of some larger work, which has been cut up already.
        spans = (
            short_calls(self.n_columns, work) if len(probes) == 1 else [slice(0, self.n_columns)]
        )
        list(parallel_map(count_span, spans, work))
        return sums

    def _count_codes(self, probes: np.ndarray, n_codes: float, firsts: np.ndarray) -> np.ndarray:
        by_bits, by_rows = self._bit_work(n_codes), self._row_work(n_codes)
        if by_bits < by_rows:
            return self._run(partial(counting.count_bits, self._bits), probes, firsts, by_bits)
        return self._run(counting.count_rows, probes, firsts, by_rows)

    def count_once(self, codes: np.ndarray) -> np.ndarray:
        """One probe, for a search that may need no other: bitsets would not repay their making."""
        work = self._row_work(codes.max() + 1)
        return self._run(counting.count_rows, codes[None], np.zeros(1, np.int64), work)[0]

    def count_codes(self, codes: np.ndarray) -> np.ndarray:
        """One probe of codes from 0 up."""
        return self._count_codes(codes[None], codes.max() + 1, np.zeros(1, np.int64))[0]

    def count_columns(self, columns: np.ndarray, firsts: np.ndarray) -> np.ndarray:
        """Each of these columns against those from its entry in `firsts` on."""
        if self._shared_work == self.column_work:
            count = partial(counting.count_shared, self._row_index)
            return self._run(count, columns, firsts, self._shared_work)
        probes = level_codes(self.levels, columns, self.n_rows)
        return self._count_codes(probes, self.n_levels[columns].mean(), firsts)
