"""Letting a learner have its say in Best Features' search, by cross-validation."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np
from sklearn.base import BaseEstimator, clone, is_classifier, is_regressor
from sklearn.utils.validation import has_fit_parameter

from ...core.cases import find_cases
from ...core.columns import Columns
from ...core.dataset import Dataset, Matrix
from ...core.progress import checkpoint
from ...core.target import labelled_rows
from ...validation.judges import class_prediction
from ...validation.metrics import AUC, default_metric
from ...validation.splits import Split, make_splits, sample
from ...validation.truth import Prediction, Truth, guess, joined

# From training rows and the test rows' features: their targets, or rows x classes probabilities.
Predictor: TypeAlias = Callable[[Dataset, Matrix], np.ndarray]
Learner: TypeAlias = BaseEstimator | Predictor

N_FOLDS, MOST_ROWS = 5, 1000
_SEED = 0
_NEGLIGIBLE = 0.005  # of a score


class Trial(NamedTuple):
    """How a learner did on some columns."""

    score: float
    influence: np.ndarray  # of each independent unit on the score

    def beats(self, other: "Trial", n_errors: float) -> bool:
        """Whether it is ahead by more than this many standard errors of the difference."""
        error = np.linalg.norm(self.influence - other.influence)
        return bool(self.score - other.score > max(n_errors * error, _NEGLIGIBLE))


def check_learner(learner: Learner, numeric_target: bool) -> None:
    if not hasattr(learner, "get_params"):
        if hasattr(learner, "fit") or not callable(learner):
            raise ValueError(
                f"learner must be a scikit-learn estimator, a function or None, not {learner!r}. "
                "Wrap a learner of Orange in preprocess.refining.OrangePredictor."
            )
    elif is_classifier(learner) and numeric_target:
        raise ValueError(
            "learner is a classifier, but the target is numeric. "
            'Pass a regressor, or target_type="classes".'
        )
    elif is_regressor(learner) and not numeric_target:
        raise ValueError(
            "learner is a regressor, but the target holds classes. "
            'Pass a classifier, or target_type="numeric".'
        )


class Referee:
    """Cross-validates a learner on the user's own values, which are what it will meet later.

    `columns` is the dataset as prepared, and `cases` is what `as_cases` makes of that.
    """

    def __init__(
        self, learner: Learner, dataset: Dataset, columns: Columns, cases: Columns
    ) -> None:
        found = find_cases(columns)
        rows = labelled_rows(dataset)[0][found.rows[np.diff(found.originals, prepend=-1) > 0]]
        sampled, truth = sample(Truth.of(cases), MOST_ROWS, _SEED)
        self._learner, self._truth = learner, truth
        self._dataset = replace(
            dataset.take_rows(rows[sampled]),
            y=truth.target,
            class_names=None,
            weights=truth.weights if np.ptp(truth.weights) else None,
        )
        self._splits = make_splits(truth, N_FOLDS, _SEED)
        self._tested = truth.take(np.concatenate([test for _, test in self._splits]))
        # Many learners never predict a rare class, but still rank its rows.
        self.metric = AUC if truth.is_skewed and truth.n_classes == 2 else default_metric(truth)

    def trial(self, columns: Sequence[int] | np.ndarray) -> Trial:
        dataset = self._dataset.take_columns(np.asarray(columns))
        prediction = joined([self._predict(dataset, split) for split in self._splits])
        score, influence = self.metric.measure(self._tested, prediction)
        return Trial(score, np.bincount(self._tested.units, influence))

    def _predict(self, dataset: Dataset, split: Split) -> Prediction:
        checkpoint()
        known, train, test = self._truth.take(split[0]), *map(dataset.take_rows, split)
        if known.n_present < 2:
            return guess(known, len(test.y))
        if not hasattr(self._learner, "get_params"):
            return _as_prediction(np.asarray(self._learner(train, test.X)), known)
        model = clone(self._learner)
        if train.weights is not None and has_fit_parameter(model, "sample_weight"):
            model.fit(train.X, train.y, sample_weight=train.weights)
        else:
            model.fit(train.X, train.y)
        if known.is_numeric:
            return Prediction(model.predict(test.X))
        return class_prediction(model, test.X, model.classes_, known.n_classes)


def _as_prediction(answers: np.ndarray, known: Truth) -> Prediction:
    if known.is_numeric:
        return Prediction(answers)
    probabilities = np.zeros((len(answers), known.n_classes))
    if answers.ndim == 1:
        probabilities[np.arange(len(answers)), answers.astype(int)] = 1
    else:  # the last classes may have had no training rows
        probabilities[:, : answers.shape[1]] = answers
    return Prediction(probabilities.argmax(axis=1), probabilities)
