"""What cross-validation needs of the data, whether it is arrays or an Orange table."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
from joblib import Parallel, delayed

from ..core.dataset import Dataset
from ..core.errors import NothingToSelect
from ..core.parameters import Allowed
from ..core.progress import checkpoint, stage
from ..validation.estimate import LEVEL, Estimate
from ..validation.judges import Encoded, Prediction, Standard, classify, encode, majority
from ..validation.splits import assign_folds, is_skewed, row_weights

Result = TypeVar("Result")


class Split:
    """One fold's training and test rows, cut to the features that its training rows chose.

    This base has no features, and so predicts the majority class.
    """

    def __init__(
        self, labels: np.ndarray, n_test: int, n_classes: int, features: Sequence[str], size: int
    ) -> None:
        self.labels, self.n_test, self.n_classes = labels, n_test, n_classes
        self.features = features  # in the order picked, and possibly beyond the size
        self.size = size

    def _datasets(self) -> tuple[Dataset, Dataset]:
        raise NotImplementedError

    def _predict(self, learner: Any, size: int) -> Prediction:
        raise NotImplementedError

    @cached_property
    def _encoded(self) -> Encoded:
        return encode(*self._datasets())

    def predict(self, learner: Any, size: int) -> Prediction:
        """Train on the first features, and predict the test rows."""
        checkpoint()
        size = min(size, len(self.features))
        if size == 0 or self.labels.min() == self.labels.max():
            return majority(self.labels, self.n_test, self.n_classes)
        if not isinstance(learner, Standard):
            return self._predict(learner, size)
        train, test, sources = self._encoded
        kept, names = np.flatnonzero(sources < size), np.arange(self.n_classes)
        return classify(learner.classifier(), train[:, kept], self.labels, test[:, kept], names)


class Problem(ABC):
    """Rows that all have a class."""

    labels: np.ndarray  # codes, which may leave some out
    n_classes: int
    n_features: int

    @abstractmethod
    def take_rows(self, rows: np.ndarray) -> Self: ...

    @abstractmethod
    def with_labels(self, labels: np.ndarray) -> Self: ...

    @abstractmethod
    def _split(self, recipe: Any, train: np.ndarray, test: np.ndarray, reach: int) -> Split: ...

    def split(self, recipe: Any, is_test: np.ndarray, reach: int = 0) -> Split:
        """Fit the recipe on the training rows alone. None keeps all features."""
        train, test = np.flatnonzero(~is_test), np.flatnonzero(is_test)
        sizes = np.bincount(self.labels[train])
        if np.count_nonzero(sizes) > 1 and sizes.max() > 1:
            try:
                return self._split(recipe, train, test, reach)
            except NothingToSelect:  # an honest outcome on noise, which must count in the mean
                pass
        return Split(self.labels[train], len(test), self.n_classes, [], 0)


class Folds:
    """Seeded stratified folds, and how predictions on them are scored."""

    def __init__(self, labels: np.ndarray, n_folds: int, seed: int) -> None:
        Allowed(2, whole=True).check("n_folds", n_folds)
        self.labels, self.balanced = labels, is_skewed(labels)
        self.weights = row_weights(labels, self.balanced)
        n_folds = min(n_folds, len(labels))
        assigned = assign_folds(labels, n_folds, seed)
        self.tests = [assigned == fold for fold in range(n_folds)]

    @property
    def metric(self) -> str:
        return "balanced accuracy" if self.balanced else "accuracy"

    @property
    def chance(self) -> float:
        """The score of always predicting the majority class."""
        return float(np.bincount(self.labels, self.weights).max())

    def score(self, predicted: Sequence[np.ndarray]) -> Estimate:
        """From each fold's predicted classes."""
        shares = np.array([self.weights[test].sum() for test in self.tests])
        earned = [
            self.weights[test][self.labels[test] == classes].sum()
            for test, classes in zip(self.tests, predicted, strict=True)
        ]
        return Estimate(earned / shares, shares)

    def beats_chance(self, estimate: Estimate, n_tried: int = 1) -> bool:
        """`n_tried` is the number of estimates of which this one is the best."""
        # A few folds can agree by luck, so the error is at least that of guessing.
        guessing_error = np.sqrt(self.chance * (1 - self.chance) * np.sum(self.weights**2))
        return estimate.exceeds(self.chance, LEVEL / n_tried, guessing_error)


def run_all(
    task: Callable[..., Result], calls: Sequence[tuple], n_jobs: int | None
) -> list[Result]:
    """The task's result for each tuple of arguments, on whichever backend joblib is set to."""
    shares = [(i / len(calls), (i + 1) / len(calls)) for i in range(len(calls))]
    return Parallel(n_jobs)(
        delayed(_staged)(share, task, *call) for share, call in zip(shares, calls, strict=True)
    )


def _staged(share: tuple[float, float], task: Callable[..., Result], *arguments: Any) -> Result:
    with stage(*share):
        return task(*arguments)
