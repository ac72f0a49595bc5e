"""The input of a selector, whether it came from arrays, a DataFrame or an Orange table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self, TypeAlias

import numpy as np
from scipy import sparse

Matrix: TypeAlias = np.ndarray | sparse.sparray | sparse.spmatrix


@dataclass(frozen=True, eq=False)
class Dataset:
    X: Matrix  # numbers, with categories as codes; never modified
    y: np.ndarray  # numbers, or class labels of any type; NaN or None where unknown
    categorical: np.ndarray  # a mask over the columns
    names: Sequence[str] | None = None
    numeric_target: bool = False
    class_names: Sequence[str] | None = None  # if y holds positions in them
    weights: np.ndarray | None = None
    groups: np.ndarray | None = None  # per row, a code shared by the rows that belong together
    time: np.ndarray | None = None  # per row, if training must precede testing
    dates: frozenset[str] = frozenset()  # the features that are dates or times
    metas: Mapping[str, np.ndarray] = field(default_factory=dict)  # columns that are no features

    def take_rows(self, rows: np.ndarray) -> Self:
        X = self.X if isinstance(self.X, np.ndarray) else self.X.tocsr()
        return replace(
            self,
            X=X[rows],
            y=self.y[rows],
            weights=take(self.weights, rows),
            groups=take(self.groups, rows),
            time=take(self.time, rows),
            metas={name: column[rows] for name, column in self.metas.items()},
        )

    def take_columns(self, columns: np.ndarray) -> Self:
        X = self.X if isinstance(self.X, np.ndarray) else self.X.tocsc()
        names = [column_name(self.names, column) for column in columns]
        return replace(self, X=X[:, columns], categorical=self.categorical[columns], names=names)

    def class_name(self, row: int) -> str:
        label = self.y[row]
        return str(label) if self.class_names is None else self.class_names[int(label)]


def take(values: np.ndarray | None, rows: np.ndarray) -> np.ndarray | None:
    return None if values is None else values[rows]


def column_name(names: Sequence[str] | None, column: int) -> str:
    return f"x{column}" if names is None else names[column]
