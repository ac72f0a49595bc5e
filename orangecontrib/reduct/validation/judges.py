"""The learners that judge a selection when the user gives none."""

from enum import Enum
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax
from sklearn.metrics import pairwise_distances_chunked
from sklearn.preprocessing import OneHotEncoder, StandardScaler, maxabs_scale
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from ..core.dataset import Dataset
from ..core.ties import TOLERANCE
from ..measures.nearest import N_NEIGHBORS

_MOST_CATEGORIES = 50
_FARTHEST = 1e6  # standard deviations; a tree computes in single precision


class Prediction(NamedTuple):
    classes: np.ndarray  # codes
    probabilities: np.ndarray  # rows x classes


class _Neighbors:
    """kNN in which all rows as near as the last neighbor vote.

    scikit-learn's takes the earliest, so on categories sorted by class it predicts one class only.
    """

    def fit(self, X: Any, y: np.ndarray) -> None:
        self.rows, self.classes_ = X, np.unique(y)
        self.membership = (y[:, None] == self.classes_).astype(np.float32)

    def _vote(self, squares: np.ndarray, _start: int) -> np.ndarray:
        last = min(N_NEIGHBORS, squares.shape[1]) - 1
        reach = np.partition(squares, last)[:, last, None]
        return (squares <= reach + TOLERANCE * (1 + reach)) @ self.membership

    def predict_proba(self, X: Any) -> np.ndarray:
        chunks = pairwise_distances_chunked(
            X, self.rows, reduce_func=self._vote, working_memory=32, squared=True
        )
        votes = np.vstack(list(chunks), dtype=float)
        return votes / votes.sum(axis=1, keepdims=True)


class Standard(Enum):
    """They work on imputed, standardized and one-hot encoded features."""

    KNN = "kNN"
    TREE = "Tree"
    SVM = "SVM"

    def classifier(self) -> Any:
        if self is Standard.KNN:
            return _Neighbors()
        return DecisionTreeClassifier(random_state=0) if self is Standard.TREE else SVC()


STANDARD_LEARNERS = {learner.value: learner for learner in Standard}


def majority(labels: np.ndarray, n_test: int, n_classes: int) -> Prediction:
    shares = np.bincount(labels, minlength=n_classes) / len(labels)
    return Prediction(np.full(n_test, shares.argmax()), np.tile(shares, (n_test, 1)))


def classify(
    classifier: Any, train: Any, labels: np.ndarray, test: Any, names: np.ndarray
) -> Prediction:
    """Fit a scikit-learn classifier and predict the test rows. It sees the classes' `names`."""
    classifier.fit(train, names[labels])
    codes_of = pd.Index(names).get_indexer
    classes, probabilities = codes_of(classifier.classes_), np.zeros((test.shape[0], len(names)))
    if hasattr(classifier, "predict_proba"):
        probabilities[:, classes] = classifier.predict_proba(test)
        return Prediction(probabilities.argmax(axis=1), probabilities)
    predicted = codes_of(classifier.predict(test))
    if hasattr(classifier, "decision_function"):  # uncalibrated, but ranked right for a ROC curve
        margins = classifier.decision_function(test)
        margins = np.column_stack([-margins, margins]) if margins.ndim == 1 else margins
        probabilities[:, classes] = softmax(margins, axis=1)
    else:
        probabilities[np.arange(len(predicted)), predicted] = 1
    return Prediction(predicted, probabilities)


class Encoded(NamedTuple):
    train: Any
    test: Any
    sources: np.ndarray  # the feature that each column comes from


def encode(train: Dataset, test: Dataset) -> Encoded:
    """Numbers that any classifier takes, by what the training rows show."""
    n_train, is_sparse = len(train.y), sparse.issparse(train.X)
    if is_sparse:
        X = sparse.csr_matrix(sparse.vstack([train.X, sparse.csr_matrix(test.X)]), dtype=float)
        X.data[~np.isfinite(X.data)] = 0
        X = maxabs_scale(X)
        X = StandardScaler(with_mean=False).fit(X[:n_train]).transform(X)
        return Encoded(X[:n_train], X[n_train:], np.arange(X.shape[1]))
    X = np.vstack(
        [train.X, test.X if isinstance(test.X, np.ndarray) else test.X.toarray()], dtype=float
    )
    X[~np.isfinite(X)] = np.nan
    numeric, categorical = np.flatnonzero(~train.categorical), np.flatnonzero(train.categorical)
    blocks, sources = [_standardize(X[:, numeric], n_train)], [numeric]
    if len(categorical):
        encoder = OneHotEncoder(
            handle_unknown="ignore", max_categories=_MOST_CATEGORIES, sparse_output=False
        )
        blocks.append(encoder.fit(X[:n_train, categorical]).transform(X[:, categorical]))
        widths = [min(len(values), _MOST_CATEGORIES) for values in encoder.categories_]
        sources.append(np.repeat(categorical, widths))
    X = np.hstack(blocks)
    return Encoded(X[:n_train], X[n_train:], np.concatenate(sources))


def _standardize(X: np.ndarray, n_train: int) -> np.ndarray:
    """In place. A missing value becomes the mean."""
    # Dividing by the largest magnitude first keeps the squares of 1e300 and 1e-300 in range.
    largest = np.fmax.reduce(np.abs(X[:n_train]), axis=0, initial=0)
    with np.errstate(over="ignore"):
        X /= np.where(largest > 0, largest, 1)
        counts = np.maximum(1, np.count_nonzero(~np.isnan(X[:n_train]), axis=0))
        X -= np.nansum(X[:n_train], axis=0) / counts
        X[np.isnan(X)] = 0
        deviations = X[:n_train].std(axis=0)
        X /= np.where(deviations > 1e-15, deviations, np.inf)
    return np.clip(np.nan_to_num(X), -_FARTHEST, _FARTHEST)
