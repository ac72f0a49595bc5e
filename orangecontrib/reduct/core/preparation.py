"""The preparation that every selector shares. It affects scoring only."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .categories import Categories, clean_categories
from .cleaning import clean_numbers
from .columns import Columns
from .dataset import Dataset, Matrix, take
from .errors import NothingToSelect
from .grouping import find_grouping
from .notes import FILLED, N_NOTES, STATUS, USABLE, SetAside
from .progress import parallel_map, short_calls
from .recoding import Recoding
from .record import Preparation
from .target import labelled_rows
from .wording import counted

_CELL_WORK = 3


@dataclass(frozen=True, eq=False)
class Candidates:
    """What a search chooses from."""

    columns: Columns
    usable: np.ndarray  # the columns not set aside, ascending
    forced: tuple[int, ...]  # the usable columns that must come first, in this order


@dataclass(frozen=True, eq=False)
class Prepared(Candidates):
    record: Preparation


class Rules(NamedTuple):
    """What the user asks of preparation. Columns are given by index."""

    clip_outliers: bool = True
    codes_as_missing: bool = True
    always_keep: tuple[int, ...] = ()
    never_use: tuple[int, ...] = ()


def prepare(dataset: Dataset, rules: Rules) -> Prepared:
    """Leave out rows without a class; then fill, clip and scale each column, or set it aside."""
    n_columns = dataset.X.shape[1]
    if not n_columns:
        raise ValueError("The data has no features. Give it at least one besides the target.")
    rows, labels = labelled_rows(dataset)
    columns = Columns(
        _blank_copy(dataset.X, rows),
        np.zeros(n_columns),
        np.zeros(n_columns, int),
        labels,
        take(dataset.weights, rows),
        take(dataset.groups, rows),
        dataset.y[rows] if dataset.numeric_target else None,
    )
    notes = np.zeros((n_columns, N_NOTES))
    categories, missing = _clean(dataset, rows, columns, rules, notes)
    columns = replace(columns, missing=missing)
    status = notes[:, STATUS]

    def set_aside(indices: Sequence[int] | np.ndarray, reason: SetAside) -> None:
        status[np.asarray(indices, int)] = reason

    grouping = find_grouping(dataset, rows, columns, np.flatnonzero(status == USABLE))
    columns = replace(columns, groups=grouping.groups)
    set_aside(grouping.columns, SetAside.TIME if grouping.is_ordered else SetAside.GROUPS)
    set_aside(np.flatnonzero(columns.n_levels > max(10, len(rows) / 5)), SetAside.IDENTIFIER)
    set_aside(rules.never_use, SetAside.RULED_OUT)
    status[list(rules.always_keep)] = USABLE
    _blank(columns, status != USABLE)

    recoding = Recoding(notes, dataset.categorical, categories, columns.n_levels, columns.is_sparse)
    remarks = _row_remarks(dataset, rows, columns)
    record = Preparation(dataset.names, recoding, grouping, rules.always_keep, len(rows), remarks)
    if not len(record.usable):
        raise NothingToSelect(
            f"No feature can be scored: {record.set_aside()}. Add a feature whose values vary."
        )
    return Prepared(columns, record.usable, rules.always_keep, record)


def _blank_copy(X: Matrix, rows: np.ndarray) -> np.ndarray | sparse.csr_array:
    """Columns x rows to clean in place. A dense one is filled later, while it is in cache."""
    if not sparse.issparse(X):
        return np.empty((X.shape[1], len(rows)))
    matrix = sparse.csr_array(X)[rows].T.tocsr().astype(float, copy=False)
    matrix.sum_duplicates()
    return matrix


def _masses(columns: Columns) -> np.ndarray:
    """How many rows each row stands for. Fractional weights have no unit, so they average 1."""
    weights = columns.weights
    if weights is None:
        return np.ones(columns.n_rows)
    return weights / weights.mean() if np.any(weights % 1) else weights.astype(float)


def _clean(
    dataset: Dataset, rows: np.ndarray, columns: Columns, rules: Rules, notes: np.ndarray
) -> tuple[list[Categories], sparse.csr_array | None]:
    """Clean each column on its own, in place; return the categories and the missing cells."""
    masses, gaps = _masses(columns), np.zeros(len(columns.stored[0]), bool)

    def clean(span: slice) -> list[Categories]:
        if not columns.is_sparse:
            columns.matrix[span] = dataset.X[rows, span].T
        indices, categorical = np.arange(span.start, span.stop), dataset.categorical[span]
        if not categorical.all():
            clip = bool(rules.clip_outliers)
            clean_numbers(columns, indices[~categorical], masses, clip, gaps, notes)
        if not categorical.any():
            return []
        return clean_categories(columns, indices[categorical], masses, gaps, notes)

    work = _CELL_WORK * len(gaps)
    parts = parallel_map(clean, short_calls(columns.n_columns, work), work)
    categories = [found for part in parts for found in part]
    return categories, _missing(columns, gaps) if notes[:, FILLED].any() else None


def _missing(columns: Columns, gaps: np.ndarray) -> sparse.csr_array:
    _, starts, stored_rows = columns.stored
    cells = np.flatnonzero(gaps)
    rows = stored_rows[cells] if columns.is_sparse else cells % columns.n_rows
    contents = np.ones(len(cells), bool), rows, np.searchsorted(cells, starts)
    return sparse.csr_array(contents, shape=columns.matrix.shape)


def _blank(columns: Columns, unused: np.ndarray) -> None:
    """Make these columns constant, so that they score nothing in any measure."""
    if not unused.any():
        return
    columns.background[unused] = columns.n_levels[unused] = 0
    if isinstance(columns.matrix, np.ndarray):
        columns.matrix[unused] = 0
    else:
        columns.matrix.data[np.repeat(unused, np.diff(columns.matrix.indptr))] = 0
    if columns.missing is not None:
        columns.missing.data[np.repeat(unused, np.diff(columns.missing.indptr))] = False
        columns.missing.eliminate_zeros()


def _row_remarks(dataset: Dataset, rows: np.ndarray, columns: Columns) -> list[str]:
    remarks = []
    if n_unlabelled := len(dataset.y) - len(rows):
        has, was = ("has", "was") if n_unlabelled == 1 else ("have", "were")
        remarks.append(f"{counted(n_unlabelled, 'row')} {has} no class and {was} not used.")
    if n_lone_rows := int(np.sum(np.diff(columns.class_starts) == 1)):
        remarks.append(f"{counted(n_lone_rows, 'class has', 'classes have')} only one row.")
    return remarks
