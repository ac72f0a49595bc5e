"""Kernels that count how the levels of discrete columns occur together.

A *probe* is one column of codes, which a kernel counts against a run of other columns. Each kernel
yields the sum of k log k over the cells of the joint table, from which the entropy follows.
"""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import intrinsic

from ..core.compiled import helper, kernel

BITSET_TILE = 1024  # levels counted at a time, so that their tallies stay in cache


class Levels(NamedTuple):
    """The rows of each level of each column.

    A column's first level is its most frequent one, and lists no rows: they are all the others.
    That keeps a sparse table sparse.
    """

    column_starts: np.ndarray  # into the levels
    sizes: np.ndarray  # per level
    row_starts: np.ndarray  # per level, into `rows`
    rows: np.ndarray
    bits: np.ndarray  # words x levels, the same as bitsets; empty where those would be slower
    k_log_k: np.ndarray  # for k = 0 to the number of rows


def _lower_popcount(_: Any, word: Any) -> Any:
    return word(word), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


_popcount: Any = intrinsic(_lower_popcount)


@kernel()
def group_rows(
    codes: np.ndarray,
    scratch: np.ndarray,
    n_levels: np.ndarray,
    sizes: np.ndarray,
    rows: np.ndarray,
) -> tuple[int, int]:
    """List each column's levels, and return how many levels and rows were written.

    Levels go in order of appearance, so columns that group the rows alike come out identical.
    """
    counts, seen, cursor = scratch[0], scratch[1], scratch[2]
    level = end = 0
    for c in range(len(codes)):
        column, found, mode = codes[c], 0, 0
        for code in column:
            seen[found] = code
            found += counts[code] == 0
            counts[code] += 1
        for position in range(found):
            if counts[seen[position]] > counts[seen[mode]]:
                mode = position
        seen[0], seen[mode] = seen[mode], seen[0]
        for position in range(found):
            code = seen[position]
            sizes[level + position], cursor[code] = counts[code], end
            end += counts[code] if position else 0
            counts[code] = 0
        cursor[seen[0]] = end  # the first level's rows land past the end, and are dropped
        for i in range(len(column)):
            rows[cursor[column[i]]] = i
            cursor[column[i]] += 1
        n_levels[c] = found
        level += found
    return level, end


@kernel()
def fill_bits(levels: Levels, all_rows: np.ndarray) -> None:
    bits = levels.bits
    for c in range(len(levels.column_starts) - 1):
        mode = levels.column_starts[c]
        for word in range(len(bits)):
            bits[word, mode] = all_rows[word]
        for level in range(mode + 1, levels.column_starts[c + 1]):
            for row in levels.rows[levels.row_starts[level] : levels.row_starts[level + 1]]:
                bits[row >> 6, level] |= 1 << (row & 63)
                bits[row >> 6, mode] ^= 1 << (row & 63)


@kernel()
def expand(levels: Levels, column: int, codes: np.ndarray) -> None:
    """Write the column's level for every row."""
    for i in range(len(codes)):
        codes[i] = 0
    mode = levels.column_starts[column]
    for level in range(mode + 1, levels.column_starts[column + 1]):
        for row in levels.rows[levels.row_starts[level] : levels.row_starts[level + 1]]:
            codes[row] = level - mode


