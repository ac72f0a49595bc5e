"""An Orange learner as the `learner` of Best Features."""

from dataclasses import dataclass

import numpy as np
from Orange.base import Learner
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table, Variable
from scipy import sparse

from ..core.dataset import Dataset, Matrix, column_name


@dataclass(frozen=True)
class OrangePredictor:
    """Trains the learner on a dataset, and predicts other rows.

    Parameters
    ----------
    learner : Orange learner

    Examples
    --------
    >>> from Orange.classification import NaiveBayesLearner
    >>> from orangecontrib.reduct import BestFeatures
    >>> iris = Table("iris")
    >>> BestFeatures(1, OrangePredictor(NaiveBayesLearner())).fit(iris.X, iris.Y).selected_
    array([2])
    """

    learner: Learner

    def __call__(self, train: Dataset, test: Matrix) -> np.ndarray:
        features = [_feature(train, test, column) for column in range(test.shape[1])]
        name = "+".join(["target", *(feature.name for feature in features)])  # unlike theirs
        target = ContinuousVariable(name) if train.numeric_target else _codes(name, train.y)
        X = _for_orange(train.X)
        table = Table.from_numpy(Domain(features, target), X, train.y, W=train.weights)
        model = self.learner(table)
        rows = Table.from_numpy(table.domain, _for_orange(test), np.full(test.shape[0], np.nan))
        return model(rows) if train.numeric_target else model(rows, model.Probs)


def _for_orange(X: Matrix) -> Matrix:
    return sparse.csr_matrix(X) if sparse.issparse(X) else X


def _codes(name: str, values: np.ndarray) -> DiscreteVariable:
    largest = int(np.fmax.reduce(values, initial=1))
    return DiscreteVariable(name, [str(code) for code in range(largest + 1)])


def _feature(train: Dataset, test: Matrix, column: int) -> Variable:
    name = column_name(train.names, column)
    if not train.categorical[column]:
        return ContinuousVariable(name)
    parts = [X[:, [column]] for X in (train.X, test)]
    return _codes(name, np.hstack([p.data if sparse.issparse(p) else p.ravel() for p in parts]))
