"""A cross-validated score against the number of features."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ..core.parameters import size_grid
from ..core.progress import stage
from ..validation.estimate import Estimate
from ..validation.folds import Folds, Verdict
from ..validation.metrics import AUC, recalls
from ..validation.splits import Split
from ..validation.truth import Prediction, joined
from .bench import Bench, Fold, Learner, Recipe


@dataclass(frozen=True, eq=False)
class Curve:
    """Scores with the selection redone in every fold.

    Attributes
    ----------
    selection : Estimate
        Of the selector as it is set, each fold at the size that it chose.
    points : dict of int to Estimate
        By the number of features, ascending.
    all_features : Estimate or None
        None if the learner cannot take them all.
    verdict : Verdict
        Whether the selection beats chance, or there are too few cases to tell.
    auc, sensitivity, specificity
        For two classes, and otherwise None.
    chosen : Counter
        In how many folds each feature was selected.
    """

    points: dict[int, Estimate]
    selection: Estimate
    all_features: Estimate | None
    prediction: Prediction  # out of fold, behind `selection`, for the rows `folds.rows`
    folds: Folds
    fitted: list[Fold]
    bench: Bench
    learner: Learner
    reach: int  # the largest size that `resized` can take

    @property
    def chance(self) -> float:
        return self.folds.chance

    @cached_property
    def verdict(self) -> Verdict:
        return self.folds.verdict([self.prediction])

    @property
    def beats_chance(self) -> bool:
        return self.verdict in (Verdict.BEATS_CHANCE, Verdict.RANKS_WELL)

    @cached_property
    def chosen(self) -> Counter[str]:
        return Counter(name for fold in self.fitted for name in fold.selected)

    @property
    def _has_two_classes(self) -> bool:
        return not self.folds.truth.is_numeric and self.folds.truth.n_classes == 2

    @cached_property
    def auc(self) -> Estimate | None:
        return self.folds.measure(self.prediction, AUC) if self._has_two_classes else None

    def _recall(self, code: int) -> float | None:
        if not self._has_two_classes:
            return None
        return float(recalls(self.folds.tested, self.prediction)[code])

    @property
    def sensitivity(self) -> float | None:
        return self._recall(self.folds.truth.positive)

    @property
    def specificity(self) -> float | None:
        return self._recall(1 - self.folds.truth.positive)

    def overlap(self, features: Collection[str]) -> float:
        """How far the folds' selections agree with these features, from 0 to 1 (Dice)."""
        given = set(features)
        shared = sum(len(given.intersection(fold.selected)) for fold in self.fitted)
        total = sum(len(given) + fold.size for fold in self.fitted)
        return 2 * shared / total if total else 1.0

    def resized(self, size: int) -> "Curve":
        """The curve for a selector asked for this many features. No selection is redone."""
        fitted = [replace(fold, size=min(size, fold.data.X.shape[1])) for fold in self.fitted]
        balance = self.folds.metric.balance
        found = [self.bench.predict(self.learner, fold, [size], balance)[0] for fold in fitted]
        point = self.folds.score(found)
        points = dict(sorted({**self.points, size: point}.items()))
        return replace(
            self, points=points, selection=point, prediction=joined(found), fitted=fitted
        )


def _sizes_to_plot(fitted: Sequence[Fold], reach: int) -> list[int]:
    own_sizes = {fold.size for fold in fitted}
    sizes = set(own_sizes) if len(own_sizes) == 1 else set()
    if all(fold.is_ranked for fold in fitted):
        longest = max(fold.data.X.shape[1] for fold in fitted)
        sizes.update(size_grid(min(longest, max(reach, *own_sizes))))
    return sorted(sizes - {0})


def trace_curve(
    bench: Bench,
    folds: Folds,
    recipe: Recipe,
    learner: Learner,
    reach: int,
    n_jobs: int | None = None,
) -> Curve:
    """Redo the recipe in every fold, and score the learner on up to `reach` of its picks."""
    with stage(0, 0.6):
        calls = [(recipe, split, reach) for split in folds.splits]
        fitted = bench.run_all(bench.fit, calls, n_jobs, [recipe])
    sizes = _sizes_to_plot(fitted, reach)
    with stage(0.6, 0.85):
        tasks = [(bench, learner, fold, sizes, folds) for fold in fitted]
        *by_size, own = zip(*bench.run_all(_predict_sizes, tasks, n_jobs, [learner]), strict=True)
    points = {size: folds.score(found) for size, found in zip(sizes, by_size, strict=True)}
    try:
        with stage(0.85, 1):
            wholes = [(bench, learner, recipe, split, folds) for split in folds.splits]
            all_features = folds.score(bench.run_all(_predict_all, wholes, n_jobs, [learner]))
    except (ValueError, MemoryError):
        all_features = None
    return Curve(
        points, folds.score(own), all_features, joined(own), folds, fitted, bench, learner, reach
    )


def _predict_sizes(
    bench: Bench, learner: Learner, fold: Fold, sizes: list[int], folds: Folds
) -> list[Prediction]:
    """At each size, and last at the fold's own."""
    *by_size, own = bench.predict(learner, fold, [*sizes, fold.size], folds.metric.balance)
    if not folds.metric.needs_probabilities:  # with many classes they would fill the memory
        by_size = [Prediction(each.values) for each in by_size]
    return [*by_size, own]


def _predict_all(
    bench: Bench, learner: Learner, recipe: Recipe, split: Split, folds: Folds
) -> Prediction:
    fold = bench.unselected(recipe, split)
    return bench.predict(learner, fold, [fold.size], folds.metric.balance)[0]
