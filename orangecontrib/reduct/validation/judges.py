"""The learners that judge a selection when the user gives none.

They see the columns as the selectors do, and train on no more rows than they can handle quickly.
"""

from collections.abc import Sequence
from enum import Enum

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.base import BaseEstimator
from sklearn.linear_model import RidgeClassifier
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from ..core.columns import Columns
from ..core.dataset import Dataset, Matrix
from ..core.distances import Distances
from ..core.errors import NothingToSelect
from ..core.preparation import Rules, prepare
from ..core.progress import checkpoint, spans
from ..core.record import Preparation
from ..core.target import labelled_rows
from .gaps import telling_gaps, with_gap_flags
from .neighbors import LEAST_NEIGHBORS, Neighbors, count_neighbors
from .splits import sample
from .truth import Prediction, Truth, guess, joined

_MOST_CLASSES_PAIRED = 50  # SVC trains a machine for each pair of classes
_TREE_CELLS = 2_000_000  # that one split looks at


def class_prediction(
    classifier: BaseEstimator, test: Matrix, codes: np.ndarray, n_classes: int
) -> Prediction:
    """From a fitted scikit-learn classifier, whose `classes_` have these codes."""
    probabilities = np.zeros((test.shape[0], n_classes))
    if hasattr(classifier, "predict_proba"):
        probabilities[:, codes] = classifier.predict_proba(test)
        return Prediction(codes[probabilities[:, codes].argmax(axis=1)], probabilities)
    predicted = codes[np.searchsorted(classifier.classes_, classifier.predict(test))]
    if hasattr(classifier, "decision_function"):  # uncalibrated, but ranked right for a ROC curve
        margins = classifier.decision_function(test)
        margins = np.column_stack([-margins, margins]) if margins.ndim == 1 else margins
        probabilities[:, codes] = softmax(margins, axis=1)
    else:
        probabilities[np.arange(len(predicted)), predicted] = 1
    return Prediction(predicted, probabilities)


def _predict(model: BaseEstimator, test: Matrix, truth: Truth) -> Prediction:
    if truth.is_numeric:
        return Prediction(model.predict(test))
    return class_prediction(model, test, model.classes_, truth.n_classes)


def _by_rows(columns: Columns) -> Matrix:
    matrix = columns.matrix
    if isinstance(matrix, np.ndarray):
        return matrix.T
    values = matrix.data - np.repeat(columns.background, np.diff(matrix.indptr))
    parts = (values, matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32))
    return sparse.csc_matrix(parts, matrix.shape[::-1])


def _tree(train: Columns, truth: Truth, balance: float, test: Columns) -> Prediction:
    kind = DecisionTreeRegressor if truth.is_numeric else DecisionTreeClassifier
    is_wide = not train.is_sparse and train.n_columns * train.n_rows > _TREE_CELLS
    tree = kind(
        min_samples_leaf=max(1, count_neighbors(truth, balance) // LEAST_NEIGHBORS),
        max_features=max(1, _TREE_CELLS // train.n_rows) if is_wide else None,
        random_state=0,
    )
    tree.fit(_by_rows(train), truth.target, truth.balanced_weights(balance) * len(truth))
    return _predict(tree, _by_rows(test), truth)


def _svm(train: Columns, truth: Truth, balance: float, test: Columns) -> Prediction:
    distances = Distances(train)
    width = max(1, np.count_nonzero(distances.scales))
    centre, scale, target = 0.0, 1.0, truth.target
    if truth.is_numeric:
        centre, scale = target.mean(), target.std() or 1.0
        machine, target = SVR(kernel="precomputed"), (target - centre) / scale
    elif truth.n_present > _MOST_CLASSES_PAIRED:
        machine = RidgeClassifier(alpha=0.1)
    else:
        machine = SVC(kernel="precomputed")
    weights = truth.balanced_weights(balance) * len(truth)
    machine.fit(np.exp(-distances.of(train) / width), target, sample_weight=weights)
    parts = []
    for span in spans(test.n_rows, 1000):
        checkpoint()
        squares = distances.of(test.take_rows(np.arange(span.start, span.stop)))
        parts.append(_predict(machine, np.exp(-squares / width), truth))
    found = joined(parts)
    return Prediction(centre + scale * found.values) if truth.is_numeric else found


class Judge(Enum):
    KNN = "kNN"
    TREE = "Tree"
    SVM = "SVM"


JUDGES = {judge.value: judge for judge in Judge}


class TrainedJudge:
    """`truth` describes the dataset's rows, and `balance` is that of the metric to do well by."""

    def __init__(
        self, kind: Judge, dataset: Dataset, truth: Truth, rules: Rules, balance: float
    ) -> None:
        self.kind, self.balance = kind, balance
        self.truth = truth.take(labelled_rows(dataset)[0])
        self.preparation: Preparation | None = None
        try:
            table = prepare(dataset, rules)
        except NothingToSelect:
            return
        columns, self.preparation = table.columns, table.record
        # Filling would hide a gap that predicts the target.
        candidates = table.usable[:0] if columns.is_sparse else table.usable
        self.flagged = candidates[telling_gaps(columns, candidates)]
        self.train = with_gap_flags(columns, self.flagged)
        rows, self.truth = sample(self.truth, 2000 if kind is Judge.SVM else 20_000, seed=0)
        if kind is not Judge.KNN:  # scikit-learn's results depend on the order of the rows
            order = np.argsort(self.truth.ranks)
            self.train, self.truth = self.train.take_rows(rows[order]), self.truth.take(order)
        elif len(rows) < self.train.n_rows:
            self.train = self.train.take_rows(rows)

    def predict(self, X: Matrix) -> Prediction:
        return self.predict_prefixes(X, [X.shape[1]])[0]

    def predict_prefixes(self, X: Matrix, sizes: Sequence[int]) -> list[Prediction]:
        """On the first columns, for each of the ascending sizes."""
        if self.preparation is None:
            return [guess(self.truth, X.shape[0], self.balance)] * len(sizes)
        train, test = self.train, with_gap_flags(self.preparation.apply(X), self.flagged)
        sizes = [size + int(np.sum(self.flagged < size)) for size in sizes]
        if self.kind is Judge.KNN and len(sizes) > 1:
            neighbors = Neighbors(train, self.truth, self.balance)
            return neighbors.predict_prefixes(test.block(slice(None)), np.arange(sizes[-1]), sizes)
        return [self._predict(_first(train, size), _first(test, size)) for size in sizes]

    def _predict(self, train: Columns, test: Columns) -> Prediction:
        if self.kind is Judge.KNN:
            return Neighbors(train, self.truth, self.balance).predict(test)
        return (_tree if self.kind is Judge.TREE else _svm)(train, self.truth, self.balance, test)


def _first(columns: Columns, size: int) -> Columns:
    return columns if size == columns.n_columns else columns.take_columns(np.arange(size))
