"""Entropies of fuzzy neighborhood granules (Xu et al., 2025).

Memberships are computed in single precision and rounded to integers. Their sums are therefore
exact, and do not depend on the order of the rows or on the threads.
"""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from ..core.compiled import helper, kernel
from ..core.progress import parallel_map, short_calls
from ..core.ties import TOLERANCE
from .cells import BELOW_ONE, GAUSSIAN, Metric, measure_granules
from .centres import PAIR_WORK, Centres, sum_over_centres, whole_weights
from .merged import MergedRows
from .value_lists import ValueLists

_ONE = 1 << 22  # full membership
_TILE = 448  # rows summed at a time: whole unrolled loops, and _TILE * _ONE fits in 31 bits
_LANES = 16  # windows are widened to whole vectors; the extra rows have membership 0
_PADDING = -8.0  # further from every value than any granule reaches


class Gaussian(NamedTuple):
    """exp(-squared gap / width), cut off below delta."""

    polynomial: tuple[np.float32, ...]
    reach: np.float32  # the largest squared gap inside a granule
    steep: bool  # the polynomial is the 16th root, as one of its degree cannot follow the curve


@lru_cache(maxsize=64)
def gaussian(delta: float, width: float) -> Gaussian:
    # Numeric gaps are at most 1 and categories lie 2 apart, so a reach of 2 covers any width.
    reach = min(-width * np.log(delta - TOLERANCE), 2.0)
    exponent = reach / width
    steep = bool(exponent > 0.81)
    scale, fall = (1.0, exponent / 16) if steep else (float(_ONE), exponent)
    fitted = Chebyshev.interpolate(lambda t: np.expm1(-fall * t) / t, 4, domain=[0, 1])
    slopes = np.zeros(5)
    if fall > 1e-6:
        found = fitted.convert(kind=Polynomial).coef
        slopes[: len(found)] = found
    else:
        slopes[0] = -fall
    terms = [scale if steep else scale + 0.5, *(scale * slopes / reach ** np.arange(1, 6))]
    single = np.finfo(np.float32)
    return Gaussian(
        tuple(np.clip(terms, single.min, single.max).astype(np.float32)),
        np.float32(reach + 2 * single.eps * np.sqrt(reach)),  # the boundary itself is inside
        steep,
    )


@helper(fastmath={"contract"})
def _membership(gap: np.float32, curve: Gaussian) -> np.int32:
    square, p = gap * gap, curve.polynomial
    value = p[3] + square * (p[4] + square * p[5])
    value = p[0] + square * (p[1] + square * (p[2] + square * value))
    if curve.steep:
        value *= value
        value *= value
        value *= value
        value = value * value * np.float32(_ONE) + np.float32(0.5)
    return np.int32(value) if square <= curve.reach else np.int32(0)


@kernel(fastmath={"contract", "reassoc"})
def _granule_sizes(
    candidates: np.ndarray,
    given: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray | None,
    centres: np.ndarray,
    firsts: np.ndarray,
    lasts: np.ndarray,
    curve: Gaussian,
    scratch: np.ndarray,
    sizes: np.ndarray,
) -> None:
    """Sum min(candidate's granule, given granule) over all rows and over the centre's class.

    A centre's given granule lies between the rows `firsts` and `lasts`.
    Numba compiles only the branch that the type of `weights` takes.
    """
    cap, same_class = scratch[0], scratch[1]
    for tile in range(0, len(given), _TILE):
        for k in range(len(centres)):
            i, first, last = centres[k], max(firsts[k], tile), min(lasts[k], tile + _TILE)
            if first >= last:
                continue
            near, near_labels = given[first:last], labels[first:last]
            for j in range(len(near)):
                cap[j] = _membership(near[j] - given[i], curve)
                same_class[j] = -1 if near_labels[j] == labels[i] else 0
            for c in range(len(candidates)):
                values, centre = candidates[c, first:last], candidates[c, i]
                if weights is None:
                    whole = in_class = np.int32(0)
                    for j in range(len(values)):
                        member = min(_membership(values[j] - centre, curve), cap[j])
                        whole = np.int32(whole + member)
                        in_class = np.int32(in_class + (member & same_class[j]))
                    sizes[0, k, c] += whole
                    sizes[1, k, c] += in_class
                else:
                    near_weights, own, other = weights[first:last], 0.0, 0.0
                    for j in range(len(values)):
                        member = min(_membership(values[j] - centre, curve), cap[j])
                        weighted = member * near_weights[j]
                        own += weighted if same_class[j] else 0.0
                        other += 0.0 if same_class[j] else weighted
                    sizes[0, k, c] += own + other
                    sizes[1, k, c] += own


class GranuleMeasures(NamedTuple):
    """One value per candidate c."""

    entropy: np.ndarray  # H(c)
    class_entropy: np.ndarray  # H(c, D)
    graded_dependency: np.ndarray
    crisp_dependency: np.ndarray


