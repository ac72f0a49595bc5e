"""Shannon entropies of discretized columns, in bits."""

from functools import cached_property

import numpy as np
import pandas as pd

from ..core.columns import Columns
from ..core.progress import CALL_WORK, checkpoint, parallel_map, short_calls, stage
from ..core.ties import TOLERANCE
from . import counting
from .joint import JointCounter
from .levels import group_levels, k_log_k, level_codes

_PAIRS_AT_A_TIME = 1 << 19
_WALKING_WORK = 4


def class_entropy(columns: Columns) -> float:
    shares = columns.class_weights / columns.class_weights.sum()
    return float(-(shares * np.log2(shares)).sum())


def ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    """The quotient, and 0 where the denominator is 0."""
    return numerator / np.where(denominator > TOLERANCE, denominator, np.inf)


class Information:
    """Entropies over a table's intervals and categories. Arrays have a value per column."""

    def __init__(self, columns: Columns) -> None:
        self.n_rows, self.n_columns = columns.n_rows, columns.n_columns
        self.labels = columns.labels.astype(np.uint32)
        self.class_entropy = class_entropy(columns)
        self.levels, self.cuts = group_levels(columns)
        self.counter = JointCounter(self.levels, self.n_rows)
        modes = self.levels.column_starts[:-1]
        self.entropy = self._entropy(np.add.reduceat(k_log_k(self.levels.sizes), modes))

    def _entropy(self, k_log_k_sums: np.ndarray) -> np.ndarray:
        return np.log2(self.n_rows) - k_log_k_sums / self.n_rows

    def codes(self, column: int) -> np.ndarray:
        return level_codes(self.levels, np.array([column], np.int64), self.n_rows)[0]

    def with_class(self, codes: np.ndarray) -> np.ndarray:
        """A code for each pair of a class and one of these codes that occurs."""
        pairs = self.labels.astype(np.int64) * (int(codes.max()) + 1) + codes
        return pd.factorize(pairs)[0].astype(np.uint32)

    def joint(self, column: int) -> np.ndarray:
        """H(x, column)."""
        sums = self.counter.count_columns(np.array([column], np.int64), np.zeros(1, np.int64))
        return self._entropy(sums[0])

    def joint_with_class(self, column: int) -> np.ndarray:
        """H(x, column, D)."""
        return self._entropy(self.counter.count_codes(self.with_class(self.codes(column))))

    @cached_property
    def entropy_with_class(self) -> np.ndarray:
        """H(x, D)."""
        return self._entropy(self.counter.count_once(self.labels))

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
        listed, level_starts = np.diff(levels.row_starts), levels.column_starts.tolist()
        row_starts = levels.row_starts[levels.column_starts].tolist()

        def original(c: int) -> int:
            sizes = listed[level_starts[c] : level_starts[c + 1]]
            rows = levels.rows[row_starts[c] : row_starts[c + 1]]
            return first_with.setdefault((sizes.tobytes(), rows.tobytes()), c)

        return np.array([original(c) for c in columns.tolist()], dtype=int)

    def mean_uncertainty(self, columns: np.ndarray) -> np.ndarray:
        """Each of these columns' mean SU with the others. No matrix of pairs is stored."""
        included = np.zeros(self.n_columns)
        included[columns] = 1
        work = self.counter.column_work * len(columns) / 2
        most_probes = max(1, _PAIRS_AT_A_TIME // max(self.n_columns, self.n_rows))
        n_calls = max(len(short_calls(len(columns), work)), -(-len(columns) // most_probes))

        def add(call: int) -> np.ndarray:
            probes = columns[call::n_calls].copy()  # interleaved, as early probes have more pairs
            joint, sums = self.counter.count_columns(probes, probes + 1), np.zeros(self.n_columns)
            counting.add_uncertainties(joint, probes, self.entropy, included, self.n_rows, sums)
            return sums

        with stage(0, 0):
            sums = add(0)  # alone, so that one thread makes what the counter keeps for all
        for more in parallel_map(add, range(1, n_calls), work):
            sums += more
        return sums[columns] / max(1, len(columns) - 1)


class LazyMinimum:
    """Each column's least I(x, pick; D) - discount over the picks, worked out only where needed.

    A minimum can only fall, so a column whose bound is already beaten needs no further rating.
    """

    def __init__(self, info: Information, ceiling: np.ndarray, most_picks: int) -> None:
        self._info, self._bounds, self._n_picks = info, ceiling.copy(), 0
        self._n_rated = np.zeros(info.n_columns, np.int64)
        n_classes = int(info.labels[-1]) + 1
        most_codes = min(info.n_rows, int(info.counter.n_levels.max()) * n_classes)
        self._picks = counting.Picks(
            codes=np.empty((2 * most_picks, info.n_rows), np.uint32),
            sizes=np.empty((2 * most_picks, most_codes), info.levels.sizes.dtype),
            n_codes=np.empty(2 * most_picks, np.int64),
            offsets=np.empty(most_picks),
        )

    def add(self, pick: int, discount: float) -> None:
        info, picks, codes = self._info, self._picks, self._info.codes(pick)
        for p, probe in enumerate((codes, info.with_class(codes)), start=2 * self._n_picks):
            sizes = np.bincount(probe, info.levels.weights)
            picks.codes[p], picks.sizes[p, : len(sizes)], picks.n_codes[p] = (
                probe,
                sizes,
                len(sizes),
            )
        picks.offsets[self._n_picks] = info.class_entropy - discount
        self._n_picks += 1

    def bounds(self, candidates: np.ndarray) -> np.ndarray:
        """Each candidate's minimum, or a bound on it that does not beat an earlier candidate."""
        picks = self._picks._replace(offsets=self._picks.offsets[: self._n_picks])
        waiting, best, budget = candidates, -np.inf, CALL_WORK / _WALKING_WORK
        while len(waiting):
            checkpoint()
            n_settled, best = counting.lower_bounds(
                self._info.levels, picks, waiting, self._bounds, self._n_rated, best, budget
            )
            waiting = waiting[n_settled:]
        return self._bounds[candidates]
