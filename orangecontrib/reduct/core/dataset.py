"""The input of a selector, whether it came from arrays, a DataFrame or an Orange table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class Dataset:
    X: Any  # numbers, dense or sparse, with categories as codes; never modified
    y: np.ndarray  # class labels of any type; NaN or None where unknown
    categorical: np.ndarray  # a mask over the columns
    names: Sequence[str] | None = None

    def take_rows(self, rows: np.ndarray) -> "Dataset":
        X = self.X if isinstance(self.X, np.ndarray) else self.X.tocsr()
        return replace(self, X=X[rows], y=self.y[rows])

    def take_columns(self, columns: np.ndarray) -> "Dataset":
        X = self.X if isinstance(self.X, np.ndarray) else self.X.tocsc()
        names = [column_name(self.names, column) for column in columns]
        return Dataset(X[:, columns], self.y, self.categorical[columns], names)


def column_name(names: Sequence[str] | None, column: int) -> str:
    return f"x{column}" if names is None else names[column]


def class_codes(y: np.ndarray) -> np.ndarray:
    """0, 1, 2, ... in order of appearance, so that class names never matter; -1 where unknown."""
    if y.dtype.kind in "fO":
        unknown = pd.isna(y)
        y = np.where(unknown, np.nan, y)
        y[(y == np.inf) | (y == -np.inf)] = np.nan
    return pd.factorize(y)[0]
