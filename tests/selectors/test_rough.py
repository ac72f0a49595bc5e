"""The rough-set methods with weights, forced columns, sampled centres and their fast paths."""

from functools import partial
from itertools import product

import numpy as np
import pytest
from scipy import sparse
from scipy.stats import spearmanr
from sklearn.base import clone

from orangecontrib.reduct import DNRS, FNDFI, FRFS, RNRS
from orangecontrib.reduct.core.columns import Columns
from orangecontrib.reduct.core.dataset import Dataset
from orangecontrib.reduct.core.preparation import Rules, prepare
from orangecontrib.reduct.measures import merged, value_lists
from orangecontrib.reduct.measures.centres import draw_centres
from orangecontrib.reduct.measures.ranks import SortedColumns
from orangecontrib.reduct.selectors.plane import Plane
from orangecontrib.reduct.selectors.reducts import NO_LIMIT, ReductSearch

from ..reference import rough

METHODS = {
    "FNDFI": (FNDFI(4), partial(rough.fndfi, k=4)),
    "crisp FNDFI": (
        FNDFI(3, 0.95, 0.05, "crisp"),
        partial(rough.fndfi, k=3, delta=0.95, width=0.05, dependency="crisp"),
    ),
    "RNRS": (RNRS(0.3), partial(rough.rnrs, radius=0.3)),
    "DNRS": (DNRS(0.05), partial(rough.dnrs, radius=0.05)),
    "FRFS": (FRFS(), rough.frfs),
}
each_method = pytest.mark.parametrize(("selector", "reference"), METHODS.values(), ids=METHODS)
CATEGORICAL = np.arange(6) == 4


def study(seed, n_rows=50):
    """Column 1 follows column 0, column 2 has ties, and column 4 holds categories."""
    random = np.random.default_rng(seed)
    y = (np.arange(n_rows) % 3).astype(float)
    X = random.normal(size=(n_rows, 6)) + y[:, None] * random.uniform(0.3, 1, 6)
    X[:, 1] += 2 * X[:, 0]
    X[:, 2] = X[:, 2].round(1)
    X[:, 4] = X[:, 4].round().clip(0, 2)
    return X, y


def fit(selector, X, y, weights=None, **parameters):
    parameters = {"categorical_features": CATEGORICAL, **parameters}
    return clone(selector).set_params(**parameters).fit(X, y, groups=False, sample_weight=weights)


def assert_matches(selector, expected):
    picks, scores = expected
    assert selector.selected_.tolist() == picks
    assert selector.scores_[picks] == pytest.approx(scores, abs=2e-5)


@each_method
@pytest.mark.parametrize("unit", [1, 0.37, 1e-30])
def test_weights_count_as_repeated_rows(selector, reference, unit):
    for seed in range(3):
        X, y = study(seed)
        counts = np.random.default_rng(seed).integers(1, 5, len(y))
        expected = reference(X.repeat(counts, axis=0), y.repeat(counts), CATEGORICAL)
        assert_matches(fit(selector, X, y, counts * unit), expected)


@pytest.mark.parametrize("selector", [FNDFI(4), RNRS(0.3)], ids=repr)
def test_rows_of_negligible_weight_change_nothing(selector):
    X, y = study(0)
    inside = (X[:20] + X[20:40]) / 2
    inside[:, 4] = 0
    weights = np.repeat([1e12, 1e-12], [len(y), 20])
    weighted = fit(selector, np.vstack([X, inside]), np.append(y, y[:20]), weights)
    assert weighted.scores_ == pytest.approx(fit(selector, X, y).scores_, abs=1e-6)


@each_method
@pytest.mark.parametrize("forced", [(5,), (1, 0), (4, 3, 2, 1, 0)])
def test_the_search_goes_on_from_forced_columns(selector, reference, forced):
    X, y = study(1)
    fitted = fit(selector, X, y, always_keep=list(forced))
    assert_matches(fitted, reference(X, y, CATEGORICAL, forced=forced))
    assert all(": " in reason for reason in fitted.reasons_)


@pytest.mark.parametrize("selector", [FNDFI(1), RNRS(0.3), RNRS(), DNRS(), FRFS()], ids=repr)
def test_forced_columns_alone_are_a_selection(selector):
    X, y = np.repeat([[0.0], [1.0]], 10, axis=0), np.arange(20) % 2
    assert clone(selector).set_params(always_keep=[0]).fit(X, y).selected_.tolist() == [0]


