"""Shannon entropies of discretized columns, in bits."""

from functools import cached_property

import numpy as np

from ..core.columns import Columns
from ..core.progress import parallel_map, short_calls
from ..core.ties import TOLERANCE
from . import counting
from .caim import discretize

_DISCRETIZING_WORK = 30
_MOST_BITSET_WORDS = 1 << 25


def class_entropy(columns: Columns) -> float:
    shares = columns.class_weights / columns.class_weights.sum()
    return float(-(shares * np.log2(shares)).sum())


def ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    """The quotient, and 0 where the denominator is 0."""
    return numerator / np.where(denominator > TOLERANCE, denominator, np.inf)


def _group_block(columns: Columns, span: slice) -> tuple[np.ndarray, ...]:
    codes = discretize(columns, span)
    n_levels, sizes = np.empty(len(codes), np.int64), np.empty(codes.size, np.int64)
    rows = np.empty(codes.size + columns.n_rows, np.uint32)
    scratch = np.zeros((3, max(columns.n_rows, codes.max() + 1) + 1), np.int64)
    level_count, row_count = counting.group_rows(codes, scratch, n_levels, sizes, rows)
    return n_levels, sizes[:level_count].copy(), rows[:row_count].copy()


class Information:
    """Entropies over a table's CAIM intervals and categories. Arrays have a value per column."""

    def __init__(self, columns: Columns) -> None:
        self.n_rows, self.n_columns = columns.n_rows, columns.n_columns
        self.labels = columns.labels.astype(np.uint32)
        self.class_entropy = class_entropy(columns)
        work = _DISCRETIZING_WORK * self.n_rows * self.n_columns
        blocks = parallel_map(lambda span: _group_block(columns, span), columns.blocks(), work)
        self.n_levels, sizes, rows = map(np.concatenate, zip(*blocks, strict=True))
        column_starts = np.concatenate([[0], np.cumsum(self.n_levels)])
        listed = sizes.copy()
        listed[column_starts[:-1]] = 0
        k = np.arange(self.n_rows + 1)
        self.levels = counting.Levels(
            column_starts, sizes, np.concatenate([[0], np.cumsum(listed)]), rows,
            np.zeros((0, 0), np.int64), k * np.log2(np.maximum(k, 1)),
        )  # fmt: skip
        self.entropy = self._entropy(
            np.add.reduceat(self.levels.k_log_k[sizes], column_starts[:-1])
        )
        self._words = -(-self.n_rows // 64)
        self._typical_levels = len(sizes) / self.n_columns
        if self._bits_are_faster(self._typical_levels):
            self._build_bits()

    def _entropy(self, k_log_k_sums: np.ndarray) -> np.ndarray:
        return (self.levels.k_log_k[-1] - k_log_k_sums) / self.n_rows

    def _probe_work(self, n_codes: float) -> tuple[float, float]:
        """The work of one probe against all columns: with bitsets, and by walking rows."""
        n_levels, n_listed = len(self.levels.sizes), len(self.levels.rows)
        with_bits = n_codes * n_levels * (0.3 + 0.06 * self._words)
        if n_levels * self._words > _MOST_BITSET_WORDS:
            with_bits = np.inf
        return with_bits, 0.6 * n_listed + 0.5 * min(n_codes * n_levels, n_listed) + 5 * n_levels

    def _bits_are_faster(self, n_codes: float) -> bool:
        with_bits, by_rows = self._probe_work(n_codes)
        return with_bits < by_rows

    def _build_bits(self) -> None:
        bits = np.zeros((self._words, len(self.levels.sizes)), np.int64)
        self.levels = self.levels._replace(bits=bits)
        all_rows = np.full(self._words, -1)
        if self.n_rows % 64:
            all_rows[-1] = (1 << self.n_rows % 64) - 1
        counting.fill_bits(self.levels, all_rows)

    @property
    def probe_work(self) -> float:
        return min(self._probe_work(self._typical_levels))

    def codes(self, column: int) -> np.ndarray:
        codes = np.empty(self.n_rows, np.uint32)
        counting.expand(self.levels, int(column), codes)
        return codes

    def _joint(self, probe: np.ndarray) -> np.ndarray:
        n_codes, sums = int(probe.max()) + 1, np.empty(self.n_columns)
        use_bits = len(self.levels.bits) and self._bits_are_faster(n_codes)
        count = counting.count_bits if use_bits else counting.count_rows
        work = min(self._probe_work(n_codes))

        def count_span(span: slice) -> None:
            count(self.levels, probe, n_codes, span.start, sums[: span.stop])

        list(parallel_map(count_span, short_calls(self.n_columns, work), work))
        return self._entropy(sums)

    def joint(self, column: int) -> np.ndarray:
        """H(x, column)."""
        return self._joint(self.codes(column))

    def joint_with_class(self, column: int) -> np.ndarray:
        """H(x, column, D)."""
        pairs = self.labels.astype(np.int64) * self.n_levels[column] + self.codes(column)
        return self._joint(np.unique(pairs, return_inverse=True)[1].astype(np.uint32))

    @cached_property
    def entropy_with_class(self) -> np.ndarray:
        """H(x, D)."""
        return self._joint(self.labels)

    @cached_property
    def relevance(self) -> np.ndarray:
        """I(x; D)."""
        information = self.entropy + self.class_entropy - self.entropy_with_class
        return np.where(information > TOLERANCE, information, 0.0)

    @cached_property
    def class_uncertainty(self) -> np.ndarray:
        """SU(x, D)."""
        return ratio(2 * self.relevance, self.entropy + self.class_entropy)

    def mutual(self, column: int) -> np.ndarray:
        """I(x; column)."""
        return self.entropy + self.entropy[column] - self.joint(column)

    def uncertainty(self, column: int) -> np.ndarray:
        """SU(x, column)."""
        return ratio(2 * self.mutual(column), self.entropy + self.entropy[column])

    def pair_relevance(self, column: int) -> np.ndarray:
        """I(x, column; D)."""
        return self.joint(column) + self.class_entropy - self.joint_with_class(column)

    def conditional_uncertainty(self, column: int) -> np.ndarray:
        """SU(column, D | x)."""
        joint = self.joint(column)
        information = joint + self.entropy_with_class - self.joint_with_class(column) - self.entropy
        return ratio(2 * information, joint + self.entropy_with_class - 2 * self.entropy)

    def originals(self, columns: np.ndarray) -> np.ndarray:
        """For each of these columns, the first of them that groups the rows alike (SU = 1)."""
        levels, first_with = self.levels, dict[tuple[bytes, bytes], int]()
        level_starts = levels.column_starts.tolist()
        row_starts = levels.row_starts[levels.column_starts].tolist()

        def original(c: int) -> int:
            sizes = levels.sizes[level_starts[c] : level_starts[c + 1]]
            rows = levels.rows[row_starts[c] : row_starts[c + 1]]
            return first_with.setdefault((sizes.tobytes(), rows.tobytes()), c)

        return np.array([original(c) for c in columns.tolist()], dtype=int)

    def mean_uncertainty(self, columns: np.ndarray) -> np.ndarray:
        """Each of these columns' mean SU with the others. No matrix of pairs is stored."""
        included = np.zeros(self.n_columns)
        included[columns] = 1
        work = self.probe_work * len(columns) / 2
        n_calls = len(short_calls(len(columns), work))

        def add(call: int) -> np.ndarray:
            sums = np.zeros(self.n_columns)
            probes = columns[call::n_calls].copy()  # interleaved, as early probes have more pairs
            counting.add_uncertainties(self.levels, self.entropy, included, probes, sums)
            return sums

        sums = sum(parallel_map(add, range(n_calls), work), np.zeros(self.n_columns))
        return sums[columns] / max(1, len(columns) - 1)
