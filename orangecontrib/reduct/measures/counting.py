"""Kernels that count how the levels of columns occur together.

A *probe* is one column of codes, which is counted against a run of columns. Each way of counting
yields the sum of k log k over the cells of the joint table, from which the entropy follows. It
writes those for probe p into out[p, firsts[p]:last].
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numba.core.types import Integer
from numba.core.typing import Signature
from numba.extending import intrinsic

from ..core.compiled import Kernel, helper, kernel
from ..core.ties import TOLERANCE
from .levels import Levels

BITSET_TILE = 1024  # levels counted at a time, so that their tallies stay in cache


class RowIndex(NamedTuple):
    """Levels turned round: the levels that list each row."""

    starts: np.ndarray  # per row, into `levels`
    levels: np.ndarray
    columns: np.ndarray  # per level, its column
    listed: np.ndarray  # per column, the size of all its levels but the first
    listed_sums: np.ndarray  # per column, the sum of k log k over those levels


class Picks(NamedTuple):
    """Two probes for each pick: the pick alone, and together with the class."""

    codes: np.ndarray  # probes x rows
    sizes: np.ndarray  # probes x codes
    n_codes: np.ndarray  # per probe
    offsets: np.ndarray  # per pick, what is added to its ratings


def _lower_popcount(_: object, word: Integer) -> tuple[Signature, Callable[..., object]]:
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


_popcount: Kernel = intrinsic(_lower_popcount)


@helper()
def _weight(weights: np.ndarray | None, row: int) -> float:
    if weights is None:
        return 1
    return weights[row]


@helper()
def _k_log_k(table: np.ndarray | None, k: float) -> float:
    if table is None:
        return k * np.log2(k) if k > 0 else 0.0
    return table[np.uint64(k if k > 0 else 0)]


@helper(inline="always")
def _walk_rows(
    levels: Levels,
    probe: np.ndarray,
    sizes: np.ndarray,
    first: int,
    tallies: np.ndarray,
    out: np.ndarray,
) -> None:
    """Count one probe against len(out) columns. `tallies` are two rows of zeros, and stay so."""
    table, counts, taken, n_codes = levels.k_log_k, tallies[0], tallies[1], len(sizes)
    alone = 0.0
    for size in sizes:
        alone += _k_log_k(table, size)
    for c in range(len(out)):
        mode, end = levels.column_starts[first + c], levels.column_starts[first + c + 1]
        total = 0.0
        for level in range(mode + 1, end):
            rows = levels.rows[levels.row_starts[level] : levels.row_starts[level + 1]]
            for row in rows:
                counts[probe[row]] += _weight(levels.weights, row)
            few = len(rows) < n_codes  # then visit only the cells that were hit
            for i in range(len(rows) if few else n_codes):
                code = np.uint64(probe[rows[i]] if few else i)
                total += _k_log_k(table, counts[code])
                taken[code] += counts[code]
                counts[code] = 0
        # The first level holds what the others did not take.
        rows = levels.rows[levels.row_starts[mode] : levels.row_starts[end]]
        few = len(rows) < n_codes
        for i in range(len(rows) if few else n_codes):
            code = np.uint64(probe[rows[i]] if few else i)
            total += _k_log_k(table, sizes[code] - taken[code])
            total -= _k_log_k(table, sizes[code]) if few else 0.0
            taken[code] = 0
        out[c] = total + alone if few else total


@helper()
def _count_codes(probe: np.ndarray) -> int:
    highest = probe[0]
    for i in range(len(probe)):
        highest = probe[i] if probe[i] > highest else highest
    return int(highest) + 1


@kernel()
def count_rows(
    levels: Levels, probes: np.ndarray, firsts: np.ndarray, last: int, out: np.ndarray
) -> None:
    """Count by walking each level's rows: best for many levels, and the way for weights."""
    for p in range(len(probes)):
        probe = probes[p]
        tallies = np.zeros((3, _count_codes(probe)), levels.sizes.dtype)
        sizes = tallies[2]
        for row in range(len(probe)):
            sizes[probe[row]] += _weight(levels.weights, row)
        _walk_rows(levels, probe, sizes, firsts[p], tallies, out[p, firsts[p] : last])


@kernel()
def lower_bounds(
    levels: Levels,
    picks: Picks,
    candidates: np.ndarray,
    bounds: np.ndarray,
    n_rated: np.ndarray,
    best: float,
    budget: float,
) -> tuple[int, float]:
    """Lower each candidate's bound by one pick after another, until it cannot beat an earlier one.

    It stops after walking `budget` rows, and returns how many candidates it settled, and the best.
    """
    n_rows = picks.codes.shape[1]
    tallies, sums = np.zeros((2, picks.sizes.shape[1]), levels.sizes.dtype), np.zeros((2, 1), float)
    for position in range(len(candidates)):
        c = candidates[position]
        while bounds[c] > best and n_rated[c] < len(picks.offsets):
            if budget < 0:
                return position, best
            for half in range(2):
                p = 2 * n_rated[c] + half
                sizes = picks.sizes[p, : picks.n_codes[p]]
                _walk_rows(levels, picks.codes[p], sizes, c, tallies, sums[half])
                budget -= len(sizes) + levels.row_starts[levels.column_starts[c + 1]]
                budget += levels.row_starts[levels.column_starts[c]]
            rating = (sums[1, 0] - sums[0, 0]) / n_rows + picks.offsets[n_rated[c]]
            bounds[c] = rating if rating < bounds[c] else bounds[c]
            n_rated[c] += 1
        best = bounds[c] if bounds[c] > best else best
    return len(candidates), best


