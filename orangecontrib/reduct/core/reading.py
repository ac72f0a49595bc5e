"""scikit-learn's X and y as a Dataset."""

from collections.abc import Sequence, Set
from dataclasses import replace
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from pandas.api import types
from sklearn.utils import column_or_1d

from .dataset import Dataset, GroupSource, checked_weights
from .groups.grouping import group_codes, grouped_by
from .misreading import misread_numbers, respellings
from .target import is_numeric_target
from .unknowns import target_doubts
from .versions import numeric_matrix
from .wording import counted, listed

ArrayLike: TypeAlias = Any  # an array, list, DataFrame, Series or sparse matrix
ColumnChoice: TypeAlias = Sequence[str] | Sequence[int] | np.ndarray | None  # or a mask
Groups: TypeAlias = np.ndarray | Sequence[object] | str | Literal[False] | None


def read_arrays(
    X: ArrayLike,
    y: ArrayLike,
    categorical_features: ColumnChoice = None,
    target_type: str = "auto",
    groups: Groups = None,
    sample_weight: ArrayLike = None,
) -> tuple[Dataset, list[str]]:
    """The dataset, and what looks misread in it."""
    target, doubts = _read_target(y), _misaligned(X, y)
    numeric_target = is_numeric_target(target, target_type, declared_classes=_is_category(y))
    if numeric_target:
        target = pd.Series(target).to_numpy(float, na_value=np.nan)
        doubts += target_doubts(target)
    elif target.dtype.kind in "OU":
        doubts += respellings(pd.unique(target[~pd.isna(target)]).tolist(), "classes")
    dataset = _read_features(X, target, categorical_features, doubts)
    _check_length("y", target, dataset)
    dataset = replace(
        dataset, numeric_target=numeric_target, weights=_read_weights(sample_weight, dataset)
    )
    return _with_groups(dataset, groups), doubts


def _read_features(
    X: ArrayLike, y: np.ndarray, categorical_features: ColumnChoice, doubts: list[str]
) -> Dataset:
    if isinstance(X, pd.DataFrame):
        names, frame = [str(name) for name in X.columns], X
    elif categorical_features is not None and _may_hold_text(X):
        names, frame = None, pd.DataFrame(X).infer_objects().add_prefix("x")
    else:
        values = X if _is_plain_matrix(X) else numeric_matrix(X)
        return Dataset(values, y, declared_categorical(categorical_features, values.shape[1], None))
    categorical = declared_categorical(categorical_features, frame.shape[1], names)
    values, texts, dates = _encode(frame, categorical)
    doubts += [
        f"{misread.cause} Convert it when reading the file, or with pandas.to_numeric."
        for misread in misread_numbers(texts)
    ]
    if frame.index.dtype == object and frame.index.nlevels == 1:
        texts.setdefault(str(frame.index.name or "the index"), frame.index.to_numpy())
    return Dataset(values, y, categorical, names, dates=dates, metas=texts)


def _check_length(name: str, values: np.ndarray, dataset: Dataset) -> None:
    if values.shape != dataset.X.shape[:1]:
        found = f"{len(values):,}" if values.ndim == 1 else f"the shape {values.shape}"
        raise ValueError(
            f"X has {counted(dataset.X.shape[0], 'row')} but {name} has {found}. "
            "Give one value for each row."
        )


def _read_weights(sample_weight: ArrayLike, dataset: Dataset) -> np.ndarray | None:
    if sample_weight is None:
        return None
    weights = np.asarray(sample_weight, float)
    _check_length("sample_weight", weights, dataset)
    return checked_weights(weights)


def _with_groups(dataset: Dataset, groups: Groups) -> Dataset:
    if groups is None or groups is False or isinstance(groups, str):
        return grouped_by(dataset, groups)
    values = np.asarray(groups)
    _check_length("groups", values, dataset)
    codes = group_codes(values)
    # X may hold the same column, which must not be selected either.
    name = str(getattr(groups, "name", None))
    source = GroupSource("given", (name,) if name in (dataset.names or ()) else ())
    return replace(dataset, groups=codes, group_source=source)


def _is_category(y: ArrayLike) -> bool:
    return isinstance(getattr(y, "dtype", None), pd.CategoricalDtype)


def _is_plain_matrix(X: ArrayLike) -> bool:
    """scikit-learn would accept it as it is, after a sixth of a small fit's time."""
    return type(X) is np.ndarray and X.ndim == 2 and X.size > 0 and is_number(X.dtype)


def _may_hold_text(X: ArrayLike) -> bool:
    return isinstance(X, list) or (isinstance(X, np.ndarray) and X.dtype.kind in "OUS")


