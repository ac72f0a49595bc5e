"""Rows as independent cases: copies count once, and rows that repeat by nature count each time."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from .columns import Columns
from .dataset import take
from .keys import content_keys, row_keys

__all__ = ["Cases", "as_cases", "find_cases", "row_keys"]

_MOST_PROBES = 48
_MOST_COLUMNS_DRAWN, _LEAST_ROWS_DRAWN = 30, 15
_MOST_REPEATED_CELLS = 5_000_000


class Cases(NamedTuple):
    """Every row, in an order that depends on content alone; grouped by class."""

    rows: np.ndarray  # a row whose weight is a count of cases comes that many times
    weights: np.ndarray | None
    groups: np.ndarray | None  # numbered in this order
    originals: np.ndarray  # numbered in this order: a row and its copies share a number


def _summed_keys(keys: np.ndarray, codes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each row, a key of all the rows that share its code."""
    sums = np.zeros(codes.max() + 1, np.uint64)
    np.add.at(sums, codes, keys * np.round(weights * 1024).astype(np.uint64))
    return sums[codes]


def _sort_rows(columns: Columns) -> tuple[np.ndarray, np.ndarray]:
    """The rows in order, and for each a number that it shares with the rows equal to it."""
    (order, identity), weights = content_keys(columns), columns.row_weights
    fields = [_summed_keys(order, columns.labels, weights), columns.labels, order, identity]
    fields += [field for field in (columns.target, columns.time) if field is not None]
    if columns.groups is not None:
        fields += [_summed_keys(order, columns.groups, weights), columns.groups]
    rows = np.lexsort([weights, *fields[::-1]])
    differs = np.any([field[rows[1:]] != field[rows[:-1]] for field in fields], axis=0)
    return rows, np.concatenate([[0], np.cumsum(differs)])


def _is_commonplace(distinct: Columns, row: int) -> bool:
    """Whether another row of its class differs in one column only, and none of its values is
    its own alone. Such a row may well recur by chance."""
    matrix = distinct.matrix
    if isinstance(matrix, np.ndarray):
        differs = matrix != matrix[:, [row]]
        n_differences, n_others = differs.sum(axis=0), differs.sum(axis=1)
        is_unique = distinct.n_rows > 30 and n_others.max() == distinct.n_rows - 1
    else:
        owners = np.repeat(np.arange(distinct.n_columns), np.diff(matrix.indptr))
        own, is_own = distinct.background.copy(), matrix.indices == row
        own[owners[is_own]] = matrix.data[is_own]
        stands_out = own != distinct.background
        changes = (matrix.data != own[owners]).astype(int) - stands_out[owners]
        n_differences = stands_out.sum() + np.bincount(matrix.indices, changes, distinct.n_rows)
        is_unique = False
    alike = (n_differences <= 1) & (distinct.labels == distinct.labels[row])
    return bool(not is_unique and np.count_nonzero(alike) > 1)


def _lacks_single_rows(distinct: Columns, counts: np.ndarray) -> bool:
    """Whether a class has far fewer rows that occur once than drawing so many rows would give."""
    if distinct.is_sparse or distinct.n_columns > _MOST_COLUMNS_DRAWN:
        return False
    random = np.random.default_rng(0)
    for start, stop in pairwise(distinct.class_starts):
        if stop - start < _LEAST_ROWS_DRAWN:
            continue
        own, n_rows = counts[start:stop], int(min(counts[start:stop].sum(), 5000))
        # Sorted, so that the order of the columns does not change the draw.
        columns = sorted(distinct.matrix[:, start:stop].tolist())
        drawn = [random.choice(column, n_rows, p=own / own.sum()) for column in columns]
        expected = np.mean(np.unique(drawn, axis=1, return_counts=True)[1] == 1)
        if expected >= 0.3 and np.mean(own == 1) < 0.35 * expected:
            return True
    return False


def _repeat_by_nature(distinct: Columns, repeats: np.ndarray) -> bool:
    """Whether most repeats are of commonplace rows."""
    if distinct.n_rows <= 2 * len(distinct.class_weights) and repeats.mean() > 2:
        return True  # a column that equals the class leaves no other row to be near
    if _lacks_single_rows(distinct, repeats + 1):
        return False
    n_probes = int(np.clip(2e7 / len(distinct.stored[0]), 5, _MOST_PROBES))
    marks = (np.arange(n_probes) + 0.5) / n_probes * repeats.sum()
    probes, counts = np.unique(np.searchsorted(np.cumsum(repeats), marks), return_counts=True)
    return bool(np.average([_is_commonplace(distinct, p) for p in probes], weights=counts) >= 0.4)


def find_cases(columns: Columns) -> Cases:
    rows, originals = _sort_rows(columns)
    weights = take(columns.weights, rows)
    are_counts = weights is not None and not np.any(weights % 1)
    repeats = np.bincount(originals, weights if are_counts else None) - 1
    firsts = rows[np.flatnonzero(np.diff(originals, prepend=-1))]
    if repeats.any() and _repeat_by_nature(columns.take_rows(firsts), repeats):
        # A table of counts lists each kind of row once. Other weights make no more cases.
        if weights is not None and are_counts and len(firsts) == len(rows):
            most_rows = max(len(rows), min(100_000, _MOST_REPEATED_CELLS // columns.n_columns))
            counts = np.ceil(weights * min(1, most_rows / weights.sum())).astype(int)
            rows, weights = np.repeat(rows, counts), np.repeat(weights / counts, counts)
        originals = np.arange(len(rows))
    groups = None if columns.groups is None else pd.factorize(columns.groups[rows])[0]
    return Cases(rows, _unless_even(weights), groups, originals)


def _unless_even(weights: np.ndarray | None) -> np.ndarray | None:
    return None if weights is None or np.all(weights == 1) else weights


def as_cases(columns: Columns) -> Columns:
    """One row for each case, in an order that depends on content alone.

    Whatever is then done with a seed is independent of row order, and treats whole-number
    weights as repeated rows.
    """
    rows, weights, groups, originals = find_cases(columns)
    firsts = np.flatnonzero(np.diff(originals, prepend=-1))
    weights = _unless_even(np.bincount(originals, weights).astype(float))
    return replace(columns.take_rows(rows[firsts]), weights=weights, groups=take(groups, firsts))
