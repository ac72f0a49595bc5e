"""scikit-learn's X and y as a Dataset."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types
from sklearn.utils import column_or_1d

from .dataset import Dataset
from .misreading import misread_numbers, respellings
from .versions import numeric_matrix
from .wording import counted, listed


def read_arrays(X: Any, y: Any, categorical_features: Any = None) -> tuple[Dataset, list[str]]:
    """The dataset, and what looks misread in it."""
    labels, doubts = _read_labels(y), _misaligned(X, y)
    if labels.dtype.kind in "OU":
        doubts += respellings(pd.unique(labels[~pd.isna(labels)]).tolist(), "classes")
    if isinstance(X, pd.DataFrame):
        names = [str(name) for name in X.columns]
        categorical = declared_categorical(categorical_features, X.shape[1], names)
        values = _encode(X, categorical, doubts)
    elif categorical_features is not None and _may_hold_text(X):
        frame = pd.DataFrame(X).infer_objects()
        names, categorical = None, declared_categorical(categorical_features, frame.shape[1], None)
        values = _encode(frame.add_prefix("x"), categorical, doubts)
    else:
        values = numeric_matrix(X)
        names, categorical = None, declared_categorical(categorical_features, values.shape[1], None)
    if values.shape[0] != len(labels):
        raise ValueError(
            f"X has {counted(values.shape[0], 'row')} but y has {len(labels):,}. "
            "Give one class for each row."
        )
    return Dataset(values, labels, categorical, names), doubts


def _may_hold_text(X: Any) -> bool:
    return isinstance(X, list) or (isinstance(X, np.ndarray) and X.dtype.kind in "OUS")


def _read_labels(y: Any) -> np.ndarray:
    if y is None:
        raise ValueError("Feature selection requires y to be passed, but the target y is None.")
    if isinstance(y, list | tuple):  # NumPy would turn a NaN among strings into "nan"
        y = pd.DataFrame(y).squeeze(axis="columns")
    y = y.to_numpy() if isinstance(y, pd.Series | pd.DataFrame) else np.asarray(y)
    if y.ndim == 2 and y.shape[1] > 1:
        raise ValueError(f"There are {y.shape[1]} targets. Pass one column of classes as y.")
    labels = y if y.ndim == 1 else column_or_1d(y)
    if labels.dtype.kind == "f" and np.any(labels[np.isfinite(labels)] % 1):
        raise ValueError(
            "The target is continuous, but these selectors need classes. "
            "Cut it into classes first, for example with pandas.qcut."
        )
    return labels


def _misaligned(X: Any, y: Any) -> list[str]:
    if not (isinstance(X, pd.DataFrame) and isinstance(y, pd.Series | pd.DataFrame)):
        return []
    if X.index.equals(y.index) or not X.index.isin(y.index).all():
        return []
    return [
        "X and y have the same index in a different order. Rows were matched by position, as "
        "everywhere in scikit-learn; to match them by index, pass y.loc[X.index]."
    ]


def declared_categorical(features: Any, n_columns: int, names: Sequence[str] | None) -> np.ndarray:
    """The mask for `categorical_features`, which is a mask, indices or names."""
    mask = np.zeros(n_columns, bool)
    given = np.atleast_1d([] if features is None else features)
    if not given.size:
        return mask
    if given.dtype.kind in "OU":
        absent = [str(name) for name in given if name not in (names or [])]
        if absent:
            raise ValueError(
                f"categorical_features names {listed(absent, len(absent))}, which X does not "
                "have. Use the column names of a DataFrame, or indices."
            )
        return np.isin(names or [], given)
    if given.dtype.kind == "b" and given.shape == mask.shape:
        return given.copy()
    if given.dtype.kind not in "iu" or given.min() < -n_columns or given.max() >= n_columns:
        raise ValueError(
            f"categorical_features must be column names, indices below {n_columns}, "
            f"or a mask of {n_columns} booleans."
        )
    mask[given] = True
    return mask


def is_number(dtype: Any) -> bool:
    return dtype.kind in "fiu"


def _encode(frame: pd.DataFrame, categorical: np.ndarray, doubts: list[str]) -> np.ndarray:
    """The frame as numbers. Columns of categories or text are added to the mask."""
    dtypes = frame.dtypes.tolist()
    is_plain = {dtype: is_number(dtype) for dtype in set(dtypes)}
    plain = np.array([is_plain[dtype] for dtype in dtypes], bool)
    if plain.all():
        return frame.to_numpy(float, na_value=np.nan)
    values = np.empty(frame.shape, order="F")
    values[:, plain] = frame.loc[:, plain].to_numpy(float, na_value=np.nan)
    texts = {}
    for index in np.flatnonzero(~plain):
        column = frame.iloc[:, index]
        kind = types.infer_dtype(column)
        if kind in ("floating", "integer", "mixed-integer-float", "decimal"):
            values[:, index] = column.to_numpy(float, na_value=np.nan)
        elif kind.startswith(("date", "timedelta")):
            times = column if kind.startswith("timedelta") else pd.to_datetime(column, utc=True)
            values[:, index] = (times - times.min()).dt.total_seconds()
        else:
            codes = pd.Categorical(column).codes
            values[:, index], categorical[index] = np.where(codes < 0, np.nan, codes), True
            if kind != "categorical":
                texts[str(column.name)] = column.to_numpy(object)
    doubts += [
        f"{misread.cause} Convert it when reading the file, or with pandas.to_numeric."
        for misread in misread_numbers(texts)
    ]
    return values
