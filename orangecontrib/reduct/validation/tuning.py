"""Choosing parameters by cross-validation inside the training rows."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..core.preparation import Candidates
from ..core.progress import parallel_map
from ..core.ties import TOLERANCE, descending
from ..measures.fisher import fisher_scores
from ..measures.nearest import prefix_credit
from .splits import assign_folds, is_skewed, row_weights, sample_rows

# For some cells of the grid, in its order: the picks, and how many of them each cell keeps.
Subsets = Iterable[tuple[np.ndarray, Sequence[int]]]
Grid = dict[str, tuple[Any, ...]]  # each parameter's values

N_FOLDS = 5
MOST_ROWS = 1000
_ROWS_TO_TEST = 900
_SEED = 0
_PAIR_BUDGET = 5e7  # rows x rows x features in one search
_FEATURE_RANGE = (100, 1000)


@dataclass(frozen=True, eq=False)
class Tuning:
    """The search over a grid. Its scores chose the parameters, so they flatter the winner."""

    grid: dict[str, tuple[Any, ...]]  # each parameter's values; the arrays have an axis for each
    scores: np.ndarray
    sizes: np.ndarray  # the mean number of features kept
    standard_error: float  # of the best score
    cell: tuple[int, ...]  # the winner
    n_rows: int

    def parameters_at(self, cell: Sequence[int]) -> dict[str, Any]:
        return {name: values[i] for (name, values), i in zip(self.grid.items(), cell, strict=True)}

    @property
    def chosen(self) -> dict[str, Any]:
        return self.parameters_at(self.cell)


def tune(table: Candidates, grid: Grid, search: Callable[[Candidates, Grid], Subsets]) -> Tuning:
    """The cell with the smallest subset within one standard error of the best score.

    `search` runs the selector over the whole grid on one fold's training rows.
    """
    columns = table.columns.take_rows(sample_rows(table.columns.labels, MOST_ROWS, _SEED))
    if len(table.usable) < columns.n_columns:
        columns = columns.take_columns(table.usable)
    n_rows, n_folds = columns.n_rows, min(N_FOLDS, columns.n_rows)
    most_features = int(np.clip(_PAIR_BUDGET / n_rows**2, *_FEATURE_RANGE))
    most_features = max(most_features, *grid.get("n_features_to_select", [0]))
    weights = row_weights(columns.labels, is_skewed(columns.labels))
    # One split of a small table is too noisy to choose by: the winner would mostly be lucky.
    n_repeats = int(np.clip(_ROWS_TO_TEST // n_rows, 1, 3))
    splits = [assign_folds(columns.labels, n_folds, _SEED + turn) for turn in range(n_repeats)]

    def rate(is_test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        train, features = columns.take_rows(np.flatnonzero(~is_test)), np.arange(columns.n_columns)
        if len(features) > most_features:
            features = np.sort(descending(fisher_scores(train))[:most_features])
            train = train.take_columns(features)
        if train.n_columns <= _FEATURE_RANGE[1]:  # small enough to be dense, which is quicker
            train = replace(train, matrix=train.block(slice(None)))
        earned, kept = [], []
        for order, wanted in search(Candidates(train, np.arange(train.n_columns), ()), grid):
            sizes = np.minimum(wanted, len(order))
            if len(order):
                credit = prefix_credit(columns, features[order], sizes, is_test)
                earned.append((credit * weights[is_test]).sum(axis=1))
            else:
                earned.append(np.zeros(len(sizes)))
            kept.append(sizes if len(order) else sizes + len(features))
        return np.concatenate(earned), np.concatenate(kept)

    tests = [folds == fold for folds in splits for fold in range(n_folds)]
    # On a small table most of the time is Python's, and threads would only queue for it.
    work = (n_rows**2 + 200 * n_rows) * min(columns.n_columns, most_features) / 8
    earned, kept = map(np.array, zip(*parallel_map(rate, tests, work), strict=True))
    shares = np.array([weights[is_test].sum() for is_test in tests])
    scores, sizes = earned.sum(axis=0) / shares.sum(), kept.mean(axis=0)
    best = int(np.argmax(scores))
    error = float(np.std(earned[:, best] / shares, ddof=1) / np.sqrt(len(tests)))
    close = np.flatnonzero(scores >= scores[best] - error - TOLERANCE)
    winner = close[np.lexsort((-scores[close].round(9), sizes[close]))[0]]
    shape = [len(values) for values in grid.values()]
    cell = tuple(int(i) for i in np.unravel_index(winner, shape))
    return Tuning(grid, scores.reshape(shape), sizes.reshape(shape), error, cell, n_rows)
