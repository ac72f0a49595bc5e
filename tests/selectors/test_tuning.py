import numpy as np
import pytest
from sklearn.datasets import load_wine, make_classification
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from orangecontrib.reduct import FNDFI, JMI, RNRS, FisherScore
from orangecontrib.reduct.core.dataset import Dataset
from orangecontrib.reduct.core.preparation import Rules, prepare
from orangecontrib.reduct.measures.nearest import prefix_credit
from orangecontrib.reduct.validation.splits import assign_folds, sample_rows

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
    close = tuning.scores >= tuning.scores.max() - tuning.standard_error - 1e-9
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
    assert FisherScore("auto").fit(X, y).tuning_.n_rows <= 1000


def test_the_inner_vote_is_scaled_knn():
    X, y = make_classification(120, 6, flip_y=0.2, random_state=0)
    columns = prepare(Dataset(X, y, np.zeros(6, bool)), Rules()).columns
    values, labels, is_test = columns.matrix.T, columns.labels, np.arange(120) % 4 == 0
    order, sizes = np.array([3, 0, 5, 1]), np.array([1, 2, 4])
    for size, credit in zip(sizes, prefix_credit(columns, order, sizes, is_test), strict=True):
        kept = values[:, order[:size]]
        knn = make_pipeline(StandardScaler(), KNeighborsClassifier()).fit(
            kept[~is_test], labels[~is_test]
        )
        assert np.array_equal(credit, knn.predict(kept[is_test]) == labels[is_test])


def test_folds_and_samples_keep_rare_classes():
    labels = np.repeat([0, 1, 2], [970, 27, 3])
    counts = np.bincount(labels * 10 + assign_folds(labels, 10, 0), minlength=30).reshape(3, 10)
    assert np.ptp(counts, axis=1).max() == 1
    assert np.bincount(labels[sample_rows(labels, 100, 0)]).tolist() == [97, 10, 3]