def rare_class(n_rows, n_rare):
    """The last three of twelve columns shift with the class; the first four have long tails."""
    X, y = np.random.default_rng(0).normal(size=(n_rows, 12)), np.arange(n_rows) < n_rare
    X[:, :4] = np.exp(X[:, :4] / 2)
    X[y, 9:] += 1.2
    return X, y.astype(float)


@pytest.mark.parametrize("selector", [FNDFI(), RNRS(0.2), DNRS(0.1), FRFS()], ids=repr)
def test_the_true_features_of_a_rare_class_come_first(selector):
    fitted = fit(selector, *rare_class(1500, 15), categorical_features=None)
    assert sorted(fitted.selected_[:3]) == [9, 10, 11]
    assert "beat chance on their own go first" in fitted.reasons_[9]
    assert "beat chance" not in fitted.reasons_[fitted.selected_[3]]


def test_the_grid_of_a_small_table_favours_the_same_features():
    search = ReductSearch(
        prepare(Dataset(*rare_class(300, 20), np.zeros(12, bool)), Rules()), False, None
    )
    [(order, _)], found = search.run_grid([0.1]), search.run(0.1)
    assert found.n_first == 3
    assert order.tolist() == found.order.tolist()


def few_values(seed, n_rows):
    """Counts, rare fractions of both signs, answers from 1 to 5, categories and a measurement."""
    random = np.random.default_rng(seed)
    X, y = study(seed, n_rows)
    X[:, 0] = random.poisson(0.2 + 0.4 * y)
    X[:, 1] *= random.random(n_rows) < 0.15
    X[:, 2] = X[:, 2].round().clip(-1, 3) + 2
    X[:, 3] = X[:, 0] + (random.random(n_rows) < 0.03)
    return X, y


@pytest.fixture
def counted(monkeypatch):
    """Make small tables use the tables of counts. Yields how many candidates each call counted."""
    calls, count = [], merged.MergedRows._count

    def count_and_note(self, kernel, candidates, work):
        calls.append(len(candidates))
        return count(self, kernel, candidates, work)

    monkeypatch.setattr(value_lists, "LEAST_PAIRS", 0)
    monkeypatch.setattr(merged, "_LINK_WORK", 1e-3)
    monkeypatch.setattr(merged.MergedRows, "_count", count_and_note)
    return calls


@each_method
@pytest.mark.parametrize("forced", [(), (1, 4)])
def test_counting_a_sparse_table_equals_comparing_its_rows(selector, reference, forced, counted):
    for seed in range(3):
        X, y = few_values(seed, 60)
        counts = np.random.default_rng(seed).integers(1, 2 + seed, len(y))
        weights = counts * 0.37 if seed else None
        expected = reference(X.repeat(counts, axis=0), y.repeat(counts), CATEGORICAL, forced=forced)
        fitted = fit(selector, sparse.csr_array(X), y, weights, always_keep=list(forced))
        assert_matches(fitted, expected)
    assert len(counted) >= 6


@pytest.mark.parametrize("method", ["RNRS", "FRFS"])
def test_counting_resumes_once_the_links_find_room(method, counted, monkeypatch):
    selector, reference = METHODS[method]
    X, y = few_values(0, 60)
    expected = reference(X, y, CATEGORICAL, forced=(5,))
    fit(selector, sparse.csr_array(X), y, always_keep=[5])
    n_with_room = len(counted)
    counted.clear()
    monkeypatch.setattr(merged, "_MOST_LINKS_KEPT", 1000)
    assert_matches(fit(selector, sparse.csr_array(X), y, always_keep=[5]), expected)
    assert 1 < len(counted) < n_with_room


@each_method
def test_counting_survives_very_unequal_weights(selector, reference, counted):
    X, y = few_values(0, 60)
    weights = 10.0 ** np.random.default_rng(0).choice([-20, -3, 0], len(y))
    compared = fit(selector, X, y, weights)
    assert not counted
    assert_matches(
        fit(selector, sparse.csr_array(X), y, weights),
        (compared.selected_.tolist(), compared.scores_[compared.selected_]),
    )
    assert counted


@pytest.mark.parametrize("selector", [FNDFI(4), RNRS(0.3), DNRS(0.05), DNRS(0.3), FRFS()], ids=repr)
@pytest.mark.parametrize("n_centers", [None, 100])
def test_a_dense_table_counts_only_its_columns_of_few_values(
    selector, n_centers, counted, monkeypatch
):
    X, y = few_values(0, 300)
    mixed = fit(selector, X, y, n_centers=n_centers).selection_
    assert counted[0] == 5
    monkeypatch.setattr(value_lists, "LEAST_PAIRS", np.inf)
    compared = fit(selector, X, y, n_centers=n_centers).selection_
    assert mixed.order.tolist() == compared.order.tolist()
    assert mixed.merits == pytest.approx(compared.merits, abs=1e-5, nan_ok=True)


