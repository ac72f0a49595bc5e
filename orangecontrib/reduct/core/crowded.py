"""Columns with many categories, which would win by their number of values alone.

Each is tested against chance. One that passes is recoded by the target in the *other* rows of each
category, so that it scores what it would on new rows.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from .cases import find_cases
from .chance import Likeness, likeness
from .columns import BLOCK_CELLS, Columns
from .keys import row_keys
from .progress import checkpoint, parallel_map, spans

MOST_PLAIN_CATEGORIES = 7
_CHANCE = 0.01
_N_FOLDS = 5
_CELL_WORK = 3
_SHARES = 0.001, 0.99  # so that a category is neither wholly ignored nor wholly trusted


class Recoded(NamedTuple):
    of_categories: np.ndarray  # for new rows
    of_unknown: float


class Crowded(NamedTuple):
    identifiers: list[int]
    noise: list[int]
    recoded: dict[int, Recoded]
    plain: dict[int, np.ndarray]  # the stored codes that all these columns had


class _Cases(NamedTuple):
    rows: np.ndarray  # one for each case
    groups: np.ndarray | None
    target: np.ndarray  # class codes that ignore the order of the rows, or ranks
    is_numeric: bool


def _cases(columns: Columns) -> _Cases:
    found = find_cases(columns)
    firsts = np.flatnonzero(np.diff(found.originals, prepend=-1))
    rows = found.rows[firsts]
    groups = None if found.groups is None else found.groups[firsts]
    if columns.target is None:
        return _Cases(rows, groups, pd.factorize(columns.labels[rows])[0], False)
    return _Cases(rows, groups, pd.Series(columns.target[rows]).rank().to_numpy(), True)


def _test(columns: Columns, crowded: np.ndarray, cases: _Cases) -> Likeness:
    def test(span: slice) -> list[Likeness]:
        block = columns.block(crowded[span]).take(cases.rows, axis=1)
        if cases.groups is None:
            return [likeness(block, cases.target, cases.is_numeric)]
        tests = []
        for codes in block:  # a group counts once in each category
            firsts = np.unique(cases.groups * (codes.max() + 1) + codes, return_index=True)[1]
            tests.append(likeness(codes[None, firsts], cases.target[firsts], cases.is_numeric))
        return tests

    blocks = spans(len(crowded), BLOCK_CELLS / columns.n_rows)
    parts = parallel_map(test, blocks, _CELL_WORK * len(crowded) * columns.n_rows)
    return Likeness(*np.concatenate([found for part in parts for found in part], axis=1))


def _folds(categories: np.ndarray, units: np.ndarray) -> np.ndarray:
    """Deal each category's units out to the folds; -1 for a category that is one unit."""
    cells, places = np.unique(categories * (units.max() + 1) + units, return_inverse=True)
    is_alone = np.bincount(cells // (units.max() + 1))[categories] == 1
    return np.where(is_alone, -1, places % _N_FOLDS)


def _means(
    categories: np.ndarray, target: np.ndarray, n_categories: int, mean: float, doubt: float
) -> np.ndarray:
    """Each category's mean target, as if it had `doubt` more rows at the overall mean."""
    sums = np.bincount(categories, target - mean, n_categories)
    return mean + sums / (np.bincount(categories, minlength=n_categories) + doubt)


def _leading_classes(
    categories: np.ndarray, labels: np.ndarray, n_categories: int, kept: list[np.ndarray]
) -> np.ndarray:
    """Among each set of rows kept, the class that each category holds most in excess.

    That is the commonest class where the category has no rows.
    """
    shares = np.bincount(labels) / len(labels)
    cells, places = np.unique(categories * len(shares) + labels, return_inverse=True)
    owners, classes = np.divmod(cells, len(shares))
    present, firsts, runs = np.unique(owners, return_index=True, return_inverse=True)
    counts = np.array([np.bincount(places, rows, len(cells)) for rows in kept])
    sizes = np.add.reduceat(counts, firsts, axis=1)
    excess = np.where(counts > 0, counts - sizes[:, runs] * shares[classes], -np.inf)
    leads = excess == np.maximum.reduceat(excess, firsts, axis=1)[:, runs]
    first_leaders = np.minimum.reduceat(np.where(leads, classes, len(shares)), firsts, axis=1)
    leaders = np.full((len(kept), n_categories), shares.argmax())
    leaders[:, present] = np.where(sizes > 0, first_leaders, shares.argmax())
    return leaders


def _by_fold(
    categories: np.ndarray, cases: _Cases, folds: np.ndarray, share: float
) -> tuple[np.ndarray, int]:
    """What each category becomes without each fold and, last, with all rows; and the levels.

    The last category is one that no row has.
    """
    own, target, n_categories = categories[cases.rows], cases.target, categories.max() + 2
    own_folds = folds[cases.rows]
    kept = [own_folds != fold for fold in range(_N_FOLDS + 1)]
    if cases.is_numeric or target.max() == 1:
        doubt = 1 / np.clip(share, *_SHARES) - 1
        means = np.array(
            [_means(own[k], target[k], n_categories, target.mean(), doubt) for k in kept]
        )
        return (means - means.min()) / (np.ptp(means) or 1), 0
    leaders = _leading_classes(own, target, n_categories, kept)
    levels, distinct = pd.factorize(leaders[::-1].ravel())  # category 0 keeps the code 0
    return levels.reshape(leaders.shape)[::-1].astype(float), len(distinct)


def _recode(
    columns: Columns, column: int, cases: _Cases, units: np.ndarray, share: float
) -> Recoded:
    categories = columns.block(slice(column, column + 1))[0].astype(int)
    folds = _folds(categories, units)
    # A category that is one unit is held out whole, unless it is many cases that are just alike.
    are_alike = (cases.groups is None) & (np.bincount(categories[cases.rows]) > 1)
    folds[(folds < 0) & ~are_alike[categories]] = 0
    folds[categories == 0] = -1  # a sparse table has one value for all these cells
    table, columns.n_levels[column] = _by_fold(categories, cases, folds, share)
    values, starts, rows = columns.stored
    cells, recoded = slice(starts[column], starts[column + 1]), table[folds, categories]
    values[cells] = recoded[rows[cells]] if columns.is_sparse else recoded
    columns.background[column] = table[-1, 0]
    return Recoded(table[-1, :-1], table[-1, -1])


def _units(columns: Columns, cases: _Cases) -> np.ndarray:
    """A number shared by the rows that must be held out together, made from their content."""
    if columns.groups is None or cases.groups is None:
        return np.unique(row_keys(columns), return_inverse=True)[1]
    numbers = np.zeros(columns.groups.max() + 1, int)
    numbers[columns.groups[cases.rows]] = cases.groups
    return numbers[columns.groups]


def settle_crowded(columns: Columns, forced: tuple[int, ...]) -> Crowded:
    """Recode in place the crowded columns that beat chance or are forced, and name the others."""
    crowded = np.flatnonzero(columns.n_levels > MOST_PLAIN_CATEGORIES)
    if not len(crowded):
        return Crowded([], [], {}, {})
    cases, n_categories = _cases(columns), columns.n_levels[crowded]
    p_values, shares = _test(columns, crowded, cases)
    fails = (p_values > _CHANCE) & ~np.isin(crowded, forced)
    identifies = fails & (n_categories > len(cases.rows) / 2)
    to_recode = ~fails & (cases.is_numeric | (n_categories > len(columns.class_weights)))
    values, starts, _ = columns.stored
    changed = crowded[fails | to_recode].tolist()
    plain = {c: values[starts[c] : starts[c + 1]].astype(np.int32) for c in changed}
    recoded = {}
    if to_recode.any():
        units = _units(columns, cases)
        for column, share in zip(crowded[to_recode].tolist(), shares[to_recode], strict=True):
            checkpoint()
            recoded[column] = _recode(columns, column, cases, units, share)
    noise = crowded[fails & ~identifies].tolist()
    return Crowded(crowded[identifies].tolist(), noise, recoded, plain)
