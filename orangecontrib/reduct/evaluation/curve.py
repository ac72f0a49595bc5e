"""Cross-validated accuracy against the number of features."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..core.parameters import size_grid
from ..core.progress import stage
from ..validation.estimate import Estimate
from ..validation.splits import sample_rows
from .problem import Folds, Problem, Split, run_all

MOST_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Curve:
    points: dict[int, Estimate]  # by the number of features, ascending
    selection: Estimate  # of the selector as it is set, each fold at the size that it chose
    all_features: Estimate | None  # None if the learner cannot take them all
    chosen: Counter[str]  # in how many folds each feature was selected
    folds: Folds
    splits: list[Split]
    learner: Any
    reach: int  # the largest size that `resized` can take
    sampled: bool  # whether only some of the rows were used

    @property
    def chance(self) -> float:
        return self.folds.chance

    @property
    def beats_chance(self) -> bool:
        return self.folds.beats_chance(self.selection)

    def resized(self, size: int) -> Self:
        """The curve for a selector asked for this many features. No selection is redone."""
        point = self.points.get(size) or self.folds.score(
            [split.predict(self.learner, size).classes for split in self.splits]
        )
        chosen = Counter(name for split in self.splits for name in split.features[:size])
        points = dict(sorted({**self.points, size: point}.items()))
        return replace(self, points=points, selection=point, chosen=chosen)


def trace_curve(
    problem: Problem,
    recipe: Any,
    learner: Any,
    reach: int,
    n_folds: int = 10,
    seed: int = 0,
    n_jobs: int | None = None,
    most_rows: int | None = MOST_ROWS,
) -> Curve:
    """Redo the recipe in every fold, and score the learner on up to `reach` of its picks."""
    n_rows = len(problem.labels)
    if most_rows is not None and n_rows > most_rows:
        problem = problem.take_rows(sample_rows(problem.labels, most_rows, seed))
    folds = Folds(problem.labels, n_folds, seed)
    with stage(0, 0.5):
        splits = run_all(problem.split, [(recipe, test, reach) for test in folds.tests], n_jobs)
    own_sizes = [split.size for split in splits]
    longest = min(max(len(split.features) for split in splits), max(reach, *own_sizes))
    sizes = sorted({*size_grid(longest), *own_sizes[: len(set(own_sizes)) == 1]} - {0})
    with stage(0.5, 0.9):
        found = run_all(_predict_sizes, [(split, learner, sizes) for split in splits], n_jobs)
    *points, selection = (folds.score(predicted) for predicted in zip(*found, strict=True))
    try:
        with stage(0.9, 1):
            calls = [(problem, test, learner) for test in folds.tests]
            all_features = folds.score(run_all(_predict_all, calls, n_jobs))
    except (ValueError, MemoryError):
        all_features = None
    chosen = Counter(name for split in splits for name in split.features[: split.size])
    by_size = dict(zip(sizes, points, strict=True))
    sampled = len(problem.labels) < n_rows
    return Curve(by_size, selection, all_features, chosen, folds, splits, learner, reach, sampled)


def _predict_sizes(split: Split, learner: Any, sizes: list[int]) -> list[np.ndarray]:
    """The predicted classes at each size, and last at the split's own."""
    wanted = [min(size, len(split.features)) for size in [*sizes, split.size]]
    predicted = {size: split.predict(learner, size).classes for size in set(wanted)}
    return [predicted[size] for size in wanted]


def _predict_all(problem: Problem, is_test: np.ndarray, learner: Any) -> np.ndarray:
    split = problem.split(None, is_test)
    return split.predict(learner, split.size).classes
