import numpy as np
import pytest
from sklearn.datasets import load_wine, make_classification
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from orangecontrib.reduct import DNRS, FNDFI, JMI, RNRS, FisherScore
from orangecontrib.reduct.core.dataset import Dataset
from orangecontrib.reduct.core.preparation import Rules, prepare
from orangecontrib.reduct.validation.neighbors import Neighbors
from orangecontrib.reduct.validation.truth import Truth

from ..samples import noise
from ..studies import patients

X, y = load_wine(return_X_y=True)
AUTOMATIC = [
    FisherScore("auto"),
    FNDFI("auto", "auto"),
    FNDFI(4, "auto"),
    RNRS("auto", "auto"),
    JMI("auto"),
]


@pytest.mark.parametrize("selector", AUTOMATIC, ids=repr)
def test_the_smallest_subset_within_one_standard_error_wins(selector):
    tuning = selector.fit(X, y).tuning_
    close = tuning.scores >= tuning.scores.max() - tuning.margins - 1e-9
    assert close[tuning.cell]
    assert tuning.sizes[tuning.cell] == tuning.sizes[close].min()
    assert np.array_equal(selector.fit(X, y).tuning_.scores, tuning.scores)
    assert np.array_equal(type(selector)(**tuning.chosen).fit(X, y).selected_, selector.selected_)


def test_auto_drops_the_noise():
    X, y = make_classification(
        300,
        40,
        n_informative=2,
        n_redundant=0,
        n_clusters_per_class=1,
        class_sep=2,
        shuffle=False,
        random_state=0,
    )
    for selector in AUTOMATIC[:2]:
        picks = selector.fit(X, y).selected_
        assert picks[0] in (0, 1)
        assert len(picks) <= 3


def test_auto_radius_sees_a_gap_that_the_fixed_one_misses():
    random, y = np.random.default_rng(0), np.arange(120) % 2
    X = np.c_[random.normal(size=(120, 9)), y * random.geometric(0.2, 120)]
    assert len(RNRS(0.35).fit(X, y).selected_) > 4
    assert RNRS().fit(X, y).selected_.tolist() == [9]


def test_tuning_is_bounded_on_large_tables():
    X, y = make_classification(5000, 10, random_state=0)
    assert FisherScore("auto").fit(X, y).tuning_.n_rows <= 1002


def test_the_inner_vote_is_scaled_knn():
    X, y = make_classification(120, 6, flip_y=0.2, random_state=0)
    columns = prepare(Dataset(X, y, np.zeros(6, bool)), Rules()).columns
    values, labels, is_test = columns.matrix.T, columns.labels, np.arange(120) % 4 == 0
    train, order, sizes = (
        columns.take_rows(np.flatnonzero(~is_test)),
        np.array([3, 0, 5, 1]),
        [1, 2, 4],
    )
    found = Neighbors(train, Truth.of(train), 0).predict_prefixes(values[is_test].T, order, sizes)
    for size, prediction in zip(sizes, found, strict=True):
        kept = values[:, order[:size]]
        knn = make_pipeline(StandardScaler(), KNeighborsClassifier())
        knn.fit(kept[~is_test], labels[~is_test])
        assert np.array_equal(prediction.values, knn.predict(kept[is_test]))


def test_repeated_folds_do_not_shrink_the_error():
    # 150 rows are tested three times, and guessing them has the error 0.5 / sqrt(150) = 0.041.
    errors = [
        FisherScore("auto").fit(*noise(seed, 150, 3)).tuning_.standard_error for seed in range(5)
    ]
    assert 0.031 < np.mean(errors) < 0.043


def test_auto_keeps_the_features_of_a_rare_class():
    counts = []
    for seed in range(4):
        X = np.random.default_rng(seed).normal(size=(5000, 20))
        y = np.arange(5000) < 50
        X[y, :5] += 1
        counts.append(np.sum(FisherScore("auto").fit(X, y).selected_ < 5))
    assert np.mean(counts) >= 4


def test_tuning_keeps_a_patients_rows_together():
    X, y, patient = patients()
    assert FisherScore("auto").fit(X, y, groups=False).tuning_.scores.max() > 0.85
    assert FisherScore("auto").fit(X, y, groups=patient).tuning_.scores.max() < 0.7


@pytest.mark.parametrize("selector", [*AUTOMATIC, RNRS(), DNRS()], ids=repr)
def test_order_and_repeats_change_nothing(selector):
    X, y = make_classification(70, 40, n_informative=5, flip_y=0.1, random_state=1)
    random = np.random.default_rng(0)
    rows, columns, counts = (
        random.permutation(70),
        random.permutation(40),
        random.integers(1, 4, 70),
    )
    plain = selector.fit(X, y).selection_
    assert np.array_equal(selector.fit(X[rows], 1 - y[rows]).selected_, plain.selected)
    if not plain.rests_on_ties:
        assert np.array_equal(columns[selector.fit(X[:, columns], y).selected_], plain.selected)
    weighted = selector.fit(X, y, sample_weight=counts).selected_
    assert np.array_equal(selector.fit(X.repeat(counts, 0), y.repeat(counts)).selected_, weighted)


def test_auto_avoids_picks_that_rest_on_ties():
    X, y = noise(0, 50, 400)
    X[:, :20] += y[:, None]
    assert RNRS(0.02).fit(X, y).selection_.rests_on_ties
    assert not RNRS().fit(X, y).selection_.rests_on_ties
