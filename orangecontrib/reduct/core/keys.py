"""Pseudo-random keys made from a row's content, so that its place in the table never matters."""

import numpy as np

from .columns import Columns
from .compiled import helper, kernel

_STEPS = float(1 << 24) / 1.000001  # rounding absorbs a change of units; no round value is an edge


def _mix(bits: np.ndarray) -> np.ndarray:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


_mix_one = helper()(_mix)


@helper()
def _hash(value: float, salt: np.uint64) -> np.uint64:
    """It is 0 for a value of 0, so that a column set aside changes no key."""
    return _mix_one(salt + np.uint64(np.int64(value * _STEPS + 0.5))) - _mix_one(salt)


@kernel()
def _add_keys(
    values: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    background: np.ndarray,
    counts: np.ndarray,
    keys: np.ndarray,
) -> None:
    """Add up the cells' hashes, salted by the column's content and, in keys[1], by its place."""
    order, identity, total, shared = keys[0], keys[1], counts.sum(), np.zeros(2, np.uint64)
    for c in range(len(background)):
        column, places = values[starts[c] : starts[c + 1]], rows[starts[c] : starts[c + 1]]
        is_full, one = len(column) == len(order), np.uint64(1)
        blank = _hash(background[c], one)
        salt = blank * total
        if is_full:  # loops of their own, which run on vectors
            for i in range(len(column)):
                salt += (_hash(column[i], one) - blank) * counts[i]
        else:
            for i in range(len(column)):
                salt += (_hash(column[i], one) - blank) * counts[places[i]]
        blank, factor = _hash(background[c], salt), _mix_one(np.uint64(c + 1)) | one
        shared[0] += blank
        shared[1] += blank * factor
        if is_full:
            for i in range(len(column)):
                cell = _hash(column[i], salt) - blank
                order[i] += cell
                identity[i] += cell * factor
        else:
            for i in range(len(column)):
                cell = _hash(column[i], salt) - blank
                order[places[i]] += cell
                identity[places[i]] += cell * factor
    for row in range(len(order)):
        order[row] += shared[0]
        identity[row] += shared[1]


def content_keys(columns: Columns) -> np.ndarray:
    """Two keys for each row. The first ignores the order of the columns, and may collide in a
    symmetric design; the second is equal only for equal rows."""
    counts = np.round(columns.row_weights * 1024).astype(np.uint64)
    keys = np.zeros((2, columns.n_rows), np.uint64)
    _add_keys(*columns.stored, columns.background, counts, keys)
    return _mix(keys + np.uint64(1))


def row_keys(columns: Columns) -> np.ndarray:
    return content_keys(columns)[0]
