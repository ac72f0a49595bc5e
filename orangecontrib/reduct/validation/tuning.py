"""Choosing parameters by cross-validation inside the training rows."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from ..core.cases import as_cases
from ..core.columns import Columns
from ..core.preparation import Candidates
from ..core.progress import parallel_map
from ..core.ties import TOLERANCE, descending
from ..measures.fisher import fisher_scores
from .estimate import standard_error
from .metrics import AUC, Metric, default_metric
from .neighbors import Neighbors
from .splits import Split, make_splits, sample
from .truth import Prediction, Truth, guess, joined

Grid: TypeAlias = dict[str, tuple[Any, ...]]  # each parameter's values
# For some cells of the grid, in its order: the picks, and how many of them each cell keeps.
Subsets: TypeAlias = Iterable[tuple[np.ndarray, Sequence[int]]]
GridSearch: TypeAlias = Callable[[Candidates, Grid], Subsets]

N_FOLDS = 5
MOST_ROWS = 1000
_ROWS_TO_TEST = 900
_SEED = 0
_PAIR_BUDGET = 5e7  # rows x rows x features in one search
_LEAST_FEATURES, _MOST_FEATURES = 100, 1000
_RARE = 0.2  # the smaller of two classes, below which few rows decide an accuracy


@dataclass(frozen=True, eq=False)
class Tuning:
    """The search over a grid. Its scores chose the parameters, so they flatter the winner."""

    grid: Grid  # the arrays have an axis for each parameter
    metric: Metric
    scores: np.ndarray
    sizes: np.ndarray  # the mean number of features kept
    standard_error: float  # of the best score
    margins: np.ndarray  # the standard error of each cell's gap to the best
    cell: tuple[int, ...]  # the winner
    n_rows: int

    def parameters_at(self, cell: Sequence[int]) -> dict[str, float]:
        return {name: values[i] for (name, values), i in zip(self.grid.items(), cell, strict=True)}

    @property
    def chosen(self) -> dict[str, float]:
        return self.parameters_at(self.cell)

    def preferred_cells(self) -> list[tuple[int, ...]]:
        """First those within their margin of the best, smallest first; then the rest by score."""
        scores = self.scores.ravel().round(9)
        is_close = scores >= scores.max() - self.margins.ravel() - TOLERANCE
        order = np.lexsort((-scores, np.where(is_close, self.sizes.ravel(), np.inf)))
        cells = list(np.ndindex(self.scores.shape))
        return [cells[place] for place in order]


def _tuning_metric(truth: Truth) -> Metric:
    shares = truth.class_weights / truth.class_weights.sum()
    is_rare = not truth.is_numeric and truth.n_classes == 2 and shares.min() < _RARE
    return AUC if is_rare else default_metric(truth)


def _sampled_cases(table: Candidates) -> tuple[Columns, Truth]:
    columns = table.columns
    if len(table.usable) < columns.n_columns:
        columns = columns.take_columns(table.usable)
    columns = as_cases(columns)
    rows, truth = sample(Truth.of(columns), MOST_ROWS, _SEED, every_class=False)
    if len(rows) < columns.n_rows:
        weights = None if np.all(truth.weights == 1) else truth.weights
        columns = replace(columns.take_rows(rows), weights=weights)
    return columns, Truth.of(columns)


def _shortlist(train: Columns, forced: np.ndarray, most: int) -> np.ndarray:
    """The forced columns, then the best by Fisher score, which so breaks the search's ties."""
    scores = fisher_scores(train)
    scores[forced] = -1
    return np.concatenate([forced, descending(scores)[: min(most, len(scores) - len(forced))]])


def tune(table: Candidates, grid: Grid, search: GridSearch) -> Tuning:
    """The cell with the smallest subset that is within a standard error of the best.

    `search` runs the selector over the whole grid on one fold's training rows.
    """
    columns, truth = _sampled_cases(table)
    metric, n_rows = _tuning_metric(truth), columns.n_rows
    forced = np.searchsorted(table.usable, table.forced).astype(int)
    most_features = int(np.clip(_PAIR_BUDGET / n_rows**2, _LEAST_FEATURES, _MOST_FEATURES))
    most_features = int(max(most_features, *grid.get("n_features_to_select", [0])))
    # One split of a small table is too noisy to choose by: the winner would mostly be lucky.
    n_repeats = 1 if truth.time is not None else int(np.clip(_ROWS_TO_TEST // n_rows, 1, 3))
    splits = [s for turn in range(n_repeats) for s in make_splits(truth, N_FOLDS, _SEED + turn)]

    def rate(split: Split) -> tuple[list[Prediction], list[int]]:
        train, known = columns.take_rows(split[0]), truth.take(split[0])
        features = _shortlist(train, forced, most_features)
        train = replace(train.take_columns(features), matrix=train.block(features))
        test = np.ascontiguousarray(columns.block(features)[:, split[1]])
        judge = Neighbors(train, known, metric.balance)
        candidates = Candidates(train, np.arange(len(features)), tuple(range(len(forced))))
        predictions, kept = [], []
        for order, wanted in search(candidates, grid):
            sizes = [min(int(size), len(order)) for size in wanted]
            if sizes[0]:
                predictions += judge.predict_prefixes(test, order, sizes)
            else:  # finding nothing must not win as the smallest subset
                predictions += [guess(known, test.shape[1], metric.balance)] * len(sizes)
            kept += [size or len(features) for size in sizes]
        if not metric.needs_probabilities:
            predictions = [Prediction(each.values) for each in predictions]
        return predictions, kept

    # On a small table most of the time is Python's, and threads would only queue for it.
    work = (n_rows**2 + 200 * n_rows) * min(columns.n_columns, most_features) / 8
    predictions, kept = zip(*parallel_map(rate, splits, work), strict=True)
    # A row tested in several repeats stays one unit, so repeats do not shrink the errors.
    tested = truth.take(np.concatenate([test for _, test in splits]))
    measured = [metric.measure(tested, joined(cell)) for cell in zip(*predictions, strict=True)]
    scores = np.array([score for score, _ in measured])
    influences = [np.bincount(tested.units, influence) for _, influence in measured]
    best = influences[int(np.argmax(scores.round(9)))]
    margins = np.array([standard_error(influence - best) for influence in influences])
    shape = [len(values) for values in grid.values()]
    tuning = Tuning(
        grid,
        metric,
        scores.reshape(shape),
        np.mean(kept, axis=0).reshape(shape),
        standard_error(best),
        np.minimum(margins, standard_error(best)).reshape(shape),
        cell=(),
        n_rows=n_rows,
    )
    return replace(tuning, cell=tuning.preferred_cells()[0])