class _SortedRows:
    """The rows sorted by a given feature, which makes each of its granules one window."""

    def __init__(self, granules: "Granules", given: int | None) -> None:
        self._granules, columns = granules, granules.columns
        n_rows = columns.n_rows
        values = np.zeros(n_rows) if given is None else granules.lists.column(given)
        order = np.arange(n_rows) if given is None else values.argsort()
        self.order = np.concatenate([order, np.zeros(-n_rows % _LANES, int)])
        self._key = self._centred(values[None], 1.0 if given is None else granules.scales[given])[0]
        self._labels = columns.labels[self.order]
        self._weights = None if columns.weights is None else granules.weights[self.order]
        shares = granules.shares[order]
        self.centres = shares.nonzero()[0]
        self.shares = shares[self.centres]
        key, own = self._key[:n_rows], self._key[self.centres]
        radius = np.sqrt(granules.curve.reach) + np.float32(1e-6)
        self._firsts = key.searchsorted(own - radius) // _LANES * _LANES
        self._lasts = -(-key.searchsorted(own + radius, "right") // _LANES) * _LANES

    def _centred(self, block: np.ndarray, scales: np.ndarray | float) -> np.ndarray:
        # Centred, a column and its mirror image round alike, and so tie.
        values = (block * scales - 0.5).astype(np.float32).take(self.order, axis=1)
        values[:, block.shape[1] :] = _PADDING
        return values

    def load(self, features: np.ndarray) -> np.ndarray:
        columns, scales = self._granules.columns, self._granules.scales
        return self._centred(columns.block(features), scales[features, None])

    def sizes(self, values: np.ndarray, call: slice) -> np.ndarray:
        """Of whole granules and of their part in the centre's class: 2 x centres x candidates."""
        rows = self._key, self._labels, self._weights
        windows = self.centres[call], self._firsts[call], self._lasts[call]
        sizes, scratch = np.zeros((2, len(windows[0]), len(values))), np.empty((2, _TILE), np.int32)
        _granule_sizes(values, *rows, *windows, self._granules.curve, scratch, sizes)
        return sizes


class Granules:
    """Measures of the granules around `centres`, counted against all rows."""

    def __init__(self, lists: ValueLists, centres: Centres, delta: float, width: float) -> None:
        columns = lists.columns
        self.lists, self.columns, self.curve = lists, columns, gaussian(delta, width)
        self.weights, self.shares = (
            whole_weights(columns).astype(float),
            centres.per_row(columns.n_rows),
        )
        self._log_total = np.log2(self.weights.sum())
        self.scales = np.where(columns.n_levels > 0, 2.0, 1.0)  # categories lie beyond any reach
        metric = Metric(GAUSSIAN, BELOW_ONE, float(width), float(self.curve.reach))
        self._merged = MergedRows(lists, centres, metric, self.scales)

    def _from_counts(self, sums: np.ndarray) -> np.ndarray:
        surprisal, boundary, log_size, purity = sums
        entropy = self._log_total - log_size
        return np.stack([entropy, entropy + surprisal, purity, np.maximum(0, 1 - boundary)])

    def _by_pairs(self, given: int | None, candidates: np.ndarray) -> np.ndarray:
        """The parts of GranuleMeasures; with a given feature, only the two entropies."""
        rows = _SortedRows(self, given)

        def measure(values: np.ndarray, _features: np.ndarray, call: slice) -> np.ndarray:
            whole, in_class = sizes = rows.sizes(values, call)
            parts = np.log2(sizes)
            if given is None:
                parts = np.stack([*parts, in_class / whole, in_class == whole])
            return np.einsum("qkc,k->qc", parts, rows.shares[call])

        sums = sum_over_centres(rows.load, measure, candidates, len(rows.order), len(rows.shares))
        sums[:2] = self._log_total + np.log2(_ONE) - sums[:2]
        return sums

    def alone(self, candidates: np.ndarray) -> GranuleMeasures:
        by_pairs = partial(self._by_pairs, None)
        parts = self._merged.measure(candidates, measure_granules, self._from_counts, by_pairs)
        return GranuleMeasures(*parts)

    def paired(self, candidates: np.ndarray, given: int) -> np.ndarray:
        """H(c, given) and H(c, given, D) for each candidate c."""
        return self._merged.split(given).measure(
            candidates,
            measure_granules,
            lambda sums: self._from_counts(sums)[:2],
            partial(self._by_pairs, given),
        )

    def mixed(self, first: int, second: int) -> np.ndarray:
        """The centres whose granule under both features holds a row of another class."""
        rows = _SortedRows(self, second)
        centres = rows.order[rows.centres]
        sizes_of = partial(rows.sizes, rows.load(np.array([first])))
        work = len(rows.order) * len(centres) * PAIR_WORK
        parts = parallel_map(sizes_of, short_calls(len(centres), work), work)
        whole, in_class = np.hstack(list(parts))[:, :, 0]
        return centres[in_class < whole]
