"""Subjects that no one column names, but whose age, height and the like recur together."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from ..columns import Columns
from .signs import DistinctRows, agreement_within
from .subjects import FEW_ROWS
from .suspects import LEAST_GROUPS

_MOST_FEATURES = 60  # of a wider table, those at either end
_LEAST_VALUES, _LEAST_CATEGORIES = 8, 5
_MOST_PAIRS = 400
_CLEAR = 5.0  # standard errors
_LEAST_AGREEMENT, _FULL_AGREEMENT = 0.5, 0.9


def _codes(values: np.ndarray) -> np.ndarray:
    return np.array([np.unique(column, return_inverse=True)[1] for column in values])


def _joined(codes: np.ndarray) -> np.ndarray:
    """A code for each combination of the columns' codes."""
    joint = codes[0]
    for column in codes[1:]:
        joint = np.unique(joint * (column.max() + 1) + column, return_inverse=True)[1]
    return joint


def _share_paired(codes: np.ndarray) -> float:
    return float(np.mean(np.bincount(codes)[codes] > 1))


def _companions(codes: np.ndarray) -> np.ndarray:
    """The most columns that tend to be equal wherever one of them is."""
    chances = np.array([np.mean(np.bincount(column)[column]) for column in codes]) / codes.shape[1]
    best = np.empty(0, int)
    for anchor in codes[chances <= 1 / _LEAST_VALUES]:
        order = np.argsort(anchor, kind="stable")
        places = np.flatnonzero(anchor[order[1:]] == anchor[order[:-1]])
        if not len(places := places[:: 1 + len(places) // _MOST_PAIRS]):
            continue
        shares = np.mean(codes[:, order[places]] == codes[:, order[places + 1]], axis=1)
        least = np.maximum(3 * chances, chances + _CLEAR * np.sqrt(chances / len(places)))
        if len(found := np.flatnonzero(shares >= least)) > len(best):
            best = found
    return best


def _recur_beyond_chance(codes: np.ndarray, labels: np.ndarray) -> bool:
    random = np.random.default_rng(0)
    shuffled = [column[np.lexsort((random.random(len(labels)), labels))] for column in codes]
    return _share_paired(_joined(np.array(shuffled))) < _share_paired(_joined(codes)) / 2


def _are_like_visits(groups: np.ndarray) -> bool:
    """Whether most rows are in one of many small groups."""
    sizes = np.bincount(groups)
    are_many = np.count_nonzero(sizes > 1) >= LEAST_GROUPS
    return bool(are_many and len(groups) <= FEW_ROWS * len(sizes) and _share_paired(groups) >= 0.5)


def _trials(
    codes: np.ndarray, columns: Columns, features: np.ndarray
) -> Iterator[tuple[np.ndarray, float]]:
    """Places among the features, and the agreement that they must reach."""
    found = _companions(codes)
    if len(found) > 1 and _recur_beyond_chance(codes[found], columns.labels):
        # The houses of one town or the trims of one car have similar prices, and are no subjects.
        yield found, _LEAST_AGREEMENT if columns.target is None else _FULL_AGREEMENT
    categorical = np.flatnonzero(columns.n_levels[features] >= _LEAST_CATEGORIES)
    if len(categorical) <= 4:  # such as a first and a last name
        yield from ((np.array(pair), _FULL_AGREEMENT) for pair in combinations(categorical, 2))


def find_profiles(
    distinct: DistinctRows, usable: np.ndarray
) -> tuple[np.ndarray, np.ndarray] | None:
    """The features that tell the subjects apart, and each prepared row's group."""
    if distinct.whole.is_sparse or len(usable) < 2:
        return None
    half = _MOST_FEATURES // 2
    features = np.union1d(usable[:half], usable[-half:])
    ordered = np.sort(distinct.whole.block(features))
    features = features[np.mean(ordered[:, 1:] == ordered[:, :-1], axis=1) >= 0.2]  # they recur
    if len(features) < 2:
        return None
    columns, codes = distinct.columns, _codes(distinct.whole.block(features))
    rows = distinct.rows[np.lexsort((distinct.keys, columns.labels))]
    for places, least in _trials(codes[:, rows], columns, features):
        groups = _joined(codes[places])
        if _are_like_visits(groups[rows]) and agreement_within(groups[rows], columns) >= least:
            return features[places], groups
    return None
