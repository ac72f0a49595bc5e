"""Entropies of fuzzy neighborhood granules (Xu et al., 2025).

Memberships are computed in single precision and summed as integers. The sums are therefore exact,
and do not depend on the order of the rows or on the threads.
"""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from ..core.columns import Columns
from ..core.compiled import helper, kernel
from ..core.progress import parallel_map, short_calls
from ..core.ties import TOLERANCE
from .centres import Centres, sum_over_centres

_ONE = 1 << 22  # full membership
_TILE = 448  # rows summed at a time: whole unrolled loops, and _TILE * _ONE fits in 31 bits
_LANES = 16  # windows are widened to whole vectors; the extra rows have membership 0
_PADDING = -8.0  # further from every value than any granule reaches
_PAIR_WORK = 0.1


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


@kernel(fastmath={"contract"})
def _granule_sizes(
    candidates: np.ndarray,
    given: np.ndarray,
    labels: np.ndarray,
    centres: np.ndarray,
    firsts: np.ndarray,
    lasts: np.ndarray,
    curve: Gaussian,
    scratch: np.ndarray,
    sizes: np.ndarray,
) -> None:
    """Sum min(candidate's granule, given granule) over all rows and over the centre's class."""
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
                whole = in_class = np.int32(0)
                for j in range(len(values)):
                    member = min(_membership(values[j] - centre, curve), cap[j])
                    whole = np.int32(whole + member)
                    in_class = np.int32(in_class + (member & same_class[j]))
                sizes[0, k, c] += whole
                sizes[1, k, c] += in_class


class GranuleMeasures(NamedTuple):
    """One value per candidate c."""

    entropy: np.ndarray  # H(c)
    class_entropy: np.ndarray  # H(c, D)
    graded_dependency: np.ndarray
    crisp_dependency: np.ndarray


class Granules:
    """Measures of the granules around `centres`, counted against all rows."""

    def __init__(self, columns: Columns, centres: Centres, delta: float, width: float) -> None:
        self.columns, self.centres, self.curve = columns, centres, gaussian(delta, width)

    def _load(self, features: np.ndarray, order: np.ndarray) -> np.ndarray:
        n_rows = len(order)
        block = self.columns.block(features).take(order, axis=1)
        block[self.columns.n_levels[features] > 0] *= 2
        values = np.full((len(features), n_rows + -n_rows % _LANES), _PADDING, np.float32)
        # Centred, a column and its mirror image round alike, and so tie.
        np.subtract(block, 0.5, out=values[:, :n_rows], casting="same_kind")
        return values

    def _windows(self, given: int | None) -> tuple[np.ndarray, ...]:
        """Sort the rows by the given feature, which makes each of its granules one window."""
        n_rows = self.columns.n_rows
        if given is None:
            order = np.arange(n_rows)
            key = np.full(n_rows + -n_rows % _LANES, _PADDING, np.float32)
            key[:n_rows] = 0
        else:
            order = np.argsort(self.columns.block(np.array([given]))[0])
            key = self._load(np.array([given]), order)[0]
        weights = np.zeros(n_rows)
        weights[self.centres.rows] = self.centres.weights
        weights = weights[order]
        centres = np.flatnonzero(weights)
        radius = np.sqrt(self.curve.reach) + np.float32(1e-6)
        firsts = key[:n_rows].searchsorted(key[centres] - radius) // _LANES * _LANES
        lasts = -(-key[:n_rows].searchsorted(key[centres] + radius, "right") // _LANES) * _LANES
        return order, key, centres, weights[centres], firsts, lasts

    def _sizer(self, given: int | None) -> tuple[np.ndarray, np.ndarray, np.ndarray, Callable]:
        """The row order, the centres in it, their weights, and a function for granule sizes."""
        order, key, centres, weights, firsts, lasts = self._windows(given)
        labels = np.append(self.columns.labels[order], np.zeros(len(key) - len(order), np.int32))

        def sizes_of(values: np.ndarray, call: slice) -> np.ndarray:
            sizes = np.zeros((2, call.stop - call.start, len(values)))
            scratch = np.empty((2, _TILE), np.int32)
            _granule_sizes(
                values, key, labels, centres[call], firsts[call], lasts[call], self.curve,
                scratch, sizes,
            )  # fmt: skip
            return sizes

        return order, centres, weights, sizes_of

    def _sum(self, candidates: np.ndarray, given: int | None, summarise: Callable) -> np.ndarray:
        order, centres, weights, sizes_of = self._sizer(given)

        def measure(values: np.ndarray, _width: int, call: slice) -> np.ndarray:
            return np.einsum("qkc,k->qc", summarise(sizes_of(values, call)), weights[call])

        return sum_over_centres(
            lambda block: self._load(block, order), measure,
            candidates, len(order), len(centres), _PAIR_WORK,
        )  # fmt: skip

    def _surprisals(self, sizes: np.ndarray) -> np.ndarray:
        return np.log2(_ONE * self.columns.n_rows) - np.log2(sizes)

    def alone(self, candidates: np.ndarray) -> GranuleMeasures:
        def summarise(sizes: np.ndarray) -> np.ndarray:
            whole, in_class = sizes
            return np.stack([*self._surprisals(sizes), in_class / whole, in_class == whole])

        return GranuleMeasures(*self._sum(candidates, None, summarise))

    def paired(self, candidates: np.ndarray, given: int) -> np.ndarray:
        """H(c, given) and H(c, given, D) for each candidate c."""
        return self._sum(candidates, given, self._surprisals)

    def mixed(self, first: int, second: int) -> np.ndarray:
        """The centres whose granule under both features holds a row of another class."""
        order, centres, _, sizes_of = self._sizer(second)
        values, work = self._load(np.array([first]), order), len(order) * len(centres) * _PAIR_WORK
        parts = parallel_map(partial(sizes_of, values), short_calls(len(centres), work), work)
        whole, in_class = np.hstack(list(parts))[:, :, 0]
        return order[centres[in_class < whole]]
