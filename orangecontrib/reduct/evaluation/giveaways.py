"""Columns that give the target away.

Whether one is a leak depends on when it is known, which the data cannot tell. So they are only
named: those that a very simple rule turns into the target almost without error.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from ..core.cases import as_cases
from ..core.columns import Columns
from ..core.dataset import Dataset
from ..core.errors import NothingToSelect
from ..core.preparation import Rules, prepare
from ..core.progress import checkpoint
from ..core.wording import listed
from ..validation.folds import Folds
from ..validation.metrics import BALANCED_ACCURACY, R2
from ..validation.splits import dealt_splits, sample
from ..validation.truth import Prediction, Truth, joined

_MOST_PICKS, _MOST_ROWS = 8, 1500
_NEAR, _NEARLY_PERFECT = 0.9, 0.98
# The least lower bound on the score. Two or three columns of many fit a small table by luck.
_LEAST_BOUND_ALONE, _LEAST_BOUND_TOGETHER = 0.85, 0.95
_LEAST_R2_TOGETHER = 0.995
_LEAST_FOR_A_COPY = 0.95  # a column with a value for each class, and a few slips
_LEAST_CASES = 10
_MOST_CLASSES_TOGETHER = 6


class Giveaway(NamedTuple):
    names: tuple[str, ...]
    by_gaps: bool = False  # by which of its cells are filled in

    def sentence(self) -> str:
        names = listed(self.names, len(self.names))
        if self.by_gaps:
            return f"{names} gives the target away: whether it is filled in shows the class."
        verb = "gives" if len(self.names) == 1 else "together give"
        return f"{names} {verb} the target away."


def _marks_one_class(counts: np.ndarray, sizes: np.ndarray, least_share: float) -> bool:
    """Whether the rows counted are nearly all of one class, and a fair share of it."""
    one = counts.argmax()
    n_others = sizes.sum() - sizes[one]
    share, others = counts[one] / sizes[one], (counts.sum() - counts[one]) / n_others
    # By luck alone, so many would not all avoid the other classes.
    is_enough = min(counts[one], n_others * share) >= _LEAST_CASES
    return bool(is_enough and share >= least_share and others <= (1 - _NEARLY_PERFECT) * share)


def _by_gaps(columns: Columns) -> int | None:
    """A column that is filled in for one class only, or empty for one only."""
    if columns.missing is None or columns.target is not None:
        return None
    sizes = np.diff(columns.class_starts)
    for column in np.flatnonzero(np.diff(columns.missing.indptr)):
        gaps = np.bincount(columns.labels[columns.missing[[column]].indices], minlength=len(sizes))
        if _marks_one_class(sizes - gaps, sizes, 0.25) or _marks_one_class(gaps, sizes, 0.5):
            return int(column)
    return None


def _by_zeros(columns: Columns, picks: np.ndarray) -> int | None:
    """An amount, such as a refund, that is above zero in one of two classes only."""
    sizes = np.diff(columns.class_starts)
    if columns.target is not None or len(sizes) > 2:
        return None
    for column, values in zip(picks, columns.block(picks), strict=True):
        counts = np.bincount(columns.labels, values > 0)
        if len(np.unique(values)) >= _LEAST_CASES and _marks_one_class(counts, sizes, 0.5):
            return int(column)
    return None


class _Rules:
    """Small trees and linear rules, tried on subsets of a few columns."""

    def __init__(self, columns: Columns) -> None:
        rows, self.truth = sample(Truth.of(columns), _MOST_ROWS, seed=0)
        X = columns.block(slice(None)).T[rows]
        self.X = X - X.mean(axis=0)  # the logistic rule then needs far fewer iterations
        self.metric = R2 if self.truth.is_numeric else BALANCED_ACCURACY
        self.weights = self.truth.balanced_weights(self.metric.balance) * len(rows)

    def tree(self, n_columns: int) -> BaseEstimator:
        if self.truth.is_numeric:
            return DecisionTreeRegressor(max_leaf_nodes=32, random_state=0)
        return DecisionTreeClassifier(
            max_leaf_nodes=self.truth.n_classes + 3 * n_columns, random_state=0
        )

    def line(self) -> BaseEstimator:
        if self.truth.is_numeric:
            return LinearRegression()
        return LogisticRegression(C=1e4, max_iter=2000, tol=1e-3)

    def fit(
        self, model: BaseEstimator, subset: list[int], rows: np.ndarray | slice
    ) -> BaseEstimator:
        checkpoint()
        options = {} if hasattr(model, "steps") else {"sample_weight": self.weights[rows]}
        return clone(model).fit(self.X[rows][:, subset], self.truth.target[rows], **options)

    def define_target(self, model: BaseEstimator, subset: list[int]) -> bool:
        X, is_alone = self.X[:, subset], len(subset) == 1
        least = _LEAST_R2_TOGETHER if self.truth.is_numeric and not is_alone else _NEARLY_PERFECT
        if is_alone and len(np.unique(X)) == self.truth.n_classes and not self.truth.is_numeric:
            least = _LEAST_FOR_A_COPY
        if self._score(self.fit(model, subset, slice(None)), subset) < least:
            return False
        folds = Folds(self.truth, lambda truth: dealt_splits(truth, 5, 0), self.metric)
        found = [
            Prediction(self.fit(model, subset, train).predict(X[test]))
            for train, test in folds.splits
        ]
        estimate = folds.measure(joined(found), self.metric)
        bound = _LEAST_BOUND_ALONE if is_alone else _LEAST_BOUND_TOGETHER
        return estimate.mean >= least and estimate.interval[0] >= bound

    def _score(self, fitted: BaseEstimator, subset: list[int]) -> float:
        """On the rows that it was fitted to, which flatters, and so can only rule out."""
        return self.metric.measure(self.truth, Prediction(fitted.predict(self.X[:, subset])))[0]

    def trials(self) -> Iterator[tuple[BaseEstimator, list[int]]]:
        """The one, two or three picks that a rule on all of them relies on, if it comes near."""
        everything = list(range(self.X.shape[1]))
        sizes = (
            range(2, min(3, len(everything)) + 1)
            if self.truth.n_classes <= _MOST_CLASSES_TOGETHER
            else range(0)
        )
        tree = self.fit(self.tree(3), everything, slice(None))
        if self._score(tree, everything) >= _NEAR:
            by_tree = np.argsort(-tree.feature_importances_).tolist()
            for size in (1, *sizes):
                yield self.tree(size), sorted(by_tree[:size])
        if not sizes:
            return
        line = self.fit(self.line(), everything, slice(None))
        if self._score(line, everything) >= _NEAR:
            slopes = np.abs(np.atleast_2d(line.coef_)).sum(axis=0) * self.X.std(axis=0)
            products = make_pipeline(PolynomialFeatures(2), self.line())
            for size in sizes:
                yield (
                    products if self.truth.is_numeric else self.line(),
                    sorted(np.argsort(-slopes)[:size].tolist()),
                )
        # Among all the picks, a tree can miss two that tell nothing apart.
        yield self.tree(2), everything[:2]


def find_giveaway(picks: Dataset) -> Giveaway | None:
    """Among a selection's columns, which come in the order picked."""
    try:
        table = prepare(picks, Rules()) if picks.X.shape[1] else None
    except NothingToSelect:
        table = None
    if table is None:
        return None
    name = table.record.name
    if (column := _by_gaps(table.columns)) is not None:
        return Giveaway((name(column),), by_gaps=True)
    first = table.usable[:_MOST_PICKS]
    if (column := _by_zeros(table.columns, first)) is not None:
        return Giveaway((name(column),))
    rules = _Rules(as_cases(table.columns.take_columns(first)))
    if rules.truth.n_effective(0) < max(2 * _LEAST_CASES, 5 * rules.truth.n_classes):
        return None
    for model, subset in rules.trials():
        if rules.define_target(model, subset):
            return Giveaway(tuple(name(first[place]) for place in subset))
    return None
