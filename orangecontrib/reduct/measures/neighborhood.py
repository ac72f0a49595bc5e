"""Conditional entropy and dependency of crisp neighborhoods (Yao et al.; Hu et al.).

No list of pairs is stored: each step finds the neighbors anew, a tile of rows at a time.
A squared gap is capped at 1, which leaves numeric columns alone and puts categories 1 apart.
"""

import math
from functools import partial

import numpy as np

from ..core.columns import Columns
from ..core.compiled import helper, kernel
from ..core.ties import TOLERANCE
from .cells import EUCLIDEAN, Metric, measure_granules, measure_margins
from .centres import Centres, sum_over_centres, whole_weights
from .merged import MergedRows
from .ranks import SortedBlock, SortedColumns

_TILE = 256
_LANES = 8


@helper()
def _surprisal(whole: int, own: int, log2: np.ndarray) -> float:
    if len(log2):
        return log2[np.uint64(whole)] - log2[np.uint64(own)]
    return np.log2(whole / own)


@kernel()
def _count_neighbors(
    candidates: np.ndarray,
    chosen: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    centres: np.ndarray,
    reach: float,
    room: np.ndarray,
    near: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Weigh the neighbors of other classes and of the centre's own that each candidate keeps."""
    last = 0
    while last < len(labels):
        first = last  # a tile holds one class
        while last < min(first + _TILE, len(labels)) and labels[last] == labels[first]:
            last += 1
        for k in range(len(centres)):
            i, found = centres[k], 0
            for j in range(last - first):
                room[j] = reach  # the squared radius, less the squared distance so far
            for f in range(len(chosen)):
                values, own = chosen[f, first:last], chosen[f, i]
                for j in range(len(values)):
                    square = (values[j] - own) ** 2
                    room[j] -= square if square < 1.0 else 1.0
            for j in range(last - first):
                left = room[j]
                near[found], room[found] = first + j, left if left < 1.0 else np.inf
                found += left >= 0
            for j in range(found, found + 3):
                near[j], room[j] = first, -1.0
            centre, tally = candidates[i], counts[int(labels[first] == labels[i]), k]
            for j in range(0, found, 4):  # four at once, to load and store the tally less often
                a, b = candidates[near[j]], candidates[near[j + 1]]
                c, d = candidates[near[j + 2]], candidates[near[j + 3]]
                room_a, room_b, room_c, room_d = room[j], room[j + 1], room[j + 2], room[j + 3]
                weight_a, weight_b = weights[near[j]], weights[near[j + 1]]
                weight_c, weight_d = weights[near[j + 2]], weights[near[j + 3]]
                for f in range(len(centre)):
                    tally[f] += (
                        weight_a * ((a[f] - centre[f]) ** 2 <= room_a)
                        + weight_b * ((b[f] - centre[f]) ** 2 <= room_b)
                        + weight_c * ((c[f] - centre[f]) ** 2 <= room_c)
                        + weight_d * ((d[f] - centre[f]) ** 2 <= room_d)
                    )


@kernel()
def _add_uncertainty(
    counts: np.ndarray, shares: np.ndarray, log2: np.ndarray, sums: np.ndarray
) -> None:
    for k in range(len(shares)):
        for c in range(sums.shape[1]):
            other, own = counts[0, k, c], counts[1, k, c]
            sums[0, c] += shares[k] * _surprisal(other + own, own, log2)
            sums[1, c] += shares[k] * (other > 0)


@kernel()
def _slide_window(
    values: np.ndarray,
    order: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    shares: np.ndarray,
    radius: float,
    log2: np.ndarray,
    counts: np.ndarray,
    out: np.ndarray,
) -> None:
    """Both measures for single columns, whose neighborhoods are windows of the sorted rows."""
    for c in range(len(values)):
        column, rows, first, last = values[c], order[c], 0, 0
        entropy, mixed, whole = 0.0, 0.0, 0
        for label in range(len(counts)):
            counts[label] = 0
        for i in rows:
            while last < len(rows) and column[rows[last]] - column[i] <= radius:
                counts[labels[rows[last]]] += weights[rows[last]]
                whole += weights[rows[last]]
                last += 1
            while column[i] - column[rows[first]] > radius:
                counts[labels[rows[first]]] -= weights[rows[first]]
                whole -= weights[rows[first]]
                first += 1
            entropy += shares[i] * _surprisal(whole, counts[labels[i]], log2)
            mixed += shares[i] * (counts[labels[i]] < whole)
        out[0, c], out[1, c] = entropy, mixed


def log2_table(columns: Columns) -> np.ndarray:
    """The logarithm of every count of rows, which is quicker to look up; empty with weights."""
    if columns.weights is not None:
        return np.empty(0)
    return np.log2(np.maximum(1, np.arange(columns.n_rows + 1)))


def aligned(shape: tuple[int, ...], dtype: type) -> np.ndarray:
    """Zeros of 8 bytes each that start at a whole vector, which makes the kernels quicker."""
    memory: np.ndarray = np.zeros(math.prod(shape) + _LANES, dtype)
    start = -memory.ctypes.data // 8 % _LANES
    return memory[start : start - _LANES].reshape(shape)


def by_rows(columns: Columns, features: np.ndarray) -> np.ndarray:
    """Rows x features, widened with zeros to whole vectors."""
    values = aligned((columns.n_rows, len(features) + -len(features) % _LANES), float)
    values[:, : len(features)] = columns.block(features).T
    return values


class Neighborhoods:
    """The neighborhoods around `centres`, counted against all rows, as features are chosen."""

    def __init__(self, sorted_columns: SortedColumns, centres: Centres, radius: float) -> None:
        self.sorted_columns, self.columns = sorted_columns, sorted_columns.columns
        self.radius = float(radius) + TOLERANCE
        self.chosen: list[int] = []
        # The centres that may still be in the boundary. Neighborhoods only shrink, so none returns.
        self.centres = centres
        self._weights, self._log2 = whole_weights(self.columns), log2_table(self.columns)
        # From the last measuring: some candidates, some centres, and which of those stay mixed.
        self._mixed: list[tuple[np.ndarray, slice, np.ndarray]] = []
        metric, scales = Metric(EUCLIDEAN, self.radius**2), np.ones(self.columns.n_columns)
        self._merged = MergedRows(sorted_columns.lists, centres, metric, scales)

    def choose(self, column: int) -> None:
        self.chosen.append(column)
        self._merged = self._merged.split(column)
        stays = np.ones(len(self.centres.rows), bool)
        for features, call, mixed in self._mixed:
            if column in features:
                stays[call] = mixed[:, np.argmax(features == column)]
        self.centres = Centres(self.centres.rows[stays], self.centres.weights[stays])
        self._mixed = []

    def entropy(self, candidates: np.ndarray) -> np.ndarray:
        """Of the class, given the neighborhood under the chosen features with each candidate."""
        return self._merged.measure(
            candidates,
            measure_granules,
            lambda sums: sums[:1],
            lambda rest: self._compare(rest)[:1],
        )[0]

    def boundary(self, candidates: np.ndarray) -> np.ndarray:
        """Likewise the share of rows with a neighbor of another class: 1 - dependency."""
        return self._merged.measure(
            candidates,
            measure_margins,
            lambda sums: 1 - sums[:1],
            lambda rest: self._compare(rest)[1:],
        )[0]

    def complete(self, column: int) -> tuple[float, np.ndarray]:
        """Choose one more column; return the entropy left, and exactly the rows still mixed."""
        entropy = self._by_pairs(np.array([column]))[0, 0]
        self.choose(column)
        return entropy, self.centres.rows

    def _compare(self, candidates: np.ndarray) -> np.ndarray:
        """The entropies and the boundaries."""
        return self._by_pairs(candidates) if self.chosen else self._by_windows(candidates)

    def _by_windows(self, candidates: np.ndarray) -> np.ndarray:
        labels, shares = self.columns.labels, self.centres.per_row(self.columns.n_rows)
        radius = self.radius if self.radius < 1 else np.inf

        def measure(block: SortedBlock) -> np.ndarray:
            out, counts = np.empty((2, len(block.values))), np.zeros(labels[-1] + 1, np.int64)
            values, order, weights = block.values, block.order, self._weights
            _slide_window(values, order, labels, weights, shares, radius, self._log2, counts, out)
            return out

        if self.columns.is_sparse:  # its blocks are not kept, so sort no more than is needed
            return SortedColumns(self.columns.take_columns(candidates)).map(measure, cell_work=10)
        return self.sorted_columns.map(measure, cell_work=10)[:, candidates]

    def _by_pairs(self, candidates: np.ndarray) -> np.ndarray:
        rows, shares = self.centres.rows, self.centres.weights
        if not len(rows) or not len(candidates):
            return np.zeros((2, len(candidates)))
        chosen, labels = self.columns.block(np.array(self.chosen)), self.columns.labels

        def measure(values: np.ndarray, features: np.ndarray, call: slice) -> np.ndarray:
            counts = aligned((2, call.stop - call.start, values.shape[1]), np.int64)
            room, near = np.empty(_TILE + 3), np.empty(_TILE + 3, np.int64)
            weights, reach = self._weights, self.radius**2
            _count_neighbors(values, chosen, labels, weights, rows[call], reach, room, near, counts)
            self._mixed.append((features, call, counts[0] > 0))
            sums = np.zeros((2, len(features)))
            _add_uncertainty(counts, shares[call], self._log2, sums)
            return sums

        load = partial(by_rows, self.columns)
        return sum_over_centres(load, measure, candidates, len(labels), len(rows))
