"""Small helpers for the tests of preparation."""

import numpy as np

from orangecontrib.reduct.core.dataset import Dataset, GroupSource
from orangecontrib.reduct.core.preparation import Rules, prepare
from orangecontrib.reduct.core.target import labelled_rows


def dataset(X, y, categorical=(), **fields):
    """With no search for groups, which has tests of its own."""
    mask = np.isin(np.arange(X.shape[1]), categorical)
    return Dataset(X, np.asarray(y), mask, group_source=GroupSource("none"), **fields)


def prepared(data, **rules):
    """The record, and the prepared values as rows x columns in the dataset's order."""
    table = prepare(data, Rules(**rules))
    values = table.columns.block(slice(None)).T
    return table.record, values[np.argsort(labelled_rows(data)[0])]
