"""Numeric columns that only name or number the rows."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from scipy import sparse

from .columns import Columns
from .dataset import Dataset, Matrix, column_name
from .keys import content_keys

_THINGS = (
    "row|record|rec|entry|obs|observation|case|sample|specimen|subject|patient|person|participant"
    "|respondent|student|employee|emp|member|customer|cust|client|user|passenger|account|acct"
    "|order|invoice|receipt|ticket|transaction|booking|claim|policy|contract|loan|application"
    "|product|item|device|serial|reference|ref|phone|card|registration|tracking|id"
)
_NUMBERS = "id|no|nr|num|number|code|key|index|idx|ref"
_ID_NAME = re.compile(
    rf"(.* )?(id|identifier|uuid|guid|({_THINGS}) ?({_NUMBERS}))|id [a-z].*"
    rf"|{_NUMBERS}|[psu]id|pk|mrn|ssn|seqn|s no|row|serial|ticket|invoice|unnamed 0"
)
# Every such name has one of these ends or beginnings, which are quicker to test.
_ENDS = (*_NUMBERS.split("|"), "identifier", "pk", "mrn", "ssn", "seqn", "row", "serial", "ticket")
_ENDS += ("invoice", "#", ".", ": 0")
_ORDER_NAME = re.compile(r"(.* )?(rank|ranking|position|place|percentile|age|year)( .*)?")
_POSTCODE = re.compile(
    r"(^|[ _])(zip|plz|(zip|post|postal)[ _]?code)$", re.IGNORECASE | re.MULTILINE
)
_MOST_NAMES_READ = 1000
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W_]+")

_LEAST_ROWS, _LEAST_ROWS_IF_NAMED, _LEAST_ROWS_TO_RISE = 20, 5, 12
_WIDEST_COUNTER = 1.5  # times the rows, as some may have been left out
_MOST_COUNTERS = 2  # more of them are ranks


def _words(name: str) -> str:
    """'customer id' for CustomerID, customer_id and the like."""
    return " ".join(_WORD.findall(name.replace("#", " number"))).lower()


def is_id_name(name: str) -> bool:
    return bool(_ID_NAME.fullmatch(_words(name)))


def _raw(dataset: Dataset, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    X = dataset.X
    if isinstance(X, np.ndarray):
        return X[np.ix_(rows, columns)].astype(float)
    return sparse.csr_array(X)[rows][:, columns].toarray().astype(float)


def _are_whole(values: np.ndarray) -> np.ndarray:
    return np.isfinite(values) & (values == np.rint(values))


def _are_rising_counts(values: np.ndarray) -> np.ndarray:
    return _are_whole(values).all(axis=0) & np.all(values[1:] > values[:-1], axis=0)


def _named_like_ids(names: Sequence[str]) -> list[int]:
    return [
        column
        for column, name in enumerate(map(str.lower, names))
        if (name.endswith(_ENDS) or name.startswith("id")) and is_id_name(names[column])
    ]


def named_identifiers(
    dataset: Dataset, rows: np.ndarray, columns: Columns, ranges: np.ndarray
) -> list[int]:
    """Columns that are named like an id, and hold whole numbers that mostly differ.

    `ranges` has each numeric column's range, and 0 for the others.
    """
    count_distinct_rows = cache(lambda: len(np.unique(content_keys(columns)[1])))
    found = []
    for column in _named_like_ids(dataset.names or []):
        if not ranges[column]:
            continue
        raw = _raw(dataset, rows, np.array([column]))
        values = np.unique(raw[np.isfinite(raw)])
        if len(values) < _LEAST_ROWS_IF_NAMED or not _are_whole(values).all():
            continue
        if 2 * len(values) > len(rows) or 2 * len(values) > count_distinct_rows():
            found.append(column)
    return found


def row_counters(dataset: Dataset, rows: np.ndarray, ranges: np.ndarray) -> list[int]:
    """Columns of whole numbers that all differ, with so few gaps that no measurement would."""
    n_rows = len(rows)
    suspects = np.flatnonzero((ranges >= n_rows - 1) & (ranges < _WIDEST_COUNTER * n_rows))
    if n_rows < _LEAST_ROWS or not len(suspects):
        return []
    # Among a few times the root of their number, measurements already coincide.
    for sample in (rows[: 3 * int(n_rows**0.5)], rows):
        values = np.sort(_raw(dataset, sample, suspects), axis=0)
        suspects = suspects[_are_rising_counts(values)]
    if len(suspects) > _MOST_COUNTERS:
        return []
    names = {column: column_name(dataset.names, column) for column in suspects.tolist()}
    return [
        column
        for column, name in names.items()
        if name not in dataset.dates and not _ORDER_NAME.fullmatch(_words(name))
    ]


def rising_columns(X: Matrix) -> np.ndarray:
    """Columns of whole numbers that rise with every row: ids, or what the table is sorted by."""
    if not isinstance(X, np.ndarray) or len(X) < _LEAST_ROWS_TO_RISE:
        return np.empty(0, int)
    suspects = np.flatnonzero(np.all(X[1:8] > X[:7], axis=0))
    return suspects[_are_rising_counts(X[:, suspects].astype(float))]


def with_postcodes(dataset: Dataset) -> Dataset:
    """Postcodes are categories, even where they were read as numbers."""
    names = dataset.names or []
    if len(names) > _MOST_NAMES_READ or not _POSTCODE.search("\n".join(names)):
        return dataset
    named = np.array([bool(_POSTCODE.search(name)) for name in names])
    return replace(dataset, categorical=dataset.categorical | named)
