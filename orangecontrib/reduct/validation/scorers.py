"""The `scoring` parameter as a Metric: one of our names, or any scorer of scikit-learn."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import get_scorer, get_scorer_names

from .metrics import METRICS, Measured, Metric, default_metric
from .truth import Prediction, Truth

Scoring: TypeAlias = str | Callable[..., float] | None

_ALIASES = {"roc_auc": "auc", "matthews_corrcoef": "mcc"}
_N_BLOCKS = 20


class _Replay(BaseEstimator):
    """An estimator that gives the predictions already made, as a scorer wants one."""

    def __init__(self, values: np.ndarray, probabilities: np.ndarray | None = None) -> None:
        self.values, self.probabilities = values, probabilities

    def predict(self, rows: np.ndarray) -> np.ndarray:
        return self.values[rows[:, 0]]


class _ReplayedNumbers(RegressorMixin, _Replay):
    pass


class _ReplayedClasses(ClassifierMixin, _Replay):
    classes_: np.ndarray

    def predict_proba(self, rows: np.ndarray) -> np.ndarray:
        assert self.probabilities is not None
        return self.probabilities[rows[:, 0]]


@dataclass(frozen=True)
class _ByScorer:
    scorer: Callable[..., float]
    classes: np.ndarray  # the user's label for each code

    def _replay(self, truth: Truth, prediction: Prediction) -> tuple[_Replay, np.ndarray]:
        if truth.values is not None:
            return _ReplayedNumbers(prediction.values), truth.values
        assert prediction.probabilities is not None
        order = np.argsort(self.classes)
        replay = _ReplayedClasses(
            self.classes[prediction.values], prediction.probabilities[:, order]
        )
        replay.classes_ = self.classes[order]
        return replay, self.classes[truth.labels]

    def __call__(self, truth: Truth, prediction: Prediction) -> Measured:
        replay, y = self._replay(truth, prediction)

        def score(rows: np.ndarray) -> float:
            options = {} if np.ptp(truth.weights) == 0 else {"sample_weight": truth.weights[rows]}
            return float(self.scorer(replay, rows[:, None], y[rows], **options))

        # The influence of a block of units is how far the score moves without it.
        whole, influence = score(np.arange(len(y))), np.zeros(len(y))
        blocks = truth.units % _N_BLOCKS
        for block, first in zip(*np.unique(blocks, return_index=True), strict=True):
            rest = np.flatnonzero(blocks != block)
            if len(np.unique(truth.labels[rest])) == truth.n_present:
                influence[first] = whole - score(rest)
        return whole, influence


def find_metric(scoring: Scoring, truth: Truth, classes: np.ndarray) -> Metric:
    if scoring is None:
        return default_metric(truth)
    if not isinstance(scoring, str):
        measure = _ByScorer(scoring, classes)
        return Metric("score", measure, truth.is_numeric, needs_probabilities=True)
    key = scoring.lower().replace(" ", "_")
    metric = METRICS.get(_ALIASES.get(key, key))
    if metric is None and scoring in get_scorer_names():
        measure = _ByScorer(get_scorer(scoring), classes)
        return Metric(scoring, measure, truth.is_numeric, needs_probabilities=True)
    if metric is None or metric.for_numbers != truth.is_numeric:
        fitting = [repr(key) for key, m in METRICS.items() if m.for_numbers == truth.is_numeric]
        kind = "a numeric target" if truth.is_numeric else "classes"
        raise ValueError(
            f"scoring must be {', '.join(fitting)} or a scikit-learn scorer for {kind}, "
            f"not {scoring!r}."
        )
    return metric