@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
def test_weighted_spearman_is_that_of_repeated_rows(layout):
    X, y = few_values(0, 60)
    counts = np.arange(60) % 4 + 1
    dataset = Dataset(layout(X), y, np.zeros(6, bool), weights=counts / 3)
    ranks = SortedColumns(prepare(dataset, Rules(clip_outliers=False)).columns)
    expected = spearmanr(X.repeat(counts, axis=0))[0]
    assert np.array([ranks.spearman(c) for c in range(6)]) == pytest.approx(expected)


@pytest.mark.parametrize("by_entropy", [True, False])
@pytest.mark.parametrize("forced", [(), (1, 0)])
def test_the_grid_of_a_small_table_picks_as_the_search_does(by_entropy, forced):
    radii, limits = (0, 0.07, 0.35, 0.6, 1.2), (0.3, 0.65) if by_entropy else (NO_LIMIT,)
    for seed in range(4):
        X, y = study(seed) if seed % 2 else few_values(seed, 50)
        X[:, 5] = X[:, 5] if seed else 0
        weights = np.random.default_rng(seed).lognormal(0, 2, len(y)) if seed > 1 else None
        table = prepare(Dataset(X, y, CATEGORICAL, weights=weights), Rules(always_keep=forced))
        search = ReductSearch(table, by_entropy, n_centers=None)
        cells = zip(product(radii, limits), search.run_grid(radii, limits), strict=True)
        for (radius, limit), (order, gains) in cells:
            found = search.run(radius, limit)
            assert order.tolist() == found.order.tolist(), (seed, radius, limit)
            assert gains == pytest.approx(found.gains, abs=1e-9)


def as_columns(X, y, weights=None):
    rows = np.argsort(y, kind="stable")
    weights = None if weights is None else weights[rows].astype(float)
    blank = np.zeros(X.shape[1], int)
    return Columns(X[rows].T.copy(), blank * 1.0, blank, y[rows].astype(np.int32), weights)


def sampled(columns, count):
    centres = draw_centres(columns, count)
    return dict(zip(columns.matrix[0, centres.rows], centres.weights, strict=True))


def test_the_sample_of_centres_depends_on_content_alone():
    random = np.random.default_rng(0)
    X, y, counts = random.random((600, 2)), np.arange(600) % 2, random.integers(1, 4, 600)
    repeated = random.permutation(np.arange(600).repeat(counts))
    expected = sampled(as_columns(X, y, counts), 100)
    assert len(expected) == 100
    assert sampled(as_columns(X[repeated], y[repeated]), 100) == pytest.approx(expected)


def test_the_sample_of_centres_keeps_rare_rows_at_their_share():
    columns = as_columns(np.random.default_rng(0).random((2000, 2)), np.arange(2000) < 20)
    centres = draw_centres(columns, 100)
    assert np.bincount(columns.labels[centres.rows]).tolist() == [80, 20]
    assert np.bincount(columns.labels[centres.rows], centres.weights) == pytest.approx([0.99, 0.01])


@pytest.mark.parametrize("fuzzy", [False, True])
def test_the_plane_of_columns_with_few_values_marks_its_boundary(fuzzy, counted):
    X, y = few_values(0, 300)
    plane = Plane(Dataset(X[:, [0, 2]], y, np.zeros(2, bool)))
    regions = plane.fuzzy(0.95) if fuzzy else plane.crisp(0.1)
    classes = plane.classes
    expected = [np.any(classes[plane.neighbors(i, regions)] != classes[i]) for i in range(300)]
    assert 0 < regions.dependency < 1
    assert regions.boundary.tolist() == expected


def test_the_plane_counts_weights_as_repeated_rows():
    X, y = study(0)
    counts, numeric = np.arange(len(y)) % 4 + 1, np.zeros(2, bool)
    weighted = Plane(Dataset(X[:, :2], y, numeric, weights=counts.astype(float)))
    repeated = Plane(Dataset(X[:, :2].repeat(counts, axis=0), y.repeat(counts), numeric))
    for measure, value in ((Plane.crisp, 0.07), (Plane.fuzzy, 0.98)):
        regions, expected = measure(weighted, value), measure(repeated, value)
        assert 0 < regions.dependency < 1
        assert regions.dependency == pytest.approx(expected.dependency)
        assert regions.entropy == pytest.approx(expected.entropy)
