import pickle

import numpy as np
import pytest
from scipy import sparse

from orangecontrib.reduct import FisherScore, NothingToSelect
from orangecontrib.reduct.core.preparation import Rules, prepare

from ..samples import mixed_table
from .tables import dataset, prepared

NAN = np.nan
LAYOUTS = [np.asarray, np.asfortranarray, sparse.csr_array, sparse.csc_matrix]


def messy(seed):
    """Gaps, an outlier, zeros, categories that are not whole numbers, and codes for unknown."""
    X, y, categorical = mixed_table(seed)
    X[np.abs(X) < 0.3] = 0
    X[:, categorical] *= -0.37
    X[:5, 1] = -999
    return X[:-1], y[:-1], np.flatnonzero(categorical)


def test_by_hand():
    X = np.array([[1, 30, 5], [NAN, 10, 5], [5, NAN, NAN], [2, 30, 5]])
    table = prepare(dataset(X, [0, 0, 1, 1], [1]), Rules())
    assert table.columns.matrix.tolist() == [[0, 0.25, 1, 0.25], [1, 0, 1, 1], [0, 0, 1, 0]]
    assert np.array_equal(table.columns.missing.toarray(), np.isnan(X).T)
    assert (
        "whether the cell is filled in, as the value never varies: x2" in table.record.remarks()[-1]
    )
    new = np.array([[9, 20, NAN], [NAN, 10, 7]])
    assert table.record.apply(new).matrix.T.tolist() == [[1, 1, 1], [0.25, 0, 0]]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_is_prepared_and_replayed_alike(layout):
    for seed in range(8):
        X, y, categorical = messy(seed)
        expected = prepared(dataset(X, y, categorical), never_use=(2,))[1]
        record, values = prepared(dataset(layout(X), y, categorical), never_use=(2,))
        assert values == pytest.approx(expected)
        replayed = pickle.loads(pickle.dumps(record)).apply(layout(X))
        assert pytest.approx(expected) == replayed.block(slice(None)).T
        assert replayed.is_sparse == sparse.issparse(layout(X))


def test_row_order_changes_nothing():
    for seed in range(8):
        X, y, categorical = messy(seed)
        order = np.random.default_rng(seed).permutation(len(y))
        shuffled = prepared(dataset(X[order], y[order], categorical))[1]
        assert np.array_equal(shuffled, prepared(dataset(X, y, categorical))[1][order])


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
def test_whole_weights_equal_repeated_rows(layout):
    for seed in range(8):
        X, y, categorical = messy(seed)
        weights = np.random.default_rng(seed).integers(0, 5, len(y))
        rows = np.repeat(np.arange(len(y)), weights)
        weighted = prepared(dataset(layout(X), y, categorical, weights=weights * 1.0))[1]
        repeated = prepared(dataset(X[rows], y[rows], categorical))[1]
        assert np.repeat(weighted, weights[weights > 0], axis=0) == pytest.approx(repeated)
        fisher = FisherScore(categorical_features=categorical)
        scores = fisher.fit(X[rows], y[rows], groups=False).scores_
        assert fisher.fit(layout(X), y, False, weights).scores_ == pytest.approx(scores)


def test_the_unit_of_fractional_weights_is_immaterial():
    X, y, categorical = messy(0)
    weights = np.random.default_rng(0).uniform(0.5, 2, len(y))
    small, large = (
        FisherScore(categorical_features=categorical)
        .fit(X, y, sample_weight=weights * unit)
        .scores_
        for unit in (1e-6, 1e3)
    )
    assert small == pytest.approx(large)


def test_always_keep_overrides_every_rule():
    y = np.arange(40) % 2
    X = np.c_[np.ones(40), np.arange(40), np.arange(40), y + np.sin(np.arange(40)), y]
    fisher = FisherScore(4, categorical_features=[2], always_keep=[2, 0, 1], never_use=[4])
    assert fisher.fit(X, y).selected_.tolist() == [2, 0, 1, 3]
    assert (fisher.scores_[4], fisher.reasons_[4]) == (0, "set aside by you: you ruled it out")
    assert fisher.set_params(n_features_to_select=1).fit(X, y).selected_.tolist() == [2, 0, 1]
    assert "always kept fill every place" in fisher.reasons_[3]


def test_nothing_left_names_the_cause():
    with pytest.raises(NothingToSelect, match=r"x0 \(row counter\)\. Add another"):
        FisherScore().fit(np.arange(30.0)[:, None], np.arange(30) % 2)


def test_remarks_on_rows_and_classes():
    y = np.array([0] * 12 + [1] * 3 + [2, NAN])
    X, weights = np.sin(np.arange(17))[:, None], np.r_[0, np.ones(16)]
    record = prepared(dataset(X, y, class_names=["big", "small", "lone"], weights=weights))[0]
    assert record.remarks() == [
        "1 row has no class and was not used.",
        "1 row has no weight and was not used.",
        "Classes “lone” (1) and “small” (3) have fewer than 10 rows each.",
    ]
    record = prepared(dataset(X, y, numeric_target=True))[0]
    assert record.remarks() == ["1 row has no target and was not used."]
