"""The rows over which the rough-set measures average, and how that sum is cut into calls."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ..core.columns import BLOCK_CELLS, Columns
from ..core.keys import content_keys
from ..core.progress import parallel_map, short_calls, spans

EXACT_ROWS = 10_000
EXACT_CELLS, EXACT_COLUMNS = 20_000_000, 2000
_FIRST_STEP = np.sqrt(0.2)  # irrational, so that no step ends on the edge between two rows
PAIR_WORK = 0.1  # for each pair of rows and candidate
_CENTRE_WORK = 10  # for each centre and candidate, besides its pairs


class Centres(NamedTuple):
    rows: np.ndarray
    weights: np.ndarray  # they sum to 1
    n_sampled: int | None = None  # if they stand for more rows than their own copies

    def per_row(self, n_rows: int) -> np.ndarray:
        """Every row's share of the mean: 0 if it is no centre."""
        return np.bincount(self.rows, self.weights, n_rows)


def whole_weights(columns: Columns) -> np.ndarray:
    """Row weights scaled to whole numbers, so that sums and differences of them are exact."""
    if columns.weights is None:
        return np.ones(columns.n_rows, np.int64)
    exponent = np.frexp(columns.weights.sum())[1]
    return np.maximum(1, np.ldexp(columns.weights, 52 - exponent).round()).astype(np.int64)


def draw_centres(columns: Columns, n_centers: int | str | None) -> Centres:
    """All rows, or a sample of each class that is weighted back to the class's share.

    The sample depends on the rows' content alone, and a row's copies count as its weight.
    """
    weights = whole_weights(columns)
    most = EXACT_ROWS if isinstance(n_centers, str) else n_centers
    if most is None or columns.n_rows <= most:
        return Centres(np.arange(columns.n_rows), weights / weights.sum())
    rows, weights = _distinct_rows(columns, weights)
    shares = weights / weights.sum()
    if len(rows) <= most:
        return Centres(rows, shares)
    if isinstance(n_centers, str):
        most = max(2000, round(1e8 / len(rows)))
    sizes = np.bincount(columns.labels[rows])
    classes = np.split(shares, np.cumsum(sizes)[:-1])
    shares = np.concatenate(list(map(_sample, classes, _quotas(sizes, most))))
    return Centres(rows[shares > 0], shares[shares > 0], int(np.count_nonzero(shares)))


def needs_shortlists(columns: Columns, n_centers: int | str | None) -> bool:
    """Whether a reduct may not rate every column for every pick. A row's copies count once."""
    most_rows = EXACT_CELLS / columns.n_columns
    if n_centers is None or columns.n_columns <= EXACT_COLUMNS or columns.n_rows <= most_rows:
        return False
    return len(_distinct_rows(columns, whole_weights(columns))[0]) > most_rows


def _distinct_rows(columns: Columns, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One of each set of equal rows, by class and then in a random order, with the set's weight."""
    order, identity = content_keys(columns)
    rows = np.lexsort([identity, order, columns.labels])
    identity, labels = identity[rows], columns.labels[rows]
    is_first = np.append(True, (identity[1:] != identity[:-1]) | (labels[1:] != labels[:-1]))
    return rows[is_first], np.add.reduceat(weights[rows], np.flatnonzero(is_first))


def _quotas(sizes: np.ndarray, total: int) -> np.ndarray:
    """Equal parts of the total; what a small class cannot fill goes to the larger ones."""
    quotas = np.empty_like(sizes)
    for served, label in enumerate(np.argsort(sizes, kind="stable")):
        quotas[label] = np.clip(total // (len(sizes) - served), 1, sizes[label])
        total -= quotas[label]
    return quotas


def _sample(shares: np.ndarray, quota: int) -> np.ndarray:
    """Hand the rows' summed share to those found at even steps along it."""
    if quota == len(shares):
        return shares
    step = shares.sum() / quota
    found = np.cumsum(shares).searchsorted((np.arange(quota) + _FIRST_STEP) * step)
    return step * np.bincount(found, minlength=len(shares))


def sum_over_centres(
    load: Callable[[np.ndarray], np.ndarray],
    measure: Callable[[np.ndarray, np.ndarray, slice], np.ndarray],
    candidates: np.ndarray,
    n_rows: int,
    n_centres: int,
) -> np.ndarray:
    """Add up `measure(load(block), block, some centres)`, a quantities x candidates array."""
    width = min(1024, max(BLOCK_CELLS / n_rows, min(64, 1 + 64 * BLOCK_CELLS / n_rows)))
    blocks = [candidates[span] for span in spans(len(candidates), width)]
    block_work = (PAIR_WORK * n_rows + _CENTRE_WORK) * n_centres * len(blocks[0])
    calls = short_calls(n_centres, block_work)
    if len(blocks) == len(calls) == 1:  # tuning comes here thousands of times
        return measure(load(candidates), candidates, calls[0])

    def sum_block(block: np.ndarray) -> np.ndarray:
        measure_call = partial(measure, load(block), block)
        return np.sum(list(parallel_map(measure_call, calls, block_work)), axis=0)

    # Threads go to whichever loop is longer: wide tables have many blocks, tall ones many calls.
    outer_work = block_work * len(blocks) if len(blocks) >= len(calls) else 0
    return np.hstack(list(parallel_map(sum_block, blocks, outer_work)))
