"""All that differs between the versions of scikit-learn that we support."""

from typing import Any

import numpy as np
import sklearn
from sklearn.base import BaseEstimator
from sklearn.utils import check_array, validation

from .dataset import Matrix

_BEFORE_1_6 = tuple(map(int, sklearn.__version__.split(".")[:2])) < (1, 6)


def numeric_matrix(X: object) -> Matrix:
    """X as numbers, which may be missing."""
    option = "force_all_finite" if _BEFORE_1_6 else "ensure_all_finite"
    return check_array(X, accept_sparse=["csr", "csc"], **{option: False})


def track_columns(estimator: BaseEstimator, X: object, reset: bool) -> None:
    """Note the number and names of X's columns or, without `reset`, check X against them."""
    if _BEFORE_1_6:
        estimator._validate_data(X, cast_to_ndarray=False, reset=reset)
    else:
        validation.validate_data(estimator, X, skip_check_array=True, reset=reset)


class SelectorTags:
    """Says that a selector needs y, and takes sparse data and missing values."""

    def _more_tags(self) -> dict[str, Any]:  # before 1.6
        return {"allow_nan": True, "requires_y": True, "preserves_dtype": [np.float64, np.float32]}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.sparse = tags.input_tags.allow_nan = tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
