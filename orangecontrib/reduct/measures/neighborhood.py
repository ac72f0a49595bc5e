"""Conditional entropy and dependency of crisp neighborhoods (Yao et al.; Hu et al.).

No list of pairs is stored: each step finds the neighbors anew, a tile of rows at a time.
A squared gap is capped at 1, which leaves numeric columns alone and puts categories 1 apart.
"""

from typing import NamedTuple

import numpy as np

from ..core.compiled import helper, kernel
from ..core.progress import parallel_map, short_calls
from ..core.ties import TOLERANCE
from .centres import Centres, sum_over_centres
from .information import class_entropy
from .ranks import SortedBlock, SortedColumns

_TILE = 256
_LANES = 8
_PAIR_WORK = 0.1


@helper()
def _room_left(
    chosen: np.ndarray, i: int, first: int, last: int, reach: float, room: np.ndarray
) -> None:
    """For the rows first to last, the squared radius less their squared distance from row i."""
    for j in range(last - first):
        room[j] = reach
    for f in range(len(chosen)):
        values, centre = chosen[f, first:last], chosen[f, i]
        for j in range(len(values)):
            square = (values[j] - centre) ** 2
            room[j] -= square if square < 1.0 else 1.0


@kernel()
def _find_mixed(
    chosen: np.ndarray,
    labels: np.ndarray,
    centres: np.ndarray,
    reach: float,
    room: np.ndarray,
    mixed: np.ndarray,
) -> None:
    """Mark the centres that have a neighbor of another class."""
    for k in range(len(centres)):
        i, strangers = centres[k], 0
        for first in range(0, len(labels), _TILE):
            near_labels = labels[first : first + _TILE]
            if near_labels[0] == labels[i] == near_labels[-1]:
                continue
            _room_left(chosen, i, first, first + len(near_labels), reach, room)
            for j in range(len(near_labels)):
                strangers += (room[j] >= 0) & (near_labels[j] != labels[i])
            if strangers:
                break
        mixed[k] = strangers > 0


@kernel()
def _count_neighbors(
    candidates: np.ndarray,
    chosen: np.ndarray,
    labels: np.ndarray,
    centres: np.ndarray,
    reach: float,
    room: np.ndarray,
    near: np.ndarray,
    counts: np.ndarray,
) -> None:
    """Count the neighbors of other classes and of the centre's own that each candidate keeps."""
    first = 0
    while first < len(labels):
        last = first + 1  # a tile holds one class
        while last < min(first + _TILE, len(labels)) and labels[last] == labels[first]:
            last += 1
        for k in range(len(centres)):
            i, found = centres[k], 0
            _room_left(chosen, i, first, last, reach, room)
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
                for f in range(len(centre)):
                    tally[f] += (
                        ((a[f] - centre[f]) ** 2 <= room_a)
                        + ((b[f] - centre[f]) ** 2 <= room_b)
                        + ((c[f] - centre[f]) ** 2 <= room_c)
                        + ((d[f] - centre[f]) ** 2 <= room_d)
                    )
        first = last


@kernel()
def _add_uncertainty(
    counts: np.ndarray, weights: np.ndarray, log2: np.ndarray, sums: np.ndarray
) -> None:
    for k in range(len(weights)):
        for c in range(sums.shape[1]):
            other, own = np.uint64(counts[0, k, c]), np.uint64(counts[1, k, c])
            sums[0, c] += weights[k] * (log2[other + own] - log2[own])
            sums[1, c] += weights[k] * (other > 0)


@kernel()
def _slide_window(
    values: np.ndarray,
    order: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    radius: float,
    log2: np.ndarray,
    counts: np.ndarray,
    out: np.ndarray,
) -> None:
    """Both measures for single columns, whose neighborhoods are windows of the sorted rows."""
    for c in range(len(values)):
        column, rows, first, last = values[c], order[c], 0, 0
        entropy = mixed = 0.0
        for label in range(len(counts)):
            counts[label] = 0
        for i in rows:
            while last < len(rows) and column[rows[last]] - column[i] <= radius:
                counts[labels[rows[last]]] += 1
                last += 1
            while column[i] - column[rows[first]] > radius:
                counts[labels[rows[first]]] -= 1
                first += 1
            entropy += weights[i] * (log2[last - first] - log2[counts[labels[i]]])
            mixed += weights[i] * (counts[labels[i]] < last - first)
        out[0, c], out[1, c] = entropy, mixed


