"""The information-theoretic selectors with weights, forced columns, and hard targets."""

import pickle
from functools import partial

import numpy as np
import pytest
from scipy import sparse

import orangecontrib.reduct as reduct
from orangecontrib.reduct import CFS, CMIM, FCBF, JMI, JMIM, MIM, MRMR, SAMBFC
from orangecontrib.reduct.measures.information import Information

from ..reference import shannon
from ..samples import mixed_table

REFERENCES = {
    SAMBFC: shannon.sambfc,
    CFS: shannon.cfs,
    FCBF: shannon.fcbf,
    **{getattr(reduct, name): partial(shannon.greedy, criterion=name) for name in shannon.CRITERIA},
}
each_method = pytest.mark.parametrize("method", REFERENCES, ids=lambda method: method.__name__)
TARGETS = {
    "even": np.arange(60) % 3,
    "rare": np.repeat([0, 1, 2], [50, 9, 1]),
    "many": np.arange(60) % 20,
    "many and rare": np.maximum(np.arange(60) // 2, 12),
}


def shifted(y, n_columns, n_true, spread, seed=0):
    """Normal noise, in which each class shifts the last columns by an amount of its own."""
    random = np.random.default_rng(seed)
    X = random.normal(size=(len(y), n_columns))
    X[:, -n_true:] += random.normal(0, spread, (y.max() + 1, n_true))[y]
    return X


def assert_same(selector, picks, scores):
    assert selector.selected_.tolist() == list(picks)
    assert selector.scores_[picks] == pytest.approx(scores, abs=1e-7)


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("method", [SAMBFC, JMI, CMIM])
def test_every_way_of_cutting_agrees_with_the_reference(method, target):
    y = TARGETS[target]
    X = shifted(y, 5, 3, spread=1).round(1)
    X[np.abs(X) < [0, 0.3, 0.7, 1, 1.5]] = 0
    picks, scores = REFERENCES[method](X, y * 1.0, np.zeros(5, bool))
    for layout in (np.asarray, sparse.csr_array):
        assert_same(method(target_type="classes").fit(layout(X), y), picks, scores)


@each_method
@pytest.mark.parametrize("target", TARGETS)
def test_whole_weights_equal_repeated_rows(method, target):
    y = TARGETS[target]
    X, weights = shifted(y, 6, 3, spread=1), np.random.default_rng(1).integers(0, 4, len(y))
    X[np.abs(X) < 0.6] = 0
    selector = method(target_type="classes", clip_outliers=False)
    selector.fit(X.repeat(weights, axis=0), y.repeat(weights), groups=False)
    picks, scores = selector.selected_, selector.scores_[selector.selected_]
    for layout in (np.asarray, sparse.csr_array):
        assert_same(selector.fit(layout(X), y, groups=False, sample_weight=weights), picks, scores)


@pytest.mark.parametrize("scale", [1e-12, 1e12])
def test_the_unit_of_the_weights_does_not_matter(scale):
    y = TARGETS["even"]
    X, weights = shifted(y, 6, 3, spread=1), np.random.default_rng(0).uniform(0.5, 2, len(y))
    plain = JMI().fit(X, y, sample_weight=weights)
    scaled = JMI().fit(X, y, sample_weight=weights * scale)
    assert_same(scaled, plain.selected_, plain.scores_[plain.selected_])


@each_method
def test_the_search_goes_on_from_the_columns_always_kept(method):
    for seed in range(2):
        X, y, categorical = mixed_table(seed)
        picks, scores = REFERENCES[method](X, y, categorical, forced=(3, 0))
        selector = method(categorical_features=categorical, always_keep=[3, 0]).fit(X, y)
        assert picks[:2] == [3, 0]
        assert_same(selector, picks, scores)
        assert all(": " in reason for reason in selector.reasons_)
        assert "always kept" in selector.selection_.step(1).sentence


@each_method
def test_a_column_always_kept_needs_no_merit(method):
    X, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]] * 3), [0, 1, 1, 0] * 3
    selector = method(always_keep=[1])
    if hasattr(selector, "n_features_to_select"):
        selector.set_params(n_features_to_select=1)
    assert selector.fit(X, y).selected_.tolist() == [1]
    assert np.isfinite(selector.scores_).all()
    assert selector.reasons_[0].split(":")[0] in (
        "not picked",
        "not needed",
        "irrelevant",
    )


@pytest.mark.parametrize("method", [SAMBFC, FCBF])
def test_a_column_always_kept_stands_in_for_its_copy(method):
    y = TARGETS["even"]
    selector = method(always_keep=[1]).fit(np.c_[y, y], y)
    assert selector.selected_.tolist() == [1]
    assert selector.reasons_[0].startswith(("copy", "redundant"))


@pytest.mark.parametrize("n_classes", [100, 1000])
@pytest.mark.parametrize("method", [MIM, MRMR, JMI, CMIM])
def test_many_small_classes(method, n_classes):
    y = np.arange(10 * n_classes) % n_classes
    selector = method(10, target_type="classes").fit(shifted(y, 40, 10, spread=0.5), y)
    assert np.count_nonzero(selector.selected_ >= 30) >= 8


@each_method
def test_a_rare_class(method):
    y = (np.arange(15_000) < 150).astype(int)
    X = np.random.default_rng(0).normal(size=(len(y), 10))
    X[:, 7:] += 0.8 * y[:, None]
    assert set(method().fit(X, y).selected_[:3]) == {7, 8, 9}


@pytest.mark.parametrize("method", [MIM, CMIM, JMIM])
def test_merits_wait_until_read_and_a_pickle_holds_no_table(method, monkeypatch):
    y = np.arange(3000) % 2
    X = shifted(y, 30, 5, spread=0.5)
    with monkeypatch.context() as patch:
        patch.delattr(Information, "pair_relevance")
        selector = method(5).fit(X, y)
        smaller = selector.selection_.resized(3)
        assert not smaller.rests_on_ties
    stored = pickle.dumps(selector)
    assert len(stored) < X.nbytes / 50
    assert pickle.loads(stored).reasons_ == selector.reasons_
    assert smaller.reasons == method(3).fit(X, y).reasons_
    for position in range(5):
        scores = selector.selection_.step(position).scores
        assert scores[0] == pytest.approx(scores.max())


def test_only_a_tie_for_the_first_pick_rests_on_column_order():
    y = TARGETS["even"]
    X = shifted(y, 4, 2, spread=1)
    assert not JMI(4).fit(np.c_[y, X, X], y).selection_.rests_on_ties
    assert JMI(4).fit(np.c_[y, X, -y], y).selection_.rests_on_ties
    assert not JMI(4, always_keep=[0]).fit(np.c_[y, X, -y], y).selection_.rests_on_ties


@each_method
def test_sparse_counts_give_what_dense_ones_do(method):
    random = np.random.default_rng(0)
    y = np.arange(600) % 3
    X = random.poisson(0.01 + 0.1 * (y[:, None] == np.arange(150)))
    dense = method().fit(X, y)
    selector = method().fit(sparse.csr_array(X), y)
    assert selector.reasons_ == dense.reasons_
    assert set(selector.selected_[:3]) & {0, 1, 2}
