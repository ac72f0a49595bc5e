"""The curve and the comparison for scikit-learn's arrays, selectors and classifiers."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from ..core.dataset import Dataset, column_name
from ..core.errors import DataWarning
from ..core.reading import declared_categorical, read_arrays
from ..core.target import labelled_rows
from ..selectors.base import Selector
from ..validation.judges import STANDARD_LEARNERS, Prediction, Standard, classify
from .comparison import Comparison, compare
from .curve import Curve, trace_curve
from .problem import Problem, Split


class _ArraySplit(Split):
    def __init__(self, train: Dataset, test: Dataset, classes: np.ndarray, size: int) -> None:
        names = [column_name(train.names, column) for column in range(train.X.shape[1])]
        super().__init__(train.y, len(test.y), len(classes), names, size)
        self.train, self.test, self.classes = train, test, classes

    def _datasets(self) -> tuple[Dataset, Dataset]:
        return self.train, self.test

    def _predict(self, learner: Any, size: int) -> Prediction:
        train, test = (_values(part, size) for part in self._datasets())
        return classify(clone(learner), train, self.labels, test, self.classes)


class ArrayProblem(Problem):
    def __init__(self, dataset: Dataset, classes: np.ndarray) -> None:
        """The dataset's y holds positions in `classes`."""
        self.dataset, self.labels, self.classes = dataset, dataset.y, classes
        self.n_classes, self.n_features = len(classes), dataset.X.shape[1]

    def take_rows(self, rows: np.ndarray) -> Self:
        return type(self)(self.dataset.take_rows(rows), self.classes)

    def with_labels(self, labels: np.ndarray) -> Self:
        return type(self)(replace(self.dataset, y=labels), self.classes)

    def _split(self, recipe: Any, train: np.ndarray, test: np.ndarray, reach: int) -> Split:
        known, unseen = self.dataset.take_rows(train), self.dataset.take_rows(test)
        steps = [step for _, step in recipe.steps] if isinstance(recipe, Pipeline) else [recipe]
        steps, size = [step for step in steps if step not in (None, "passthrough")], self.n_features
        for number, step in enumerate(steps, 1):
            if isinstance(step, Selector):
                own_reach = reach if number == len(steps) else 0
                declared = declared_categorical(step.categorical_features, size, known.names)
                known, unseen = (
                    replace(d, categorical=d.categorical | declared) for d in (known, unseen)
                )
                selection = step.select(known, own_reach)
                kept, size = selection.order[: max(own_reach, selection.size)], selection.size
                known, unseen = known.take_columns(kept), unseen.take_columns(kept)
            else:
                fitted = clone(step).fit(_values(known), self.classes[known.y])
                known, unseen = _transform(fitted, known), _transform(fitted, unseen)
                size = known.X.shape[1]
        return _ArraySplit(known, unseen, self.classes, size)


def _values(dataset: Dataset, size: int | None = None) -> Any:
    """The first columns, under their names if they have any, for another library's estimator."""
    X = dataset.X[:, :size]
    if dataset.names is None or not isinstance(X, np.ndarray):
        return X
    return pd.DataFrame(X, columns=dataset.names[:size])


def _transform(fitted: Any, dataset: Dataset) -> Dataset:
    if hasattr(fitted, "get_support"):
        return dataset.take_columns(fitted.get_support(indices=True))
    X, names = fitted.transform(_values(dataset)), None
    if hasattr(fitted, "get_feature_names_out"):
        given = [column_name(dataset.names, column) for column in range(dataset.X.shape[1])]
        names = list(fitted.get_feature_names_out(given))
    return replace(read_arrays(X, dataset.y)[0], names=names)


def _read(X: Any, y: Any, categorical_features: Any) -> ArrayProblem:
    dataset, doubts = read_arrays(X, y, categorical_features)
    for doubt in doubts:
        warnings.warn(doubt, DataWarning, stacklevel=3)
    rows, labels = labelled_rows(dataset)
    in_order = np.argsort(rows)
    classes = np.array(dataset.y[rows[np.unique(labels, return_index=True)[1]]].tolist())
    return ArrayProblem(replace(dataset.take_rows(rows[in_order]), y=labels[in_order]), classes)


def accuracy_curve(
    selector: Any,
    X: Any,
    y: Any,
    learner: Any = None,
    *,
    max_features: int = 20,
    n_folds: int = 10,
    seed: int = 0,
    n_jobs: int | None = None,
    categorical_features: Any = None,
) -> Curve:
    """Cross-validate a learner on the selector's first 1, 2, 3, ... picks.

    `selector` may be a Pipeline that ends in one of ours; all of it is redone in every fold.
    `learner` is a scikit-learn classifier; the default is 5-NN on standardized features.
    """
    learner = Standard.KNN if learner is None else learner
    problem = _read(X, y, categorical_features)
    return trace_curve(problem, selector, learner, max_features, n_folds, seed, n_jobs, None)


def compare_selectors(
    selectors: Mapping[str, Any],
    X: Any,
    y: Any,
    learners: Mapping[str, Any] | None = None,
    *,
    n_folds: int = 10,
    seed: int = 0,
    n_shuffles: int = 0,
    n_jobs: int | None = None,
    categorical_features: Any = None,
) -> Comparison:
    """Cross-validate named selectors, and all features, with named learners on the same folds.

    A selector is any scikit-learn transformer or Pipeline of them. The default learners are 5-NN,
    a tree and an SVM on standardized features. `n_shuffles` repeats it all on shuffled classes.
    """
    problem = _read(X, y, categorical_features)
    return compare(
        problem, selectors, learners or STANDARD_LEARNERS, n_folds, seed, n_shuffles, n_jobs
    )
