"""The input of a selector, whether it came from arrays, a DataFrame or an Orange table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

Matrix: TypeAlias = np.ndarray | sparse.sparray | sparse.spmatrix


class GroupSource(NamedTuple):
    """Where a dataset's groups come from. With "auto", they are yet to be looked for."""

    kind: Literal["auto", "none", "given", "column", "stem", "profile", "time"] = "auto"
    columns: tuple[str, ...] = ()  # the first is used, or of a profile all
    was_found: bool = False  # by looking, and not by the user's choice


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
    ordered_by: str = ""  # the column that `time` is from
    group_source: GroupSource = GroupSource()  # noqa: RUF009 (it is immutable)
    dates: frozenset[str] = frozenset()  # the features and metas that are dates or times
    metas: Mapping[str, np.ndarray] = field(default_factory=dict)  # columns that are no features

    def take_rows(self, rows: np.ndarray) -> "Dataset":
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

    def take_columns(self, columns: np.ndarray) -> "Dataset":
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


def checked_weights(weights: np.ndarray) -> np.ndarray | None:
    """None if they are all 1."""
    if n_bad := np.count_nonzero(~(np.isfinite(weights) & (weights >= 0))):
        raise ValueError(
            f"Row weights must be numbers from 0 up, and {n_bad:,} of them are negative or "
            "missing. Correct them, or remove those rows."
        )
    return None if np.all(weights == 1) else weights
