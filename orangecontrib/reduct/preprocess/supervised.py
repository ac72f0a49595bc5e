"""Orange's own preprocessing that looks at the target."""

import numpy as np
from Orange.data import ContinuousVariable, Domain, Table
from Orange.preprocess import Discretize, EntropyMDL, SelectBestFeatures
from Orange.preprocess.discretize import Discretizer
from scipy import sparse

from ..evaluation.bench import Step

ENTROPY = "Discretize by entropy"
_LEAST_FEATURES, _MOST_FEATURES = 3, 12


def supervised_name(step: Step, result: Table) -> str | None:
    """What to call a step that used the target to arrive at its result; None for any other."""
    if isinstance(step, Discretize) and isinstance(step.method, EntropyMDL):
        return ENTROPY
    if not isinstance(step, SelectBestFeatures):
        return None
    kept_all = isinstance(step.k, int) and not step.threshold and result.X.shape[1] < step.k
    return None if kept_all else "Select Relevant Features"


def is_cut_by_entropy(table: Table) -> bool:
    """Whether the table's bins were fitted to its target.

    A binned feature keeps its cuts, but not the method. Entropy's cuts are uneven, and it would
    make every one of them again.
    """
    if not table.domain.has_discrete_class or sparse.issparse(table.X):
        return False
    features = table.domain.attributes
    binned = [
        column
        for column, feature in enumerate(features)
        if isinstance(feature.compute_value, Discretizer) and len(feature.values) > 1
    ][:_MOST_FEATURES]
    if len(binned) < _LEAST_FEATURES:
        return False
    n_even = 0
    for column in binned:
        counts = _bins_by_class(table, column)
        if not _entropy_keeps_every_cut(counts, table.domain):
            return False
        n_even += _is_even(features[column].compute_value.points, counts.sum(axis=1))
    return n_even <= len(binned) / 2


def _bins_by_class(table: Table, column: int) -> np.ndarray:
    shape = len(table.domain.attributes[column].values), len(table.domain.class_var.values)
    cells = table.X[:, column] * shape[1] + table.Y
    known = cells[np.isfinite(cells)].astype(int)
    return np.bincount(known, minlength=shape[0] * shape[1]).reshape(shape)


def _entropy_keeps_every_cut(counts: np.ndarray, domain: Domain) -> bool:
    bins, classes = np.nonzero(counts)
    if len(np.unique(bins)) < len(counts):
        return False
    variable = ContinuousVariable(f"bin of {domain.class_var.name}")
    weights = counts[bins, classes].astype(float)
    summary = Table.from_numpy(
        Domain([variable], domain.class_var), bins[:, None].astype(float), classes, W=weights
    )
    return len(EntropyMDL()(summary, variable).values) == len(counts)


def _is_even(cuts: list[float], sizes: np.ndarray) -> bool:
    """Whether the bins are of equal width, or hold equal numbers of rows."""
    widths = np.diff(cuts)
    has_equal_widths = len(widths) > 1 and np.allclose(widths, widths[0], rtol=0.05, atol=0)
    return bool(has_equal_widths or sizes.max() < 1.25 * sizes.min())