class Uncertainty(NamedTuple):
    """One value per candidate, added to the chosen features."""

    entropy: np.ndarray  # of the class, given the neighborhood
    boundary: np.ndarray  # the share of rows with a neighbor of another class: 1 - dependency


class Neighborhoods:
    """Measures of the neighborhoods around `centres`, counted against all rows."""

    def __init__(self, sorted_columns: SortedColumns, centres: Centres, radius: float) -> None:
        self.sorted_columns, self.columns = sorted_columns, sorted_columns.columns
        self.centres, self.radius = centres, float(radius) + TOLERANCE
        self._mixed: dict[tuple[int, ...], Centres] = {(): centres}
        self._known: dict[tuple[int, ...], np.ndarray] = {}
        self._log2 = np.log2(np.maximum(1, np.arange(self.columns.n_rows + 1)))

    def adding(self, chosen: tuple[int, ...], candidates: np.ndarray) -> Uncertainty:
        """The uncertainty left by `chosen` with each candidate. Searches share what is known."""
        if chosen not in self._known:
            blank = np.full((2, self.columns.n_columns), np.nan)
            self._known[chosen] = blank if chosen else self._alone()
        known = self._known[chosen]
        new = candidates[np.isnan(known[0, candidates])]
        if len(new):
            known[:, new] = self._measure(chosen, new)
        return Uncertainty(*known[:, candidates])

    def of(self, chosen: tuple[int, ...]) -> Uncertainty:
        """The uncertainty left by `chosen` itself."""
        if not chosen:
            return Uncertainty(np.array([class_entropy(self.columns)]), np.ones(1))
        return self.adding(chosen[:-1], np.array(chosen[-1:]))

    def _alone(self) -> np.ndarray:
        columns = self.columns
        weights = np.zeros(columns.n_rows)
        weights[self.centres.rows] = self.centres.weights
        radius = self.radius if self.radius < 1 else np.inf

        def measure(block: SortedBlock) -> np.ndarray:
            out = np.empty((2, len(block.values)))
            counts = np.zeros(len(columns.class_starts), np.int64)
            _slide_window(
                block.values, block.order, columns.labels, weights, radius, self._log2, counts, out
            )
            return out

        return self.sorted_columns.map(measure, cell_work=10)

    def mixed(self, chosen: tuple[int, ...]) -> Centres:
        """The centres still in the boundary. Neighborhoods only shrink, so no other returns."""
        if chosen not in self._mixed:
            rows, weights = self.mixed(chosen[:-1])
            values, labels = self.columns.block(np.array(chosen)), self.columns.labels
            mixed = np.empty(len(rows), bool)

            def find(call: slice) -> None:
                _find_mixed(
                    values, labels, rows[call], self.radius**2, np.empty(_TILE), mixed[call]
                )

            work = _PAIR_WORK * len(rows) * values.size
            list(parallel_map(find, short_calls(len(rows), work), work))
            self._mixed[chosen] = Centres(rows[mixed], weights[mixed])
        return self._mixed[chosen]

    def _load(self, features: np.ndarray) -> np.ndarray:
        values = np.zeros((self.columns.n_rows, len(features) + -len(features) % _LANES))
        values[:, : len(features)] = self.columns.block(features).T
        return values

    def _measure(self, chosen: tuple[int, ...], candidates: np.ndarray) -> np.ndarray:
        rows, weights = self.mixed(chosen)
        if not len(rows):
            return np.zeros((2, len(candidates)))
        chosen_values, labels = self.columns.block(np.array(chosen)), self.columns.labels

        def measure(values: np.ndarray, width: int, call: slice) -> np.ndarray:
            counts = np.zeros((2, call.stop - call.start, values.shape[1]), np.int64)
            room, near = np.empty(_TILE + 3), np.empty(_TILE + 3, np.int64)
            _count_neighbors(
                values, chosen_values, labels, rows[call], self.radius**2, room, near, counts
            )
            sums = np.zeros((2, width))
            _add_uncertainty(counts, weights[call], self._log2, sums)
            return sums

        return sum_over_centres(self._load, measure, candidates, len(labels), len(rows), _PAIR_WORK)