@kernel()
def count_rows(
    levels: Levels, probe: np.ndarray, n_codes: int, first: int, out: np.ndarray
) -> None:
    """Count by walking each level's rows: best for many levels, or for few rows listed."""
    k_log_k = levels.k_log_k
    sizes, rest = np.zeros(n_codes, np.uint32), np.zeros(n_codes, np.uint32)
    counts = np.zeros(n_codes, np.uint32)
    for code in probe:
        sizes[code] += 1
    for c in range(first, len(out)):
        total = 0.0
        for code in range(n_codes):
            rest[code] = sizes[code]
        for level in range(levels.column_starts[c] + 1, levels.column_starts[c + 1]):
            rows = levels.rows[levels.row_starts[level] : levels.row_starts[level + 1]]
            for row in rows:
                counts[probe[row]] += 1
            if len(rows) < n_codes:  # visit only the cells that were hit
                for row in rows:
                    code = probe[row]
                    total += k_log_k[counts[code]]
                    rest[code] -= counts[code]
                    counts[code] = 0
            else:
                for cell in range(n_codes):
                    total += k_log_k[counts[cell]]
                    rest[cell] -= counts[cell]
                    counts[cell] = 0
        for cell in range(n_codes):
            total += k_log_k[rest[cell]]
        out[c] = total


@helper()
def _count_tile(
    levels: Levels, probe_bits: np.ndarray, first: int, tallies: np.ndarray, totals: np.ndarray
) -> None:
    counts, rest, sizes = tallies[0], tallies[1], levels.sizes[first : first + len(totals)]
    for v in range(len(totals)):
        rest[v], counts[v], totals[v] = sizes[v], 0, 0.0
    for code in range(1, len(probe_bits)):
        for word in range(probe_bits.shape[1]):
            mask, bits = probe_bits[code, word], levels.bits[word, first : first + len(totals)]
            if mask:
                for v in range(len(bits)):
                    counts[v] += _popcount(bits[v] & mask)
        for v in range(len(totals)):
            totals[v] += levels.k_log_k[np.uint64(counts[v])]
            rest[v] -= counts[v]
            counts[v] = 0
    for v in range(len(totals)):  # the probe's code 0 holds whatever is left
        totals[v] += levels.k_log_k[np.uint64(rest[v])]


@kernel()
def count_bits(
    levels: Levels, probe: np.ndarray, n_codes: int, first: int, out: np.ndarray
) -> None:
    """Count by intersecting bitsets: best for few levels."""
    probe_bits = np.zeros((n_codes, len(levels.bits)), np.int64)
    for i in range(len(probe)):
        probe_bits[probe[i], i >> 6] |= 1 << (i & 63)
    starts = levels.column_starts[first : len(out) + 1]
    totals, tallies = np.empty(starts[-1] - starts[0]), np.zeros((2, BITSET_TILE), np.int64)
    for tile in range(0, len(totals), BITSET_TILE):
        _count_tile(
            levels, probe_bits, starts[0] + tile, tallies, totals[tile : tile + BITSET_TILE]
        )
    level, sums = np.uint64(0), out[first:]
    for c in range(len(sums)):
        total, end = 0.0, np.uint64(starts[c + 1] - starts[0])
        while level < end:
            total += totals[level]
            level += np.uint64(1)
        sums[c] = total


@kernel(fastmath={"reassoc", "contract"})
def add_uncertainties(
    levels: Levels, entropy: np.ndarray, included: np.ndarray, probes: np.ndarray, sums: np.ndarray
) -> None:
    """Add the symmetric uncertainty of each probe and each later included column to both sums."""
    n_rows = len(levels.k_log_k) - 1
    probe, cells = np.zeros(n_rows, np.uint32), np.empty(len(sums))
    for a in probes:
        expand(levels, a, probe)
        n_codes = levels.column_starts[a + 1] - levels.column_starts[a]
        if len(levels.bits):
            count_bits(levels, probe, n_codes, a + 1, cells)
        else:
            count_rows(levels, probe, n_codes, a + 1, cells)
        later, later_entropy, later_sums = cells[a + 1 :], entropy[a + 1 :], sums[a + 1 :]
        later_included, own, whole, total = included[a + 1 :], entropy[a], levels.k_log_k[-1], 0.0
        for b in range(len(later)):
            joint_share = (whole - later[b]) / (n_rows * (own + later_entropy[b]))
            uncertainty = 2 * (1 - joint_share) * later_included[b]
            later_sums[b] += uncertainty
            total += uncertainty
        sums[a] += total
