"""The rows over which the rough-set measures average, and how that sum is cut into calls."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ..core.columns import BLOCK_CELLS, Columns
from ..core.progress import parallel_map, short_calls, spans

EXACT_ROWS = 10_000
_SEED = 0
_CENTRE_WORK = 10  # for each centre and candidate, besides its pairs


class Centres(NamedTuple):
    rows: np.ndarray
    weights: np.ndarray  # they sum to 1


def draw_centres(columns: Columns, n_centers: int | str | None) -> Centres:
    """All rows, or a seeded sample from each class, weighted back to the class shares."""
    n_rows = columns.n_rows
    if n_centers is None or isinstance(n_centers, str):
        exact = n_centers is None or n_rows <= EXACT_ROWS
        n_centers = n_rows if exact else max(2000, round(1e8 / n_rows))
    if n_centers >= n_rows:
        return Centres(np.arange(n_rows), np.full(n_rows, 1 / n_rows))
    sizes = np.diff(columns.class_starts)
    quotas = np.maximum(1, np.round(sizes * (n_centers / n_rows)).astype(int))
    random = np.random.default_rng(_SEED)
    rows = [
        start + np.sort(random.choice(size, quota, replace=False))
        for start, size, quota in zip(columns.class_starts, sizes, quotas, strict=False)
    ]
    return Centres(np.concatenate(rows), np.repeat(sizes / quotas / n_rows, quotas))


def sum_over_centres(
    load: Callable[[np.ndarray], np.ndarray],
    measure: Callable[[np.ndarray, int, slice], np.ndarray],
    candidates: np.ndarray,
    n_rows: int,
    n_centres: int,
    pair_work: float,
) -> np.ndarray:
    """Add up `measure(load(block), len(block), some centres)`, a quantities x candidates array."""
    width = min(1024, max(BLOCK_CELLS / n_rows, min(64, 1 + 64 * BLOCK_CELLS / n_rows)))
    blocks = [candidates[span] for span in spans(len(candidates), width)]
    block_work = (pair_work * n_rows + _CENTRE_WORK) * n_centres * len(blocks[0])
    calls = short_calls(n_centres, block_work)
    if len(blocks) == len(calls) == 1:  # tuning comes here thousands of times
        return measure(load(candidates), len(candidates), calls[0])

    def sum_block(block: np.ndarray) -> np.ndarray:
        measure_call = partial(measure, load(block), len(block))
        return np.sum(list(parallel_map(measure_call, calls, block_work)), axis=0)

    # Threads go to whichever loop is longer: wide tables have many blocks, tall ones many calls.
    outer_work = block_work * len(blocks) if len(blocks) >= len(calls) else 0
    return np.hstack(list(parallel_map(sum_block, blocks, outer_work)))
