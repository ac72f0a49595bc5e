"""A key for each row from its content, which a saved, cut or reordered file still has."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np
from Orange.data import DiscreteVariable, Table
from scipy import sparse

from .tables import class_column

_DIGITS = 6  # as many as Save Data writes
_ODD = np.uint64(0x9E3779B97F4A7C15)


def labelled(table: Table) -> np.ndarray:
    """The rows that have a target. Only they can inform a choice, or be scored."""
    if not table.domain.class_vars or not len(table):
        return np.empty(0, int)
    targets = class_column(table).reshape(len(table), -1)
    return np.flatnonzero(np.isfinite(targets).any(axis=1))


def column_places(table: Table) -> dict[str, int]:
    """Features and targets by name. The domain's own index is slow to build on a wide table."""
    return {variable.name: place for place, variable in enumerate(table.domain.variables)}


def _hash_text(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def _label_number(label: str) -> float:
    """A column of 0 and 1 may be read as categories from one file, and as numbers from another."""
    try:
        return float(label)
    except ValueError:
        return _hash_text(label)


def _hash_numbers(values: np.ndarray) -> np.ndarray:
    """Equal for numbers that Save Data would write alike, and 0 for 0."""
    is_plain = np.isfinite(values) & (np.abs(values) > 1e-290)
    plain = np.where(is_plain, values, 1.0)
    exponents = np.floor(np.log10(np.abs(plain))) - (_DIGITS - 1)
    scaled = plain / 10.0**exponents
    digits = np.rint(scaled)
    # Near a tie, only formatting rounds as the file does.
    ties = np.abs(scaled - digits) > 0.5 - 1e-6
    written = np.array([float(f"{value:.{_DIGITS}g}") for value in plain[ties].tolist()])
    digits[ties] = np.rint(written / 10.0 ** exponents[ties])
    carries = np.abs(digits) >= 10**_DIGITS
    codes = np.where(carries, digits / 10, digits) * 1024 + exponents + carries
    codes = np.where(is_plain, codes, np.isnan(values))
    return codes.astype(np.int64).astype(np.uint64)


def _mixed(codes: np.ndarray, salts: np.ndarray) -> np.ndarray:
    bits = codes * salts
    bits = (bits ^ (bits >> np.uint64(32))) * _ODD
    return bits ^ (bits >> np.uint64(29))


def _cells(table: Table, places: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The columns at these places, the targets counting on from the features."""
    n_features = table.X.shape[1]
    is_feature, cells = places < n_features, np.empty((len(rows), len(places)))
    if sparse.issparse(table.X):
        cells[:, is_feature] = table.X.tocsr()[rows][:, places[is_feature]].toarray()
    else:
        cells[:, is_feature] = table.X[np.ix_(rows, places[is_feature])]
    targets = class_column(table).reshape(len(table), -1)
    cells[:, ~is_feature] = targets[np.ix_(rows, places[~is_feature] - n_features)]
    return cells


def fingerprints(table: Table, places: Sequence[int], rows: np.ndarray) -> np.ndarray:
    """Of these rows, in these columns. Categories count by their labels, not by their order."""
    variables = [table.domain.variables[place] for place in places]
    cells = _cells(table, np.array(places, int), rows)
    for column, variable in zip(cells.T, variables, strict=True):
        if isinstance(variable, DiscreteVariable):
            known = np.isfinite(column)
            codes, inverse = np.unique(column[known].astype(int), return_inverse=True)
            labels = variable.values
            column[known] = np.array([_label_number(labels[code]) for code in codes])[inverse]
    salts = np.array([2 * _hash_text(variable.name) + 1 for variable in variables], np.uint64)
    return _mixed(_hash_numbers(cells), salts * _ODD).sum(axis=1, dtype=np.uint64)