def _read_target(y: ArrayLike) -> np.ndarray:
    if y is None:
        raise ValueError("Feature selection requires y to be passed, but the target y is None.")
    if isinstance(y, list | tuple):  # NumPy would turn a NaN among strings into "nan"
        y = pd.DataFrame(y).squeeze(axis="columns")
    y = y.to_numpy() if isinstance(y, pd.Series | pd.DataFrame) else np.asarray(y)
    if y.ndim == 2 and y.shape[1] > 1:
        raise ValueError(f"There are {y.shape[1]} targets. Pass one column as y.")
    return y if y.ndim == 1 else column_or_1d(y)


def _misaligned(X: ArrayLike, y: ArrayLike) -> list[str]:
    if not (isinstance(X, pd.DataFrame) and isinstance(y, pd.Series | pd.DataFrame)):
        return []
    if X.index.equals(y.index) or not X.index.isin(y.index).all():
        return []
    return [
        "X and y have the same index in a different order. Rows were matched by position, as "
        "everywhere in scikit-learn; to match them by index, pass y.loc[X.index]."
    ]


def column_indices(
    parameter: str, chosen: ColumnChoice, n_columns: int, names: Sequence[str] | None
) -> tuple[int, ...]:
    """The columns that a parameter gives as a mask, indices or names, in the order given."""
    return tuple(dict.fromkeys(_indices(parameter, chosen, n_columns, names).tolist()))


def _indices(
    parameter: str, chosen: ColumnChoice, n_columns: int, names: Sequence[str] | None
) -> np.ndarray:
    if chosen is None:
        return np.empty(0, int)
    given = np.array(sorted(chosen) if isinstance(chosen, Set) else chosen, ndmin=1)
    if not given.size:
        return np.empty(0, int)
    if given.dtype.kind in "OU":
        places = {name: place for place, name in enumerate(names or [])}
        absent = [str(name) for name in given if name not in places]
        if absent:
            raise ValueError(
                f"{parameter} names {listed(absent, len(absent))}, which X does not "
                "have. Use the column names of a DataFrame, or indices. A Pipeline passes names "
                "on after set_output(transform='pandas')."
            )
        return np.array([places[name] for name in given])
    if given.dtype.kind == "b" and given.shape == (n_columns,):
        return np.flatnonzero(given)
    if given.dtype.kind not in "iu" or given.min() < -n_columns or given.max() >= n_columns:
        raise ValueError(
            f"{parameter} must be column names, indices below {n_columns}, "
            f"or a mask of {n_columns} booleans."
        )
    return given % n_columns


def declared_categorical(
    features: ColumnChoice, n_columns: int, names: Sequence[str] | None
) -> np.ndarray:
    mask = np.zeros(n_columns, bool)
    mask[_indices("categorical_features", features, n_columns, names)] = True
    return mask


def is_number(dtype: np.dtype) -> bool:
    return dtype.kind in "fiu"


def _encode(
    frame: pd.DataFrame, categorical: np.ndarray
) -> tuple[np.ndarray, dict[str, np.ndarray], frozenset[str]]:
    """The frame as numbers, its columns of text, and the names of its dates.

    Columns of categories or text are added to the mask.
    """
    dtypes = frame.dtypes.tolist()
    is_plain = {dtype: is_number(dtype) for dtype in set(dtypes)}
    plain = np.array([is_plain[dtype] for dtype in dtypes], bool)
    if plain.all():
        return frame.to_numpy(float, na_value=np.nan), {}, frozenset()
    values = np.empty(frame.shape, order="F")
    values[:, plain] = frame.loc[:, plain].to_numpy(float, na_value=np.nan)
    texts, dates = {}, set()
    for index in np.flatnonzero(~plain):
        column = frame.iloc[:, index]
        kind = types.infer_dtype(column)
        if kind in ("floating", "integer", "mixed-integer-float", "decimal"):
            values[:, index] = column.to_numpy(float, na_value=np.nan)
        elif kind.startswith(("date", "timedelta")):
            times = column if kind.startswith("timedelta") else pd.to_datetime(column, utc=True)
            values[:, index] = (times - times.min()).dt.total_seconds()
            if kind.startswith("date"):
                dates.add(str(column.name))
        else:
            codes = pd.Categorical(column).codes
            values[:, index], categorical[index] = np.where(codes < 0, np.nan, codes), True
            if kind != "categorical":
                texts[str(column.name)] = column.to_numpy(object)
    return values, texts, frozenset(dates)
