from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from sklearn import metrics

from orangecontrib.reduct.validation.estimate import stability
from orangecontrib.reduct.validation.folds import Folds, Verdict
from orangecontrib.reduct.validation.metrics import ACCURACY, BALANCED_ACCURACY, METRICS
from orangecontrib.reduct.validation.splits import make_splits
from orangecontrib.reduct.validation.truth import Prediction, guess

from ..studies import truth_of


def predicted(n_classes, seed=0):
    """Truth with weights, and a fair prediction with ties; of numbers if there are no classes."""
    random = np.random.default_rng(seed)
    weights = random.uniform(0.5, 2, 80)
    if not n_classes:
        values = random.normal(size=80)
        return truth_of(np.zeros(80, int), None, weights, values), Prediction(
            values + random.normal(size=80)
        )
    labels = random.integers(n_classes, size=80)
    votes = random.integers(1, 5, (80, n_classes)) + np.eye(n_classes)[labels]
    votes /= votes.sum(axis=1, keepdims=True)
    return truth_of(labels, None, weights), Prediction(votes.argmax(axis=1), votes.round(12))


CASES = [
    ("accuracy", 3, metrics.accuracy_score),
    ("balanced_accuracy", 3, metrics.balanced_accuracy_score),
    ("auc", 2, metrics.roc_auc_score),
    ("auc", 3, partial(metrics.roc_auc_score, multi_class="ovr")),
    ("f1", 2, metrics.f1_score),
    ("f1", 3, partial(metrics.f1_score, average="macro")),
    ("mcc", 3, metrics.matthews_corrcoef),
    ("r2", 0, metrics.r2_score),
    ("rmse", 0, metrics.root_mean_squared_error),
    ("mae", 0, metrics.mean_absolute_error),
]


@pytest.mark.parametrize(("name", "n_classes", "reference"), CASES)
def test_scores_equal_scikit_learns(name, n_classes, reference):
    truth, prediction = predicted(n_classes)
    given = prediction.values
    if name == "auc":
        given = prediction.probabilities[:, 1] if n_classes == 2 else prediction.probabilities
    expected = reference(truth.target, given, sample_weight=truth.weights)
    assert METRICS[name].measure(truth, prediction)[0] == pytest.approx(expected)


@pytest.mark.parametrize(("name", "n_classes", "_reference"), CASES)
def test_an_influence_is_the_slope_by_a_rows_weight(name, n_classes, _reference):
    truth, prediction = predicted(n_classes)
    score, influence = METRICS[name].measure(truth, prediction)
    for row in range(0, 80, 9):
        heavier = replace(truth, weights=truth.weights * (1 + 1e-6 * (np.arange(80) == row)))
        slope = (METRICS[name].measure(heavier, prediction)[0] - score) / 1e-6
        assert influence[row] == pytest.approx(slope, abs=1e-6)


def folds_of(truth, metric=ACCURACY):
    return Folds(truth, lambda truth: make_splits(truth, 10, 0), metric)


def right_on(folds, is_right):
    labels = folds.truth.labels
    values = np.where(is_right, labels, 1 - labels)
    return [Prediction(values[test], np.eye(2)[values[test]]) for _, test in folds.splits]


def test_guessing_scores_a_half_in_a_fold_that_lacks_the_rare_class():
    folds = folds_of(truth_of(np.repeat([0, 1], [95, 5])), BALANCED_ACCURACY)
    estimate = folds.score([guess(folds.truth, len(test)) for _, test in folds.splits])
    assert estimate.folds == pytest.approx(np.full(10, 0.5))


def test_the_interval_counts_groups():
    # 80 of 100 right: Wilson's interval at 1.25 * 1.984 standard errors.
    subjects = np.arange(100)
    alone = folds_of(truth_of(subjects % 2))
    interval = alone.score(right_on(alone, subjects < 80)).interval
    assert interval == pytest.approx((0.685, 0.881), abs=0.001)
    rows = np.repeat(subjects, 9)
    grouped = folds_of(truth_of(rows % 2, units=rows))
    assert grouped.score(right_on(grouped, rows < 80)).interval == pytest.approx(interval)


def test_a_perfect_score_keeps_an_interval():
    folds = folds_of(truth_of(np.arange(30) % 2))
    assert folds.score(right_on(folds, True)).interval == pytest.approx((0.82, 1), abs=0.01)


def test_the_paired_test():
    # A lead on k of 100 rows has the error sqrt(k (1 - k/100)) / 100, and needs 2.48 of them.
    rows = np.arange(100)
    folds = folds_of(truth_of(rows % 2))
    worst, close, best = (folds.score(right_on(folds, rows < n)) for n in (70, 75, 76))
    assert best.beats(worst)
    assert not close.beats(worst)
    assert not worst.beats(best)


@pytest.mark.parametrize(("n_rare", "verdict"), [(4, Verdict.TOO_FEW), (40, Verdict.CHANCE)])
def test_few_cases_prove_nothing(n_rare, verdict):
    folds = folds_of(truth_of(np.repeat([0, 1], [200, n_rare])))
    assert folds.verdict([guess(folds.truth, len(folds.rows))]) is verdict


def test_a_good_ranking_beats_chance_wherever_the_threshold_is():
    folds = folds_of(truth_of(np.repeat([0, 1], [980, 20])))
    risks = 0.01 + 0.2 * folds.tested.labels
    prediction = Prediction(np.zeros(1000, int), np.c_[1 - risks, risks])
    assert folds.verdict([prediction]) is Verdict.RANKS_WELL


def test_stability():
    assert stability([["a", "b"]] * 3, 10) == 1
    # Shares 1, 1/2, 1/2, 0: a mean variance of 1/4, which is what chance gives.
    assert stability([["a", "b"], ["a", "c"]], 4) == pytest.approx(0)
    assert np.isnan(stability([["a", "b"]] * 2, 2))
