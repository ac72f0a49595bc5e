"""The curve and the comparison on grouped, rare, weighted and numeric data."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import load_diabetes, load_wine
from sklearn.feature_selection import RFE, SelectKBest, VarianceThreshold
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import log_loss, r2_score
from sklearn.model_selection import GroupKFold, KFold, TimeSeriesSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

from orangecontrib.reduct import FNDFI, RNRS, BestFeatures, DataWarning, FisherScore
from orangecontrib.reduct.evaluation import accuracy_curve, compare_selectors

from ..samples import noise
from ..studies import churn, patients


def test_patients_without_signal():
    X, y, patient = patients()
    assert accuracy_curve(FNDFI(), X, y).selection.mean > 0.9
    for curve in (
        accuracy_curve(FNDFI(), X, y, groups=patient),
        accuracy_curve(FNDFI(), X.assign(patient_no=patient), y),
        accuracy_curve(FNDFI(), X, y, groups=patient, cv=GroupKFold(4)),
    ):
        assert max(curve.selection.mean, curve.all_features.mean) < 0.65
        assert not curve.beats_chance
        assert "patient_no" not in curve.chosen


def test_folds_that_part_groups_draw_a_warning():
    X, y, patient = patients()
    with pytest.warns(DataWarning, match="cv splits them"):
        accuracy_curve(FNDFI(), X, y, groups=patient, cv=KFold(3))


def test_shuffles_move_whole_patients():
    X, y, patient = patients()
    comparison = compare_selectors(
        {"a": FisherScore(5)}, X, y, groups=patient, n_folds=4, n_shuffles=12
    )
    assert comparison.to_frame()["p"].min() > 0.1
    by_row = compare_selectors({}, X, y, groups=False, n_folds=4, n_shuffles=12)
    assert by_row.entries[0].p_value == 1 / 13


def test_a_date_orders_the_folds_and_is_no_candidate():
    X, y = churn(share=0.5, n_rows=200)
    X["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(np.arange(200) * 7 % 100, "D")
    curve = accuracy_curve(FisherScore("auto"), X, y, groups="day")
    assert all(X.day[train].max() < X.day[test].min() for train, test in curve.folds.splits)
    assert "day" not in curve.chosen


def test_given_splits_are_of_the_users_rows():
    X, y = churn(share=0.5, n_rows=120)
    y = np.where(np.arange(120) < 10, np.nan, y)
    curve = accuracy_curve(FisherScore(), X, y, cv=TimeSeriesSplit(3))
    assert curve.bench.study.origins[curve.folds.rows].tolist() == list(range(30, 120))


def test_a_rare_class():
    curve = accuracy_curve(FNDFI(3), *churn())
    assert curve.folds.metric.name == "balanced accuracy"
    assert curve.beats_chance
    assert curve.auc.mean > 0.8
    assert min(curve.sensitivity, curve.specificity) > 0.68
    assert (curve.sensitivity + curve.specificity) / 2 == pytest.approx(curve.selection.mean)


def test_the_judge_is_trained_for_its_metric():
    by_accuracy = accuracy_curve(FisherScore(3), *churn(), scoring="accuracy")
    assert by_accuracy.selection.mean > 0.95
    assert by_accuracy.beats_chance
    assert accuracy_curve(FisherScore(3), *churn(), scoring="f1").selection.mean > 0.25


def test_any_scorer_of_scikit_learn():
    X, y = load_wine(return_X_y=True)
    curve = accuracy_curve(
        FisherScore(), X, y, GaussianNB(), scoring="neg_log_loss", max_features=1
    )
    expected = cross_val_predict(GaussianNB(), X, y, cv=curve.folds.splits, method="predict_proba")
    assert curve.selection.mean == pytest.approx(-log_loss(y, expected))
    assert curve.selection.interval[0] < curve.selection.mean < curve.selection.interval[1]
    with pytest.raises(ValueError, match=r"scoring must be 'accuracy'.*for classes, not 'rmse'"):
        accuracy_curve(FisherScore(), X, y, scoring="rmse")


def test_a_numeric_target():
    X, y = load_diabetes(return_X_y=True)
    curve = accuracy_curve(FisherScore(4), X, y, LinearRegression())
    model = make_pipeline(FisherScore(4), LinearRegression())
    assert curve.selection.mean == pytest.approx(
        r2_score(y, cross_val_predict(model, X, y, cv=curve.folds.splits))
    )
    assert "cut into 5 bins" in FisherScore().fit(X, y).selection_.remarks()[-1]
    comparison = compare_selectors({"one": FisherScore(1), "RNRS": RNRS()}, X, y, scoring="rmse")
    scores = comparison.to_frame()["RMSE"]
    assert comparison.best.name == scores.idxmin() != "one"
    assert scores.max() < comparison.folds.chance


@pytest.mark.parametrize(
    "selector", [SelectKBest(k=3), RFE(LogisticRegression(), n_features_to_select=3)]
)
def test_another_librarys_picks_come_in_their_order(selector):
    X, y = noise(0, 100, 8)
    X[:, 7] += 3 * y
    curve = accuracy_curve(selector, X, y)
    assert curve.points[1].mean > 0.85
    assert max(curve.points) == 8


def test_picks_without_an_order_have_one_point():
    assert list(accuracy_curve(VarianceThreshold(), *noise(0, 60, 5)).points) == [5]


def test_row_order_changes_no_estimate():
    X, y = load_wine(return_X_y=True)
    rows = np.random.default_rng(0).permutation(len(y))
    frames = [
        compare_selectors({"RNRS": RNRS()}, X[order], y[order], n_folds=3, n_shuffles=1).to_frame()
        for order in (slice(None), rows)
    ]
    pd.testing.assert_frame_equal(*(frame.drop(columns="Seconds") for frame in frames))


def test_stability_is_nothing_on_noise():
    runs = [
        compare_selectors({"a": FisherScore(10)}, *noise(seed), {"Bayes": GaussianNB()}, n_folds=2)
        for seed in range(20)
    ]
    assert abs(np.mean([run.entries[1].stability for run in runs])) < 0.04


class FailsOnMany(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        if X.shape[1] > 5:
            raise ValueError("too many")
        self.classes_ = np.unique(y)

    def predict(self, X):
        return np.full(len(X), self.classes_[0])


def test_every_row_averages_the_same_learners():
    learners = {"Bayes": GaussianNB(), "fussy": FailsOnMany()}
    selectors = {"one": FisherScore(1), "five": FisherScore(5)}
    comparison = compare_selectors(selectors, *load_wine(return_X_y=True), learners)
    frame = comparison.to_frame()
    assert comparison.shared_learners == ["Bayes"]
    assert frame["Accuracy"].tolist() == frame["With Bayes"].tolist()
    assert (comparison.best.name, comparison.recommended.name) == ("All features", "five")
    assert frame["Losses"].tolist() == [0, 2, 0]


def test_the_judge_sees_gaps_that_carry_signal():
    X, y = churn(share=0.5, n_rows=300)
    skipped = np.random.default_rng(1).random(300) < 0.1 + 0.8 * y
    X = X[["m5", "m6"]].assign(answer=np.where(skipped, np.nan, X.m7.clip(-1, 1).round()))
    assert accuracy_curve(BestFeatures(1), X, y).points[1].mean > 0.85


def test_ordered_folds_still_keep_patients_apart():
    X, y, patient = patients()
    X = X.assign(patient_no=patient, day=pd.date_range("2020", periods=len(y)))
    curve = accuracy_curve(FNDFI(), X, y, groups="day")
    for train, test in curve.folds.splits:
        assert X.day[train].max() < X.day[test].min()
        assert not set(patient[train]) & set(patient[test])
    assert not curve.beats_chance


def test_a_stray_row_of_a_third_class_does_not_make_a_third_of_the_score():
    X, y = churn(share=0.5, n_rows=300)
    curve = accuracy_curve(FisherScore(3), X, np.where(np.arange(300) == 7, 2, y))
    assert curve.selection.mean > 0.7
    assert curve.bench.study.sentences() == [
        "The score leaves out “2”, with too few rows to learn from."
    ]


def test_a_code_in_a_numeric_target_is_named():
    X, y = load_diabetes(return_X_y=True)
    with pytest.warns(DataWarning, match="In 20 rows the target is -999"):
        FisherScore().fit(X, np.where(np.arange(len(y)) < 20, -999, y))


def test_a_postcode_read_as_a_number_is_a_category():
    random = np.random.default_rng(1)
    codes, risks = random.integers(30, size=900), random.uniform(0.2, 0.8, 30)
    X = pd.DataFrame(random.normal(size=(900, 4))).add_prefix("m").assign(zip=10_000 + codes)
    assert FisherScore().fit(X, random.random(900) < risks[codes]).scores_[4] > 0.08
