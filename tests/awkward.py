"""Awkward but ordinary tables, each with its right result. In all, `strong` is the one to find."""

from typing import NamedTuple

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, TimeVariable
from scipy import sparse

from .samples import as_table

N_ROWS = 60
NAMES = ["noise a", "noise b", "strong", "noise c"]
STRONG = NAMES.index("strong")


class Case(NamedTuple):
    table: Table
    error: str = ""  # what the message must say; without one, `strong` must be picked first
    remark: str = ""  # what the widget and its report must say
    never: str = ""  # a column that must not be picked


def arrays():
    y = np.arange(N_ROWS) % 2.0
    X = np.random.default_rng(0).normal(size=(N_ROWS, len(NAMES)))
    X[:, STRONG] += 8 * y
    return X, y


def plain(X=None, y=None, **options):
    clean_X, clean_y = arrays()
    return as_table(clean_X if X is None else X, clean_y if y is None else y, NAMES, **options)


def with_column(values, categorical=False):
    """An extra column in front, where a careless selector would take it."""
    X, y = arrays()
    X = np.c_[np.broadcast_to(values, N_ROWS), X]
    return as_table(X, y, ["extra", *NAMES], [0] if categorical else [])


def with_strong(change):
    X, _ = arrays()
    X[:, STRONG] = change(X[:, STRONG])
    return plain(X)


def cells(rows, value):
    return lambda column: np.where(np.isin(np.arange(N_ROWS), rows), value, column)


def with_domain(features=None, targets=None):
    table = plain()
    features = table.domain.attributes if features is None else features
    targets = table.domain.class_vars if targets is None else targets
    Y = np.tile(table.Y[:, None], len(targets))
    return Table.from_numpy(Domain(features, targets), table.X[:, : len(features)], Y)


def _rare_extreme_class():
    X, y = arrays()
    X, y = np.tile(X, (4, 1)), np.zeros(4 * N_ROWS)
    X[:, STRONG] = np.random.default_rng(1).normal(size=len(y))
    X[[5, 6], STRONG], y[[5, 6]] = [500, 501], 1
    return plain(X, y)


def _conflicting_duplicates():
    X, y = arrays()
    return plain(np.r_[X, X[:4]], np.r_[y, 1 - y[:4]])


def _read_only():
    table = plain()
    table.X.flags.writeable = table.Y.flags.writeable = False
    return table


def _cases():
    X, y = arrays()
    numeric = [ContinuousVariable(name) for name in NAMES]
    balanced = np.tile([0.0, 0, 1, 1], N_ROWS // 4)
    return {
        "clean": Case(plain()),
        "constant": Case(with_column(3.0), remark="extra (constant)", never="extra"),
        "empty": Case(with_column(np.nan), remark="extra (empty)", never="extra"),
        "identifier": Case(
            with_column(np.arange(N_ROWS), True), remark="extra (identifier)", never="extra"
        ),
        "row counter": Case(
            with_column(np.argsort(y, kind="stable").argsort()),
            remark="extra (row counter)",
            never="extra",
        ),
        "many categories": Case(
            with_column(np.arange(N_ROWS) // 4, True),
            remark="extra (many categories)",
            never="extra",
        ),
        "codes for unknown": Case(
            with_strong(cells(range(6), 999)), remark="999 was taken as a code"
        ),
        "duplicate": Case(as_table(np.c_[X, X[:, STRONG]], y, [*NAMES, "again"])),
        "infinity": Case(with_strong(cells([0], -np.inf)), remark="1 missing value filled"),
        "huge": Case(with_strong(lambda column: column * 1e300)),
        "tiny": Case(with_strong(lambda column: column * 1e-300)),
        "offset": Case(with_strong(lambda column: column + 1e12)),
        "outlier": Case(with_strong(cells([1], 1e6)), remark="1 far outlier clipped"),
        "sentinel": Case(with_strong(cells([0], -999)), remark="-999 was taken as a code"),
        "rare extreme class": Case(_rare_extreme_class()),
        "unknown classes": Case(
            plain(y=cells([0, 1, 2], np.nan)(y)), remark="3 rows have no class"
        ),
        "class without rows": Case(plain(y=2 * y, classes=["a", "unused", "b"])),
        "category without rows": Case(with_column(3 * balanced, True)),
        "one-row class": Case(plain(y=cells([0], 2)(y)), remark="“c2” has only 1 row"),
        "fewer rows than folds": Case(plain(X[:7], y[:7])),
        "conflicting duplicates": Case(_conflicting_duplicates()),
        "time": Case(with_domain([*numeric[:2], TimeVariable("strong"), numeric[3]])),
        "sparse": Case(plain(sparse.csr_matrix(np.where(X < 1, 0, X)))),
        "sparse by columns": Case(plain(sparse.csc_matrix(np.where(X < 1, 0, X)))),
        "weights": Case(plain(W=np.arange(1.0, N_ROWS + 1))),
        "read-only": Case(_read_only()),
        "Fortran order": Case(plain(np.asfortranarray(X))),
        "no rows": Case(plain(X[:0], y[:0]), "no rows|0 sample"),
        "one row": Case(plain(X[:1], y[:1]), "only one class"),
        "two rows": Case(plain(X[:2], y[:2]), "No class has two rows"),
        "one class": Case(plain(y=0 * y), "only one class"),
        "no known class": Case(plain(y=np.nan * y), "No row has a class"),
        "no features": Case(with_domain([]), "no features|0 feature"),
        "no target": Case(with_domain(targets=[]), "no target|y is None"),
        "two targets": Case(
            with_domain(targets=[DiscreteVariable(name, ("p", "q")) for name in "ab"]),
            "several targets|2 targets",
        ),
        "numeric target": Case(
            Table.from_numpy(Domain(numeric, ContinuousVariable("size")), X, X[:, STRONG])
        ),
        "nothing varies": Case(plain(0 * X), "No feature can be scored"),
        "nothing worth selecting": Case(
            plain(np.tile(balanced[:, None], 4)), "nothing worth selecting"
        ),
    }


CASES = _cases()
