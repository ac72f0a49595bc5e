"""How far a sum of products lies from what shuffling would give, without shuffling.

The mean, variance, skewness and kurtosis over all shuffles follow exactly from each side's own
moments. The tail is that of a Poisson count with at least this skewness and kurtosis. Unlike the
normal tail, it still holds when a rare class meets a sparse column.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse, special

Scores: TypeAlias = np.ndarray | sparse.csr_array  # the last axis runs over the rows

SMALLEST_P = 1e-300
_ROUNDING = 1e-10
_FEWEST_CASES = 4  # the fourth moment needs as many


class Moments(NamedTuple):
    """Of each run of scores. The last two are standardised, and a normal kurtosis is 3."""

    mean: np.ndarray
    variance: np.ndarray
    skewness: np.ndarray
    kurtosis: np.ndarray

    def as_column(self) -> "Moments":
        return Moments(*(moment[:, None] for moment in self))


def divided(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """The quotient, or 0 where the divisor is not positive."""
    return top / np.where(bottom > 0, bottom, np.inf)


def without_rounding(differences: np.ndarray) -> np.ndarray:
    differences[np.abs(differences) < _ROUNDING] = 0
    return differences


def centred(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return without_rounding(values - (values @ weights)[..., None] / weights.sum())


def paired_sums(first: Scores, second: Scores) -> np.ndarray:
    """The sum of products along the last axis."""
    if isinstance(first, np.ndarray):
        return np.einsum("...i,...i", first, second)
    return (first * second).sum(axis=1)


def moments(scores: Scores) -> Moments:
    count, squares = scores.shape[-1], scores * scores
    mean, second = scores.sum(axis=-1) / count, squares.sum(axis=-1) / count
    third, fourth = paired_sums(squares, scores) / count, paired_sums(squares, squares) / count
    variance = second - mean * mean
    variance[variance <= _ROUNDING * second] = 0
    central_third = third - mean * (3 * second - 2 * mean * mean)
    central_fourth = fourth - mean * (4 * third - mean * (6 * second - 3 * mean * mean))
    skewness = divided(central_third, variance * np.sqrt(variance))
    return Moments(mean, variance, skewness, divided(central_fourth, variance * variance))


def _shuffled_shape(a: Moments, b: Moments, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The skewness and excess kurtosis of the sum of a times shuffled b."""
    n, ka, kb = float(count), a.kurtosis, b.kurtosis
    skewness = a.skewness * b.skewness * np.sqrt(n - 1) / (n - 2)
    fourth = (
        ka * kb * (n + 3)
        + 3 * (n - ka) * (n - kb)
        + (n - 2 * ka) * (n - 2 * kb) * (6 + 9 / (n - 3)) / (n - 2)
    )
    return skewness, fourth * (n - 1) / n**3 - 3


def takes_two_values(scores: Moments) -> np.ndarray:
    """Only then does the kurtosis reach its lower bound."""
    return np.abs(scores.kurtosis - scores.skewness**2 - 1) < 1e-6 * scores.kurtosis


def _gap(scores: Moments) -> np.ndarray:
    """For scores that take two values, their distance in standard deviations; otherwise 0."""
    return np.where(takes_two_values(scores), np.sqrt(4 + scores.skewness**2), 0)


def corrected_deviates(
    z: np.ndarray, a: Moments, b: Moments, count: int, pooled: bool
) -> np.ndarray:
    """The normal deviates, 0 or more, that are as rare as these standardised sums of products.

    If they are to be `pooled` with others, the steps of a 2 x 2 table even out.
    """
    if count < _FEWEST_CASES:
        return np.zeros_like(z)
    skewness, excess = _shuffled_shape(a, b, count)
    # What one Poisson event adds to z. Near 0 the tail is the normal one.
    jump = np.maximum(skewness * np.sign(z), np.sqrt(np.maximum(excess, 1e-6)))
    # A count moves in steps. With a quarter step off, the tail matches Fisher's exact test.
    step = jump if pooled else np.maximum(jump, _gap(a) * _gap(b) / np.sqrt(count))
    rise = np.maximum(np.abs(z) - step / 4, 0) * jump
    return np.sqrt(2 * np.maximum((1 + rise) * np.log1p(rise) - rise, 0)) / jump


def two_sided(deviates: np.ndarray) -> np.ndarray:
    return np.maximum(2 * special.ndtr(-deviates), SMALLEST_P)


def deviates_of(p_values: np.ndarray) -> np.ndarray:
    """The inverse of `two_sided`."""
    return -special.ndtri(np.clip(p_values, SMALLEST_P, 1) / 2)


def adjusted(p_values: np.ndarray) -> np.ndarray:
    """The lowest false discovery rate at which each is kept (Benjamini and Hochberg, 1995)."""
    order = np.argsort(p_values)[::-1]
    rates = p_values[order] * len(order) / np.arange(len(order), 0, -1)
    result = np.empty(len(order))
    result[order] = np.minimum.accumulate(np.minimum(rates, 1))
    return result
