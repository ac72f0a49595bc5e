"""What Best Features finds, keeps and says."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.datasets import load_wine, make_classification, make_friedman1
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.naive_bayes import GaussianNB

from orangecontrib.reduct import BestFeatures
from orangecontrib.reduct.core.columns import Columns
from orangecontrib.reduct.selectors.best.search import count_cases

from ..samples import noise


def picks(X, y, **parameters):
    return BestFeatures(**parameters).fit(X, y).selected_.tolist()


def shifted(seed, n_rows, n_columns, shifts):
    """Two classes, which shift the first columns."""
    X, y = noise(seed, n_rows, n_columns)
    X[:, : len(shifts)] += np.outer(y, shifts)
    return X, y


def test_an_xor_pair_among_2000_columns():
    random = np.random.default_rng(0)
    X = random.normal(size=(400, 2000))
    selector = BestFeatures().fit(X, (X[:, 7] > 0) ^ (X[:, 900] > 0) ^ (random.random(400) < 0.1))
    first, second = selector.selected_
    assert {first, second} == {7, 900}
    assert selector.reasons_[first].startswith("half of a pair: ")
    assert f"together with x{first}" in selector.reasons_[second]


def test_its_own_size_is_the_number_that_matter():
    selector = BestFeatures().fit(*shifted(0, 300, 100, [1.5, 1.2, 1]))
    assert sorted(selector.selected_) == [0, 1, 2]
    assert selector.selection_.chosen == {"n_features_to_select": 3}
    assert sum(selector.scores_[:3]) == pytest.approx(100 * selector.selection_.explained[2])


def test_numeric_targets():
    assert sorted(picks(*make_friedman1(400, 30, noise=1, random_state=0))) == [0, 1, 2, 3, 4]
    random = np.random.default_rng(0)
    X = random.normal(size=(300, 80))
    trend = X[:, :9] @ np.linspace(2, 0.6, 9) + random.normal(size=300)
    assert sorted(picks(X, trend)) == list(range(9))


def test_a_rare_class_in_a_tall_table():
    random = np.random.default_rng(0)
    X = random.normal(size=(8000, 6))
    selector = BestFeatures().fit(X, X[:, 1] + X[:, 4] + random.logistic(size=8000) > 5.5)
    assert sorted(selector.selected_) == [1, 4]
    assert "compared on a sample" in selector.selection_.remarks()[-1]


def test_being_missing_can_be_the_signal():
    X, y = noise(0, 200, 8)
    X[(y == 1) & (np.arange(200) % 10 > 2), 5] = np.nan
    assert picks(X, y) == [5]


def test_categories_have_no_order():
    X, _ = noise(0, 240, 5)
    X[:, 3] = np.arange(240) % 6
    assert picks(X, np.isin(X[:, 3], [0, 3, 5]), categorical_features=[3]) == [3]


def test_sparse_equals_dense():
    X, y = shifted(0, 150, 90, [1.5, 1.2])
    X[X < 1] = 0
    dense, stored = BestFeatures(4).fit(X, y), BestFeatures(4).fit(sparse.csr_array(X), y)
    assert dense.selected_.tolist() == stored.selected_.tolist()
    assert dense.scores_ == pytest.approx(stored.scores_, abs=1e-4)


def test_noise_is_called_noise():
    selections = [BestFeatures().fit(*noise(seed, 60, 40)).selection_ for seed in range(20)]
    honest = [selection for selection in selections if not selection.beats_chance]
    assert len(honest) >= 17
    for selection in honest:
        assert selection.size == 1
        assert "nothing predicts the target" in selection.summary()
        assert selection.reason(selection.order[0]).startswith("no better than chance: ")


@pytest.mark.parametrize("shifts", [[1.0], [0.35] * 20], ids=["one modest", "many faint"])
def test_a_weak_signal_is_not_called_noise(shifts):
    for seed in range(3):
        assert BestFeatures().fit(*shifted(seed, 120, 40, shifts)).selection_.beats_chance


def test_three_features_that_only_work_together():
    random = np.random.default_rng(0)
    bits = random.integers(2, size=(300, 6))
    X = bits + random.normal(0, 0.05, bits.shape)
    assert sorted(picks(X, bits[:, 3:].sum(axis=1) % 2)) == [3, 4, 5]


def test_rows_of_one_subject_are_no_evidence():
    X, y = noise(0, 30, 20)
    X = X.repeat(5, axis=0) + np.random.default_rng(1).normal(0, 0.2, (150, 20))
    selector = BestFeatures().fit(X, y.repeat(5), groups=np.arange(30).repeat(5))
    assert not selector.selection_.beats_chance


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ({}, 8),
        ({"weights": np.array([3.0, 3, 3, 3, 1, 1, 1, 1])}, 16**2 / 40),
        ({"groups": np.array([0, 0, 1, 1, 2, 2, 3, 3])}, 4),  # each has one class
        ({"groups": np.array([0, 0, 1, 1, 0, 0, 1, 1])}, 8),  # they tell nothing of the class
    ],
)
def test_counting_independent_cases(rows, expected):
    cases = Columns(np.zeros((1, 8)), np.zeros(1), np.zeros(1, int), np.arange(8) // 4, **rows)
    assert count_cases(cases) == pytest.approx(expected)


def test_a_few_sites_still_hold_many_cases():
    X, y = shifted(0, 600, 12, [1.2, 1, 0.8])
    sites = np.arange(600) // 150
    selector = BestFeatures().fit(X + sites[:, None] / 4, y, groups=sites)
    assert sorted(selector.selected_) == [0, 1, 2]


def test_series_that_merely_drift_are_left_out():
    random = np.random.default_rng(9)
    frame = pd.DataFrame(random.normal(size=(400, 6)).cumsum(axis=0)).add_prefix("drift")
    frame["real"], frame["day"] = random.normal(size=400), pd.date_range("2020", periods=400)
    target = 5 * frame["real"] + random.normal(size=400).cumsum()
    assert BestFeatures().fit(frame, target, groups="day").selected_.tolist() == [6]


def test_copies_of_a_rare_class_are_no_evidence():
    X, _ = noise(0, 200, 30)
    counts = np.where(np.arange(200) < 20, 9, 1)
    selector = BestFeatures().fit(X.repeat(counts, axis=0), (counts > 1).repeat(counts))
    assert not selector.selection_.beats_chance


def test_a_near_copy_is_a_stand_in_and_can_be_swapped_in():
    X, y = shifted(0, 200, 100, [2, 1.5])
    X[:, 50] = X[:, 0] + np.random.default_rng(1).normal(0, 0.1, 200)
    selector = BestFeatures().fit(X, y)
    first, other = selector.selected_[0], 50 - selector.selected_[0]
    assert selector.stand_ins_ == {first: [other], 1: []}
    assert selector.reasons_[other].startswith(f"stand-in for x{first}: ")
    assert picks(X, y, always_keep=[other], never_use=[first]) == [other, 1]


def test_a_copy_is_kept_only_when_nothing_else_is_left():
    X, y = shifted(0, 200, 4, [2, 1.5])
    X[:, 2] = -3 * X[:, 0]
    assert picks(X, y) == [0, 1]
    assert picks(X, y, n_features_to_select=4) == [0, 1, 3, 2]


def test_the_search_goes_on_from_what_is_always_kept():
    X, y = shifted(0, 200, 100, [2, 1.5])
    assert picks(X, y, always_keep=[99]) == [99, 0, 1]


def test_the_first_picks_do_not_depend_on_the_size():
    X, y = make_classification(80, 120, n_informative=5, random_state=0)
    longest = BestFeatures(120).fit(X, y)  # beyond the short list
    assert sorted(longest.selected_) == list(range(120))
    assert all(": " in reason for reason in longest.reasons_)
    for size in (1, 7, "auto"):
        own = picks(X, y, n_features_to_select=size)
        assert own == longest.selected_[: len(own)].tolist()
    resized, refitted = longest.selection_.resized(7), BestFeatures(7).fit(X, y)
    assert resized.reasons == refitted.reasons_
    assert resized.scores == pytest.approx(refitted.scores_)


def test_the_fitted_selector_holds_no_rows():
    X, y = load_wine(return_X_y=True)
    assert len(pickle.dumps(BestFeatures().fit(X, y))) < X.nbytes


def ring_and_trend():
    """x0 tells more than x1, but not to a linear model."""
    random = np.random.default_rng(0)
    X = random.normal(size=(300, 4))
    return X, 2 * X[:, 0] ** 2 + X[:, 1] + random.normal(0, 0.3, 300)


def test_a_learner_gets_the_features_that_it_can_use():
    X, target = ring_and_trend()
    assert picks(X, target) == [0, 1]
    assert picks(X, target, learner=LinearRegression()) == [1]
    assert picks(X, target > np.median(target), learner=GaussianNB())[:2] == [0, 1]


def test_a_function_as_learner_sees_the_users_values_and_whole_groups():
    X, y = shifted(0, 60, 3, [3])
    X = np.round(X + 500, 3).repeat(2, axis=0) + np.tile([[0], [1e-4]], (60, 1))

    def nearest(train, test):
        assert train.X.min() > 400
        gaps = np.abs(test[:, None] - train.X)
        if test.shape[1] == 3:
            assert gaps.max(axis=2).min() > 1e-3
        return train.y[gaps.sum(axis=2).argmin(axis=1)]

    selector = BestFeatures(learner=nearest).fit(X, y.repeat(2), groups=np.arange(60).repeat(2))
    assert selector.selected_[0] == 0
    assert "refined for the learner, by its accuracy" in selector.selection_.remarks()[-1]


@pytest.mark.parametrize(
    ("learner", "message"),
    [("kNN", "must be a scikit-learn estimator"), (LogisticRegression(), "target is numeric")],
)
def test_unsuitable_learners(learner, message):
    with pytest.raises(ValueError, match=message):
        picks(*ring_and_trend(), learner=learner)