@helper(inline="always")
def _count_tile(
    levels: Levels,
    bits: np.ndarray,
    probe_bits: np.ndarray,
    first: int,
    tallies: np.ndarray,
    totals: np.ndarray,
) -> None:
    counts, rest, sizes = tallies[0], tallies[1], levels.sizes[first : first + len(totals)]
    table = levels.k_log_k
    assert table is not None
    for v in range(len(totals)):
        rest[v], counts[v], totals[v] = sizes[v], 0, 0.0
    for code in range(1, len(probe_bits)):
        for word in range(probe_bits.shape[1]):
            mask, words = probe_bits[code, word], bits[word, first : first + len(totals)]
            if mask:
                for v in range(len(words)):
                    counts[v] += _popcount(words[v] & mask)
        for v in range(len(totals)):
            totals[v] += table[np.uint64(counts[v])]
            rest[v] -= counts[v]
            counts[v] = 0
    for v in range(len(totals)):  # the probe's code 0 holds whatever is left
        totals[v] += table[np.uint64(rest[v])]


@kernel()
def count_bits(
    bits: np.ndarray,
    levels: Levels,
    probes: np.ndarray,
    firsts: np.ndarray,
    last: int,
    out: np.ndarray,
) -> None:
    """Count by intersecting bitsets: best for few levels."""
    tallies, room = np.zeros((2, BITSET_TILE), np.int64), np.empty(len(levels.sizes))
    for p in range(len(probes)):
        probe, starts, sums = probes[p], levels.column_starts[firsts[p] :], out[p, firsts[p] : last]
        probe_bits = np.zeros((_count_codes(probe), len(bits)), np.int64)
        for i in range(len(probe)):
            probe_bits[probe[i], i >> 6] |= 1 << (i & 63)
        totals = room[: starts[len(sums)] - starts[0]]
        for tile in range(0, len(totals), BITSET_TILE):
            own = totals[tile : tile + BITSET_TILE]
            _count_tile(levels, bits, probe_bits, starts[0] + tile, tallies, own)
        level = np.uint64(0)
        for c in range(len(sums)):
            total, end = 0.0, np.uint64(starts[c + 1] - starts[0])
            while level < end:
                total += totals[level]
                level += np.uint64(1)
            sums[c] = total


@helper()
def _change(table: np.ndarray | None, k: float, step: float) -> float:
    return _k_log_k(table, k + step) - _k_log_k(table, k)


@helper()
def _forget(index: RowIndex, rows: np.ndarray, by_level: np.ndarray, by_column: np.ndarray) -> None:
    for row in rows:
        for v in index.levels[index.starts[row] : index.starts[row + 1]]:
            by_level[v] = by_column[index.columns[v]] = 0


@kernel()
def count_shared(
    index: RowIndex,
    levels: Levels,
    probes: np.ndarray,
    firsts: np.ndarray,
    last: int,
    out: np.ndarray,
) -> None:
    """Count as if two columns listed no row in common, then move those that they do share.

    It is best for a sparse table. Its probes are columns of the table, given by index.
    """
    table, n_rows = levels.k_log_k, len(index.starts) - 1
    # The size of the shared rows so far: in all, and within the probe's current level.
    by_level = np.zeros((2, len(levels.sizes)), levels.sizes.dtype)
    by_column = np.zeros((2, len(index.listed)), levels.sizes.dtype)
    for p in range(len(probes)):
        a, first, sums = probes[p], firsts[p], out[p]
        unlisted, own_sum = n_rows - index.listed[a], index.listed_sums[a]
        for b in range(np.uint64(first), np.uint64(last)):
            sums[b] = own_sum + index.listed_sums[b] + _k_log_k(table, unlisted - index.listed[b])
        low, high = levels.column_starts[first], levels.column_starts[last]
        mode, end = levels.column_starts[a], levels.column_starts[a + 1]
        for level in range(mode + 1, end):
            rows = levels.rows[levels.row_starts[level] : levels.row_starts[level + 1]]
            for row in rows:
                weight = _weight(levels.weights, row)
                for v in index.levels[index.starts[row] : index.starts[row + 1]]:
                    if low <= v < high:
                        b = index.columns[v]
                        sums[b] += (
                            _change(table, by_level[1, v], weight)
                            + _change(table, levels.sizes[v] - by_level[0, v], -weight)
                            + _change(table, levels.sizes[level] - by_column[1, b], -weight)
                            + _change(table, unlisted - index.listed[b] + by_column[0, b], weight)
                        )
                        for scope in range(2):
                            by_level[scope, v] += weight
                            by_column[scope, b] += weight
            _forget(index, rows, by_level[1], by_column[1])
        rows = levels.rows[levels.row_starts[mode] : levels.row_starts[end]]
        _forget(index, rows, by_level[0], by_column[0])


@kernel(fastmath={"reassoc", "contract"})
def add_uncertainties(
    joint_sums: np.ndarray,
    probes: np.ndarray,
    entropy: np.ndarray,
    included: np.ndarray,
    n_rows: int,
    sums: np.ndarray,
) -> None:
    """Add the symmetric uncertainty of each probe and each later included column to both sums."""
    whole = n_rows * np.log2(n_rows)
    for p in range(len(probes)):
        a, total = probes[p], 0.0
        own = entropy[a]
        joint, later_entropy = joint_sums[p, a + 1 :], entropy[a + 1 :]
        later_included, later_sums = included[a + 1 :], sums[a + 1 :]
        for b in range(len(joint)):
            both = n_rows * (own + later_entropy[b])
            uncertainty = 2 * (both - whole + joint[b]) / both if both > TOLERANCE else 0.0
            later_sums[b] += uncertainty * later_included[b]
            total += uncertainty * later_included[b]
        sums[a] += total
