"""Missing values that tell something about the target."""

from dataclasses import replace

import numpy as np

from ..core.columns import Columns
from .evidence import ChanceTest, Pooling, class_contrasts

_TELLING = 0.01  # a p-value
_MOST_CONTRASTS = 10


def telling_gaps(columns: Columns, which: np.ndarray) -> np.ndarray:
    """For each of these columns, whether the target differs where it is missing."""
    if columns.missing is None or not (gaps := columns.missing[which]).nnz:
        return np.zeros(len(which), bool)
    contrasts = class_contrasts(columns, _MOST_CONTRASTS)
    evidence = ChanceTest(columns, contrasts).evidence(gaps.astype(float))
    return Pooling(columns, contrasts).pool(evidence)[0] < _TELLING


def with_gap_flags(columns: Columns, flagged: np.ndarray) -> Columns:
    """A dense table in which each flagged column is followed by whether it is missing."""
    if not len(flagged):
        return columns
    flags = 0.0 if columns.missing is None else columns.missing[flagged].toarray()
    return replace(
        columns,
        matrix=np.insert(columns.matrix, flagged + 1, flags, axis=0),
        background=np.insert(columns.background, flagged + 1, 0),
        n_levels=np.insert(columns.n_levels, flagged + 1, 2),
        missing=None,
    )
