"""Whether the rows of a category resemble each other in their target more than by chance.

The statistic sums, over pairs of rows in one category, how alike their targets are. No row is
paired with itself, so a category gains nothing from being small, and the first three moments
under chance are known however small the categories or rare the classes.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaincc

_LARGEST_TABLE = 100_000
_LEAST_SKEW = 1e-3
_EVEN_SIZE = 5  # in a category much smaller than this, every pair counts the same


class Likeness(NamedTuple):
    p_value: float
    share: float  # of the target's variation that the categories truly account for


class _Pairs(NamedTuple):
    """Two rows' likeness has mean 0 under chance."""

    sums: np.ndarray  # per category, over its ordered pairs
    variance: float
    third_moment: float


def _class_pairs(categories: np.ndarray, sizes: np.ndarray, labels: np.ndarray) -> _Pairs:
    """Rows of one class are alike by the inverse of its share, less 1, as in chi-squared."""
    class_sizes = np.bincount(labels)
    cells = categories * len(class_sizes) + labels
    if len(sizes) * len(class_sizes) > _LARGEST_TABLE:
        cells = np.unique(cells, return_inverse=True)[1]
    partners = np.bincount(cells)[cells] - 1
    sums = len(labels) * np.bincount(categories, partners / class_sizes[labels]) - sizes * (
        sizes - 1
    )
    inverse = len(labels) / class_sizes[class_sizes > 0]
    return _Pairs(sums, len(inverse) - 1, inverse.sum() - 3 * len(inverse) + 2)


def _number_pairs(categories: np.ndarray, target: np.ndarray) -> _Pairs:
    """Two rows are alike by the product of their standard scores."""
    if np.ptp(target) == 0:
        return _Pairs(np.zeros(categories.max() + 1), 0, 0)
    scores = (target - target.mean()) / target.std()
    sums = np.bincount(categories, scores) ** 2 - np.bincount(categories, scores**2)
    return _Pairs(sums, 1, float(np.mean(scores**3)) ** 2)


def likeness(categories: np.ndarray, target: np.ndarray, is_numeric: bool) -> Likeness:
    """The rows must be independent, and a numeric target free of far outliers."""
    sizes = np.bincount(categories).astype(float)
    if is_numeric:
        pairs = _number_pairs(categories, target)
    else:
        pairs = _class_pairs(categories, sizes, target)
    n_pairs, weights = sizes * (sizes - 1), 1 / (sizes + _EVEN_SIZE)
    if not n_pairs.any() or not pairs.variance:
        return Likeness(1.0, 0.0)
    most = pairs.variance * (weights @ n_pairs)
    excess = weights @ pairs.sums + most / (len(target) - 1)
    variance = 2 * pairs.variance * (weights**2 @ n_pairs)
    third = (weights**3 * n_pairs) @ (4 * pairs.third_moment + 8 * pairs.variance * (sizes - 2))
    shape = 4 / max(third / variance**1.5, _LEAST_SKEW) ** 2  # of a gamma distribution as skewed
    p_value = gammaincc(shape, max(0.0, shape + excess * np.sqrt(shape / variance)))
    return Likeness(float(p_value), float(excess / most))
