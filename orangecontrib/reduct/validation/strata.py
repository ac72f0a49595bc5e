"""Rows that are not independent, and how scores split between and within their groups."""

import numpy as np
from scipy import sparse

from ..core.columns import Columns
from .chance import Scores, centred, divided, paired_sums

_FEWEST_RUNS = 30
_ROUNDING = 1e-5  # of scores in single precision


class Groups:
    def __init__(self, codes: np.ndarray, row_weights: np.ndarray) -> None:
        _, self.codes, self.sizes = np.unique(codes, return_inverse=True, return_counts=True)
        cells, totals = (np.arange(len(codes)), self.codes), np.bincount(self.codes, row_weights)
        self.weights = totals / self.sizes  # so that a large group is still one case
        self.summing = sparse.csr_array((np.ones(len(codes)), cells))
        self.averaging = sparse.csr_array((row_weights / totals[self.codes], cells))

    def sums(self, values: Scores) -> np.ndarray:
        sums = _combined(values, self.summing)
        return sums if isinstance(sums, np.ndarray) else sums.toarray()

    def means(self, values: Scores) -> Scores:
        return _combined(values, self.averaging)


def _combined(values: Scores, matrix: sparse.csr_array) -> Scores:
    if values.ndim == 2:
        return values @ matrix
    return (values.reshape(-1, values.shape[-1]) @ matrix).reshape(*values.shape[:-1], -1)


def _runs(time: np.ndarray) -> np.ndarray:
    """Codes for stretches of time with equally many rows. Rows of one moment stay together."""
    n_runs = min(max(_FEWEST_RUNS, int(np.sqrt(len(time)))), len(time) // 2)
    return np.searchsorted(np.sort(time), time) * n_runs // len(time)


def groups_of(cases: Columns) -> Groups | None:
    """The table's groups, or else its runs of time; None if the rows are independent."""
    weights = cases.row_weights / cases.row_weights.mean()
    if cases.groups is not None:
        return Groups(cases.groups, weights)
    return None if cases.time is None else Groups(_runs(cases.time), weights)


def residuals(cases: Columns, values: np.ndarray, partners: np.ndarray) -> np.ndarray:
    """Pairs x runs x rows: what is left of the values after regression on each partner.

    Slopes between and within groups differ, and either would leave a trace at the other level.
    """
    groups, weights, partners = groups_of(cases), cases.row_weights, partners[:, None]
    if groups is None:
        return _regressed(values, partners, weights)
    means, partner_means = groups.means(values), groups.means(partners)
    between = _regressed(means, partner_means, groups.weights)[..., groups.codes]
    changes = values - means[..., groups.codes], partners - partner_means[..., groups.codes]
    return between + _regressed(*changes, weights)


def _regressed(values: np.ndarray, partners: np.ndarray, weights: np.ndarray) -> np.ndarray:
    values, partners = centred(values, weights), centred(partners, weights)
    weighted = partners * weights
    slopes = divided(paired_sums(weighted, values), paired_sums(weighted, partners))
    rest = values - slopes[..., None] * partners
    rest[np.abs(rest) < _ROUNDING] = 0  # a copy leaves nothing else
    return rest
