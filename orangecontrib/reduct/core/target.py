"""The target: its kind, and the classes by which the measures see it."""

import numpy as np
import pandas as pd

from .dataset import Dataset, take
from .parameters import Allowed

_NUMBER_KINDS = ("floating", "integer", "mixed-integer-float", "decimal")
N_BINS = 5
TARGET_TYPE = Allowed(words=("auto", "classes", "numeric"))
FEW_VALUES = 20


def is_numeric_target(y: np.ndarray, target_type: str, declared_classes: bool = False) -> bool:
    TARGET_TYPE.check("target_type", target_type)
    holds_numbers = y.dtype.kind in "fiu" or (
        y.dtype == object and pd.api.types.infer_dtype(y[~pd.isna(y)]) in _NUMBER_KINDS
    )
    if target_type == "numeric" and not holds_numbers:
        raise ValueError('target_type is "numeric", but y holds text. Use "classes".')
    if target_type != "auto":
        return target_type == "numeric"
    if declared_classes or not holds_numbers:
        return False
    known = y[~pd.isna(y)].astype(float)
    return _look_measured(known[np.isfinite(known)])


def _look_measured(values: np.ndarray) -> bool:
    """Whole numbers are classes if they are few, count from 0 or 1, or all recur."""
    if np.any(values != np.rint(values)):
        return True
    counts = np.unique(values, return_counts=True)[1]
    if len(counts) <= FEW_VALUES:
        return False
    if values.min() in (0, 1) and np.ptp(values) == len(counts) - 1:
        return bool(np.median(counts) == 1)
    return bool(np.mean(counts <= 2) >= 0.05)


def class_codes(y: np.ndarray) -> np.ndarray:
    """0, 1, 2, ... in order of appearance, so that class names never matter; -1 where unknown."""
    if y.dtype.kind == "f":
        y = np.where(np.isfinite(y), y, np.nan)
    elif y.dtype == object:
        unknown = pd.isna(y)
        y = np.where(unknown, np.nan, y)
        y[(y == np.inf) | (y == -np.inf)] = np.nan
    return pd.factorize(y)[0]


def bin_codes(values: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    """Bins of about equal weight, from the lowest. Equal values share a bin."""
    _, places = np.unique(values, return_inverse=True)
    masses = np.bincount(places, weights)
    middles = (np.cumsum(masses) - masses / 2) / masses.sum()
    n_bins = np.clip(max(masses.sum(), len(values)) // 2, 2, N_BINS)
    return np.unique(np.floor(middles * n_bins + 1e-9), return_inverse=True)[1][places]


def labelled_rows(dataset: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """The rows that have a target and a weight, grouped by class, and their class codes.

    The classes of a numeric target are its bins.
    """
    y, weights = dataset.y, dataset.weights
    if not len(y):
        raise ValueError("The data has no rows. Check the filter or file that it comes from.")
    classes = None if dataset.numeric_target else class_codes(y)
    is_known = np.isfinite(y) if classes is None else classes >= 0
    if not is_known.any():
        what = "target value" if dataset.numeric_target else "class"
        raise ValueError(
            f"No row has a {what}. Fill in the target column, or choose another target."
        )
    rows = np.flatnonzero(is_known if weights is None else is_known & (weights > 0))
    if not len(rows):
        raise ValueError("All row weights are zero. Give some rows a weight, or use no weights.")
    weights = take(weights, rows)
    if classes is None:
        codes = bin_codes(y[rows], weights)
    else:  # the rows without weight may have held a whole class
        codes = classes[rows] if weights is None else class_codes(classes[rows])
    _check_classes(codes, weights, dataset.numeric_target)
    by_class = np.argsort(codes.astype(np.min_scalar_type(codes.max())), kind="stable")
    return rows[by_class], codes[by_class].astype(np.int32)


def _check_classes(codes: np.ndarray, weights: np.ndarray | None, numeric_target: bool) -> None:
    sizes = np.bincount(codes)
    if len(sizes) == 1 and numeric_target:
        raise ValueError(
            "The target has only one value, so there is nothing to predict. "
            "Include rows with other values, or choose another target."
        )
    if len(sizes) == 1:
        raise ValueError(
            "The data has only one class, so there is nothing to tell apart. "
            "Include rows of another class, or choose another target."
        )
    if sizes.max() == 1 and (weights is None or weights.max() < 2):
        raise ValueError(
            "No class has two rows. Add more rows, or choose a target that is not an identifier."
        )
