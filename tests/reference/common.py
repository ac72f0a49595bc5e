import math

import numpy as np

TOL = 1e-9


def best(candidates, score):
    """The first candidate that ties with the highest score."""
    top = max(score[c] for c in candidates)
    return next(c for c in candidates if score[c] >= top - TOL)


def ranked(candidates, score):
    left, order = list(candidates), []
    while left:
        order.append(best(left, score))
        left.remove(order[-1])
    return order


def clipped(column, y):
    known = np.sort(column[~np.isnan(column)])
    if len(known) < 20:
        return column
    t = math.ceil((len(known) - 1) / 100)
    low, high = known[t], known[-1 - t]
    outlier = (column < low - 3 * (high - low)) | (column > high + 3 * (high - low))
    is_signal = any(2 <= outlier[y == k].sum() > (y == k).sum() / 2 for k in set(y))
    if high == low or is_signal:
        return column
    return np.clip(column, np.nanmin(column[~outlier]), np.nanmax(column[~outlier]))


def prepare(X, y, categorical):
    """The usable columns by their index, and the classes, for tables free of ids and codes."""
    X, y = np.array(X, float)[~np.isnan(y)], y[~np.isnan(y)]
    X[np.isinf(X)] = np.nan
    columns = {}
    for c, column in enumerate(X.T):
        values, counts = np.unique(column[~np.isnan(column)], return_counts=True)
        if len(values) == 1 and np.isnan(column).any():
            columns[c] = np.isnan(column) * 1.0
            continue
        if len(values) < 2:
            continue
        if categorical[c]:
            columns[c] = np.where(np.isnan(column), values[counts.argmax()], column)
        else:
            filled = np.where(np.isnan(column), np.nanmedian(column), clipped(column, y))
            columns[c] = (filled - filled.min()) / (filled.max() - filled.min())
    return columns, y


def gaps(column, is_categorical):
    gap = np.abs(column[:, None] - column)
    return (gap > 0).astype(float) if is_categorical else gap
