"""Whether the rows of a category resemble each other in their target more than by chance.

The statistic sums, over pairs of rows in one category, how alike their targets are. No row is
paired with itself, so a category gains nothing from being small, and the first three moments
under chance are known however small the categories or rare the classes.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaincc

_LEAST_SKEW = 1e-3
_EVEN_SIZE = 5  # in a category much smaller than this, every pair counts the same


class Likeness(NamedTuple):
    """One item for each column."""

    p_values: np.ndarray
    shares: np.ndarray  # of the target's variation that the categories truly account for


class _Pairs(NamedTuple):
    """Two rows' likeness has mean 0 under chance."""

    sums: np.ndarray  # per category, over its ordered pairs
    variance: float
    third_moment: float


def _class_pairs(categories: np.ndarray, sizes: np.ndarray, labels: np.ndarray) -> _Pairs:
    """Rows of one class are alike by the inverse of its share, less 1, as in chi-squared."""
    _, labels, class_sizes = np.unique(labels, return_inverse=True, return_counts=True)
    n_classes, inverse = len(class_sizes), len(labels) / class_sizes
    cells = (categories * n_classes + labels).ravel()
    if len(sizes) * n_classes <= 4 * len(cells):
        counts = np.bincount(cells, minlength=len(sizes) * n_classes).reshape(-1, n_classes)
        sums = (counts * (counts - 1.0)) @ inverse
    else:  # most of that table would be empty
        cells, counts = np.unique(cells, return_counts=True)
        terms = counts * (counts - 1) * inverse[cells % n_classes]
        sums = np.bincount(cells // n_classes, terms, len(sizes)).astype(float)
    return _Pairs(sums - sizes * (sizes - 1), n_classes - 1, inverse.sum() - 3 * n_classes + 2)


def _number_pairs(categories: np.ndarray, sizes: np.ndarray, target: np.ndarray) -> _Pairs:
    """Two rows are alike by the product of their standard scores."""
    if np.ptp(target) == 0:
        return _Pairs(np.zeros(len(sizes)), 0, 0)
    scores = (target - target.mean()) / target.std()
    tiled, cells = np.tile(scores, len(categories)), categories.ravel()
    sums = np.bincount(cells, tiled, len(sizes)) ** 2 - np.bincount(cells, tiled**2, len(sizes))
    return _Pairs(sums, 1, float(np.mean(scores**3)) ** 2)


def likeness(codes: np.ndarray, target: np.ndarray, is_numeric: bool) -> Likeness:
    """`codes` are columns x independent rows. A numeric target must be free of far outliers."""
    n_columns, width = len(codes), int(codes.max()) + 1
    categories = codes.astype(np.int64)
    categories += width * np.arange(n_columns)[:, None]
    sizes = np.bincount(categories.ravel(), minlength=n_columns * width).astype(float)
    pairs = (_number_pairs if is_numeric else _class_pairs)(categories, sizes, target)
    n_pairs, weights = sizes * (sizes - 1), 1 / (sizes + _EVEN_SIZE)
    terms = [
        weights * pairs.sums,
        weights * n_pairs * pairs.variance,
        weights**2 * n_pairs * 2 * pairs.variance,
        weights**3 * n_pairs * (4 * pairs.third_moment + 8 * pairs.variance * (sizes - 2)),
    ]
    totals = np.reshape(terms, (4, n_columns, width)).sum(axis=2)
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
