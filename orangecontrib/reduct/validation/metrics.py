"""Scores of predictions.

Each also gives every row's influence: how far that row moves the score. Summed within units, the
influences give error bars and paired tests that count subjects and not rows, which
scikit-learn's metrics cannot. The tests hold the scores equal to scikit-learn's.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.stats import rankdata

from .truth import Prediction, Truth, guess

Measured: TypeAlias = tuple[float, np.ndarray]  # the score, and each row's influence

_MOST_CLASSES_RANKED = 50


def _mean(values: np.ndarray, shares: np.ndarray) -> Measured:
    mean = float(shares @ values)
    return mean, shares * (values - mean)


def _shares(truth: Truth) -> np.ndarray:
    return truth.weights / truth.weights.sum()


def _accuracy(truth: Truth, prediction: Prediction) -> Measured:
    return _mean(prediction.values == truth.labels, _shares(truth))


def recalls(truth: Truth, prediction: Prediction) -> np.ndarray:
    """Each class's share of right answers; 0 for a class without rows."""
    right = truth.weights * (prediction.values == truth.labels)
    sizes = np.where(truth.class_weights > 0, truth.class_weights, 1)
    return np.bincount(truth.labels, right, truth.n_classes) / sizes


def _balanced_accuracy(truth: Truth, prediction: Prediction) -> Measured:
    right, shares = prediction.values == truth.labels, truth.balanced_weights()
    return float(shares @ right), shares * (right - recalls(truth, prediction)[truth.labels])


