"""The tables that are measured: files in a folder, and generated ones."""

from functools import cache
from pathlib import Path

import numpy as np
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table
from scipy import sparse

from orangecontrib.reduct.core.preparation import Rules, prepare
from orangecontrib.reduct.measures.levels import group_levels, level_codes
from orangecontrib.reduct.preprocess.tables import to_dataset


@cache
def load(folder: Path, name: str) -> Table:
    return Table(str(folder / f"{name}.tab.xz"))


def generated(n_rows: int, n_features: int, n_classes: int = 2, kind: str = "numeric") -> Table:
    """Normal noise, in which the class shifts the first ten features."""
    random = np.random.default_rng(n_rows + n_features)
    y, X = random.integers(n_classes, size=n_rows), random.normal(size=(n_rows, n_features))
    X[:, :10] += random.normal(0, 0.7, (n_classes, 10))[y]
    features = [ContinuousVariable(f"x{c}", sparse=kind == "sparse") for c in range(n_features)]
    if kind == "categorical":
        X = np.digitize(X, [-1, 0, 1]).astype(float)
        features = [DiscreteVariable(variable.name, list("abcd")) for variable in features]
    elif kind == "sparse":
        X = sparse.csr_matrix(np.where(X > 2.3, X, 0))
    classes = DiscreteVariable("class", [f"c{k}" for k in range(n_classes)])
    return Table.from_numpy(Domain(features, classes), X, y)


def categorical_mask(table: Table) -> np.ndarray:
    return to_dataset(table).categorical


def caim_codes(table: Table) -> tuple[np.ndarray, np.ndarray]:
    """The codes that the information-theoretic selectors work on, and the classes."""
    columns = prepare(to_dataset(table), Rules()).columns
    codes = level_codes(group_levels(columns)[0], np.arange(columns.n_columns), columns.n_rows)
    return np.ascontiguousarray(codes.T, np.int32), columns.labels


def coded(table: Table) -> Table:
    """The table with its CAIM codes as categories."""
    codes, labels = caim_codes(table)
    features = [
        DiscreteVariable(f"x{c}", [str(code) for code in range(highest + 1)])
        for c, highest in enumerate(codes.max(axis=0))
    ]
    classes = DiscreteVariable("class", [f"c{k}" for k in range(labels.max() + 1)])
    return Table.from_numpy(Domain(features, classes), codes.astype(float), labels)
