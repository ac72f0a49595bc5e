"""Splits, samples and shuffles. All keep a unit's rows together, and none depends on row order."""

from dataclasses import replace
from itertools import product
from typing import TypeAlias

import numpy as np
from sklearn.model_selection import TimeSeriesSplit

from ..core.parameters import Allowed
from .truth import Truth

Split: TypeAlias = tuple[np.ndarray, np.ndarray]  # training rows and test rows

_ROWS_PER_CLASS = 20
_LEAST_UNITS = 200  # a sample thins large groups, to hold about this many


def _places(codes: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Each row's place among those of its code, going by `order`."""
    rows, sizes = np.lexsort((order, codes)), np.bincount(codes)
    places = np.empty(len(codes), int)
    places[rows] = np.arange(len(codes)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return places


def _shuffled_units(truth: Truth, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's unit, renumbered at random within strata, and each unit's stratum.

    A unit's stratum is its rarest class.
    """
    units = np.unique(truth.units, return_inverse=True)[1]
    n_units, by_rarity = units.max() + 1, np.argsort(truth.class_weights.round(9), kind="stable")
    strata = np.full(n_units, truth.n_classes)
    np.minimum.at(strata, units, np.argsort(by_rarity)[truth.labels])
    order = np.lexsort((np.random.default_rng(seed).random(n_units), strata))
    return np.argsort(order)[units], by_rarity[strata[order]]


def _split(truth: Truth, is_train: np.ndarray, is_test: np.ndarray) -> Split:
    rows = np.argsort(truth.ranks)
    return rows[is_train[rows]], rows[is_test[rows]]


def dealt_splits(truth: Truth, n_folds: int, seed: int) -> list[Split]:
    """Stratified folds. Units are dealt like cards, so a class may have fewer than the folds,
    which scikit-learn's splitters refuse."""
    units, strata = _shuffled_units(truth, seed)
    if len(strata) < 2:
        raise ValueError(
            "All rows are in one group, so none can be held out. "
            "Keep the rows together by another column, or by none."
        )
    folds = units % min(n_folds, len(strata))
    return [_split(truth, folds != fold, folds == fold) for fold in range(folds.max() + 1)]


def _ordered_splits(truth: Truth, time: np.ndarray, n_folds: int) -> list[Split]:
    """The later half of the dates is tested in blocks. A row without a date only trains."""
    dates, steps = np.unique(np.nan_to_num(time, nan=-np.inf), return_inverse=True)
    if len(dates) < 3:
        raise ValueError(
            "The column that orders the folds has fewer than three different dates. "
            "Choose another, or none."
        )
    # A subject must not be tested on what it taught. So each block tests half of the subjects at a
    # time, and trains on the others.
    units = _shuffled_units(truth, 0)[0]
    n_sides = 1 if units.max() + 1 == len(truth) else 2
    n_blocks = max(2, min(n_folds // n_sides, len(dates) // 2))
    splitter = TimeSeriesSplit(n_blocks, test_size=max(1, len(dates) // (2 * n_blocks)))
    splits = []
    for (earlier, later), side in product(splitter.split(dates), range(n_sides)):
        is_test = np.isin(steps, later) & (units % n_sides == side)
        is_train = (steps <= earlier[-1]) & ~np.isin(units, units[is_test])
        if is_test.any() and is_train.any():
            splits.append(_split(truth, is_train, is_test))
    return splits


def make_splits(truth: Truth, n_folds: int, seed: int) -> list[Split]:
    Allowed(2, whole=True).check("n_folds", n_folds)
    if truth.time is None:
        return dealt_splits(truth, n_folds, seed)
    return _ordered_splits(truth, truth.time, n_folds)


def sample(
    truth: Truth, most: int, seed: int, every_class: bool = True
) -> tuple[np.ndarray, Truth]:
    """About `most` rows in ascending order, with more for rare or many classes, and their truth.

    Its weights restore the class shares. Without `every_class`, many classes are thinned instead.
    """
    if len(truth) <= most:
        return np.arange(len(truth)), truth
    random = np.random.default_rng(seed)
    luck = random.random(truth.ranks.max() + 1)[truth.ranks]
    is_open = _places(truth.units, luck) < max(4, most // _LEAST_UNITS, _even_share(truth, most))
    if not every_class:
        is_open &= random.permutation(truth.n_classes)[truth.labels] < most // 10
    rows = np.flatnonzero(is_open)
    units, strata = _shuffled_units(truth.take(rows), seed)
    sizes = np.bincount(strata[units])
    n_strata = np.count_nonzero(sizes)
    least = max(
        most / (4 * n_strata), min(_ROWS_PER_CLASS, (5 if every_class else 1) * most / n_strata), 4
    )
    quotas = np.maximum(sizes * most / len(rows), least)
    starts = np.full(len(strata), len(rows))  # each unit's first place within its stratum
    np.minimum.at(starts, units, _places(strata[units], units))
    rows = rows[(starts < quotas[strata])[units]]
    return rows, _weighted_back(truth.take(rows), truth)


def _even_share(truth: Truth, most: int) -> float:
    return most / np.count_nonzero(np.bincount(truth.units))


def _weighted_back(part: Truth, whole: Truth) -> Truth:
    factors = whole.class_weights[part.labels] / part.class_weights[part.labels]
    if factors.max() < 1.2 * factors.min():
        return part
    return replace(part, weights=part.weights * factors / factors.mean())


def shuffled_rows(truth: Truth, random: np.random.Generator) -> np.ndarray:
    """For each row, the row whose target it takes. A unit takes all of them from one other unit."""
    units = np.unique(truth.units, return_inverse=True)[1]
    sizes, luck = np.bincount(units), random.random(truth.ranks.max() + 1)[truth.ranks]
    donors = random.permutation(len(sizes))[units]
    places = _places(units, truth.ranks) % sizes[donors]
    return np.lexsort((luck, units))[(np.cumsum(sizes) - sizes)[donors] + places]
