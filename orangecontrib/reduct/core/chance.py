"""Whether the rows of a category resemble each other in their target more than by chance.

The statistic sums, over pairs of rows in one category, how alike their targets are. No row is
paired with itself, so a category gains nothing from being small, and the first three moments
under chance are known however small the categories or rare the classes.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaincc

from .compiled import kernel

_LEAST_SKEW = 1e-3
_EVEN_SIZE = 5  # in a category much smaller than this, every pair counts the same


class Likeness(NamedTuple):
    """One item for each column."""

    p_values: np.ndarray
    shares: np.ndarray  # of the target's variation that the categories truly account for


class _Pairs(NamedTuple):
    """Two rows' likeness has mean 0 under chance."""

    sizes: np.ndarray  # columns x categories
    sums: np.ndarray  # likewise, over a category's ordered pairs
    variance: float
    third_moment: float


@kernel()
def _count_classmates(
    codes: np.ndarray,
    rows: np.ndarray,
    class_starts: np.ndarray,
    mates: np.ndarray,
    sizes: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Sum the inverse of a class's share over each category's ordered pairs of that class.

    `rows` are grouped by class. `mates` has a zero for each category, and is left so.
    """
    width = len(mates)
    for c in range(len(codes)):
        for label in range(len(class_starts) - 1):
            first, size = class_starts[label], class_starts[label + 1] - class_starts[label]
            inverse, few = len(rows) / size, size < width  # if few, visit only their categories
            for i in range(size):
                mates[np.uint32(codes[c, rows[np.uint64(first + i)]])] += 1
            for i in range(size if few else width):
                category = np.uint32(codes[c, rows[first + i]] if few else i)
                count, mates[category] = mates[category], 0
                sizes[c, category] += count
                sums[c, category] += count * (count - 1) * inverse


def _class_pairs(codes: np.ndarray, width: int, labels: np.ndarray) -> _Pairs:
    """Rows of one class are alike by the inverse of its share, less 1, as in chi-squared."""
    rows, class_sizes = np.argsort(labels), np.unique(labels, return_counts=True)[1]
    class_starts, n_classes = np.append(0, np.cumsum(class_sizes)), len(class_sizes)
    sizes, sums = np.zeros((2, len(codes), width))
    codes, mates = np.ascontiguousarray(codes, float), np.zeros(width, np.int64)
    _count_classmates(codes, rows.astype(np.uint32), class_starts, mates, sizes, sums)
    third_moment = np.sum(len(labels) / class_sizes) - 3 * n_classes + 2
    return _Pairs(sizes, sums - sizes * (sizes - 1), n_classes - 1, third_moment)


def _number_pairs(codes: np.ndarray, width: int, target: np.ndarray) -> _Pairs:
    """Two rows are alike by the product of their standard scores."""
    cells = (codes.astype(np.int64) + width * np.arange(len(codes))[:, None]).ravel()

    def by_category(values: np.ndarray | None) -> np.ndarray:
        return np.bincount(cells, values, len(codes) * width).reshape(-1, width).astype(float)

    sizes = by_category(None)
    if np.ptp(target) == 0:
        return _Pairs(sizes, np.zeros_like(sizes), 0, 0)
    scores = (target - target.mean()) / target.std()
    tiled = np.tile(scores, len(codes))
    sums = by_category(tiled) ** 2 - by_category(tiled**2)
    return _Pairs(sizes, sums, 1, float(np.mean(scores**3)) ** 2)


def likeness(codes: np.ndarray, target: np.ndarray, is_numeric: bool) -> Likeness:
    """`codes` are columns x independent rows. A numeric target must be free of far outliers."""
    pairs = (_number_pairs if is_numeric else _class_pairs)(codes, int(codes.max()) + 1, target)
    n_columns, sizes = len(codes), pairs.sizes
    n_pairs, weights = sizes * (sizes - 1), 1 / (sizes + _EVEN_SIZE)
    terms = [
        weights * pairs.sums,
        weights * n_pairs * pairs.variance,
        weights**2 * n_pairs * 2 * pairs.variance,
        weights**3 * n_pairs * (4 * pairs.third_moment + 8 * pairs.variance * (sizes - 2)),
    ]
    totals = np.sum(terms, axis=2)
    has_pairs = totals[1] > 0
    observed, most, variance, third = totals[:, has_pairs]
    excess = observed + most / (len(target) - 1)
    shape = 4 / np.maximum(third / variance**1.5, _LEAST_SKEW) ** 2  # of a gamma as skewed
    p_values, shares = np.ones(n_columns), np.zeros(n_columns)
    p_values[has_pairs] = gammaincc(
        shape, np.maximum(0, shape + excess * np.sqrt(shape / variance))
    )
    shares[has_pairs] = excess / most
    return Likeness(p_values, shares)