def _class_auc(is_case: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> Measured:
    """By each row's place among the other side's rows (DeLong)."""
    levels = np.unique(scores.round(12), return_inverse=True)[1]
    shares = weights / np.where(is_case, weights[is_case].sum(), weights[~is_case].sum())
    cases, others = np.bincount(levels, shares * is_case), np.bincount(levels, shares * ~is_case)
    below, above = np.cumsum(others) - others / 2, 1 - np.cumsum(cases) + cases / 2
    auc = float(cases @ below)
    return auc, shares * (np.where(is_case, below[levels], above[levels]) - auc)


def _auc(truth: Truth, prediction: Prediction) -> Measured:
    """For more than two classes, the mean over each against the rest."""
    assert prediction.probabilities is not None
    present = np.flatnonzero(truth.class_weights)
    if len(present) < 2:
        return 0.5, np.zeros(len(truth))
    classes = present[:1] if len(present) == 2 else present[:_MOST_CLASSES_RANKED]
    found = [
        _class_auc(truth.labels == c, prediction.probabilities[:, c], truth.weights)
        for c in classes
    ]
    return float(np.mean([auc for auc, _ in found])), np.mean([part for _, part in found], axis=0)


def _margins(truth: Truth, prediction: Prediction) -> tuple[np.ndarray, ...]:
    """Per class, the share of all rows that are right, that are in it, and that are said to be."""
    shares, count = _shares(truth), truth.n_classes
    return (
        np.bincount(truth.labels, shares * (prediction.values == truth.labels), count),
        np.bincount(truth.labels, shares, count),
        np.bincount(prediction.values, shares, count),
    )


def _f1(truth: Truth, prediction: Prediction) -> Measured:
    """Of the positive class; for more than two classes, the mean over them."""
    right, actual, predicted = _margins(truth, prediction)
    counted = np.arange(2) == truth.positive if truth.n_classes == 2 else actual > 0
    parts = counted / np.maximum(actual + predicted, 1e-300) / counted.sum()
    scores = 2 * right / np.maximum(actual + predicted, 1e-300)
    slopes = parts[truth.labels] * (2 * (prediction.values == truth.labels) - scores[truth.labels])
    slopes -= (parts * scores)[prediction.values]
    return float(scores[counted].mean()), _mean(slopes, _shares(truth))[1]


def _mcc(truth: Truth, prediction: Prediction) -> Measured:
    right, actual, predicted = _margins(truth, prediction)
    actual_spread, predicted_spread = 1 - actual @ actual, 1 - predicted @ predicted
    if min(actual_spread, predicted_spread) < 1e-12:
        return 0.0, np.zeros(len(truth))
    labels, values, scale = (
        truth.labels,
        prediction.values,
        np.sqrt(actual_spread * predicted_spread),
    )
    score = (right.sum() - actual @ predicted) / scale
    slopes = ((values == labels) - predicted[labels] - actual[values]) / scale
    slopes += score * (actual[labels] / actual_spread + predicted[values] / predicted_spread)
    return float(score), _mean(slopes, _shares(truth))[1]


def _r2(truth: Truth, prediction: Prediction) -> Measured:
    shares = _shares(truth)
    errors = (prediction.values - truth.target) ** 2
    deviations = (truth.target - shares @ truth.target) ** 2
    if not (variance := shares @ deviations):
        return 0.0, np.zeros(len(truth))
    unexplained = shares @ errors / variance
    return float(1 - unexplained), shares * (unexplained * deviations - errors) / variance


def _rmse(truth: Truth, prediction: Prediction) -> Measured:
    square, influence = _mean((prediction.values - truth.target) ** 2, _shares(truth))
    return square**0.5, influence / (2 * square**0.5 or 1)


def _mae(truth: Truth, prediction: Prediction) -> Measured:
    return _mean(np.abs(prediction.values - truth.target), _shares(truth))


def _rank_correlation(truth: Truth, prediction: Prediction) -> Measured:
    shares = _shares(truth)
    ranks = rankdata([truth.target, prediction.values], axis=1)
    ranks -= (ranks @ shares)[:, None]
    ranks /= np.sqrt(np.maximum(ranks**2 @ shares, 1e-12))[:, None]
    return _mean(ranks[0] * ranks[1], shares)


class Metric(NamedTuple):
    name: str  # as in a sentence
    measure: Callable[[Truth, Prediction], Measured]
    for_numbers: bool = False
    balance: float = 0.0  # how far a judge should even out the classes, to do well by it
    is_share: bool = False  # it lies from 0 to 1
    sign: int = 1  # -1 if lower is better
    needs_probabilities: bool = False

    @property
    def title(self) -> str:
        return self.name[0].upper() + self.name[1:]

    @property
    def is_percentage(self) -> bool:
        return self.name.endswith("accuracy")

    def chance(self, truth: Truth) -> float:
        """The best score to be had without any feature."""
        guesses = [guess(truth, len(truth))]
        if truth.values is not None:
            guesses.append(Prediction(np.full(len(truth), np.median(truth.values))))
        elif truth.n_classes == 2:
            guesses.append(guesses[0]._replace(values=np.full(len(truth), truth.positive)))
        return self.sign * max(self.sign * self.measure(truth, each)[0] for each in guesses)


ACCURACY = Metric("accuracy", _accuracy, is_share=True)
BALANCED_ACCURACY = Metric("balanced accuracy", _balanced_accuracy, balance=1, is_share=True)
AUC = Metric("AUC", _auc, balance=1, is_share=True, needs_probabilities=True)
R2 = Metric("R²", _r2, for_numbers=True)
RANK_CORRELATION = Metric("rank correlation", _rank_correlation, for_numbers=True)
METRICS = {
    "accuracy": ACCURACY,
    "balanced_accuracy": BALANCED_ACCURACY,
    "auc": AUC,
    "f1": Metric("F1", _f1, balance=0.6, is_share=True),
    "mcc": Metric("MCC", _mcc, balance=0.6),
    "r2": R2,
    "rmse": Metric("RMSE", _rmse, for_numbers=True, sign=-1),
    "mae": Metric("MAE", _mae, for_numbers=True, sign=-1),
}


def default_metric(truth: Truth) -> Metric:
    if truth.is_numeric:
        return R2
    return BALANCED_ACCURACY if truth.is_skewed else ACCURACY


def suitable_metric(key: str, truth: Truth) -> Metric:
    """The metric of this key if it suits the target, as one chosen for other data may not."""
    metric = METRICS.get(key)
    return metric if metric and metric.for_numbers == truth.is_numeric else default_metric(truth)
