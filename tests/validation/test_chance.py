"""The tests against chance, held to enumeration, exact tests and simulation."""

from itertools import permutations

import numpy as np
import pytest
from scipy import sparse, stats

from orangecontrib.reduct.core.columns import Columns
from orangecontrib.reduct.measures.pairs import doubled_ranks
from orangecontrib.reduct.validation.alone import assess_alone
from orangecontrib.reduct.validation.chance import _shuffled_shape, adjusted, moments, two_sided
from orangecontrib.reduct.validation.evidence import ChanceTest, Pooling, class_contrasts

N_TESTS = 8000


def columns_of(matrix, y, n_levels=0, numeric=False, **per_row):
    rows = np.argsort(y, kind="stable")
    labels = np.arange(len(y)) * 5 // len(y) if numeric else y[rows].astype(int)
    return Columns(
        matrix[:, rows],
        np.zeros(matrix.shape[0]),
        np.full(matrix.shape[0], n_levels),
        labels,
        target=y[rows] if numeric else None,
        **{name: values[rows] for name, values in per_row.items()},
    )


def alone(*arguments, **options):
    columns = columns_of(*arguments, **options)
    return assess_alone(columns, np.arange(columns.n_columns))


def test_shape_equals_that_of_every_shuffle():
    a, b = np.random.default_rng(0).exponential(size=(2, 1, 7))
    sums = np.array(list(permutations(b[0]))) @ a[0]
    skewness, excess = _shuffled_shape(moments(a), moments(b), 7)
    assert skewness == pytest.approx(stats.skew(sums))
    assert excess == pytest.approx(stats.kurtosis(sums))


@pytest.mark.parametrize(
    ("n_rows", "n_rare", "n_marked", "n_both"),
    [(5000, 50, 10, 2), (5000, 50, 10, 5), (5000, 25, 40, 9), (400, 200, 200, 125), (12, 6, 6, 6)],
)
def test_tail_is_close_to_the_hypergeometric_and_never_far_below(n_rows, n_rare, n_marked, n_both):
    y = np.arange(n_rows) >= n_rows - n_rare
    marked = np.roll(np.arange(n_rows) < n_marked, -n_both)[None].astype(float)
    columns = columns_of(marked, y)
    deviates = ChanceTest(columns, class_contrasts(columns, 2)).evidence(marked).deviates
    exact = stats.hypergeom.sf(n_both - 1, n_rows, n_rare, n_marked)
    assert exact <= two_sided(deviates).item() <= 30 * exact


def test_pooled_classes_match_kruskal_wallis():
    y = np.repeat([0, 1, 2], [500, 300, 400])
    values = np.random.default_rng(1).normal(0.12 * y)
    ranks = stats.rankdata(values)[None]
    columns = columns_of(ranks, y)
    contrasts = class_contrasts(columns, 3)
    evidence = ChanceTest(columns, contrasts).evidence(ranks)
    p_values, effects = Pooling(columns, contrasts).pool(evidence)
    expected = stats.kruskal(*(values[y == k] for k in range(3)))
    assert expected.pvalue <= p_values <= 1.6 * expected.pvalue
    assert effects**2 == pytest.approx(expected.statistic / (len(y) - 1))


def test_adjusted_p_values():
    p_values = np.random.default_rng(0).random(50) ** 4
    assert adjusted(p_values) == pytest.approx(stats.false_discovery_control(p_values))


def test_ranks():
    values = np.random.default_rng(0).integers(6, size=(5, 20)).astype(float)
    assert np.array_equal(doubled_ranks(values), 2 * stats.rankdata(values, axis=1) - 1)


@pytest.mark.parametrize("n_levels", [0, 4])
@pytest.mark.parametrize("grouped", [False, True])
def test_sparse_equals_dense(n_levels, grouped):
    random = np.random.default_rng(0)
    y = random.integers(3, size=90)
    values = random.integers(0 if n_levels else -2, 4, (30, 90)) * (random.random((30, 90)) < 0.4)
    values[:10] = np.where(random.random((10, 90)) < 0.5, y, values[:10])
    options = {"groups": np.arange(90) // 3, "weights": random.uniform(1, 2, 90)} if grouped else {}
    dense = alone(values.astype(float), y, n_levels, **options)
    stored = alone(sparse.csr_array(values.astype(float)), y, n_levels, **options)
    assert dense.p_values.min() < 0.01
    assert stored.p_values == pytest.approx(dense.p_values, rel=1e-4)


def test_a_series_that_moves_with_the_target_is_found():
    walks = np.random.default_rng(0).normal(size=(2, 200)).cumsum(axis=1)
    found = alone(walks, walks.sum(axis=0), numeric=True, time=np.arange(200))
    assert found.p_values.max() < 0.001


def _noise(random):
    def normal(n_rows):
        return random.normal(size=(N_TESTS, n_rows))

    def rare(n_rows, count):
        return np.arange(n_rows) < count

    def words():
        return sparse.csr_array(sparse.random(N_TESTS, 600, 0.01, random_state=random))

    subjects, later = np.arange(80) // 4, np.arange(80) % 4 > 1
    uneven = np.repeat(np.arange(40), [1] * 10 + [4] * 30)
    weights = np.where(np.arange(60) % 5, 1.0, 5.0)
    return {
        "plain": lambda: alone(normal(60), rare(60, 30)),
        "rare class, sparse": lambda: alone(words(), rare(600, 12)),
        "many classes, sparse": lambda: alone(words(), np.arange(600) % 12),
        "skewed target, sparse": lambda: alone(words(), random.lognormal(size=600), numeric=True),
        "categories": lambda: alone(
            random.integers(5, size=(N_TESTS, 60)).astype(float), np.digitize(range(60), [4, 12]), 5
        ),
        "heavy rows that vary more": lambda: alone(
            normal(60) * weights, rare(60, 30), weights=weights
        ),
        "subjects": lambda: alone(
            normal(20)[:, subjects] + normal(80) / 3, subjects % 2, groups=subjects
        ),
        "each subject drifts its own way": lambda: alone(
            normal(20)[:, subjects] * (later - 0.5) + normal(80) / 3, later, groups=subjects
        ),
        "random walks": lambda: alone(
            normal(120).cumsum(axis=1), normal(120)[0].cumsum(), numeric=True, time=np.arange(120)
        ),
        "one class has the small groups": lambda: alone(normal(130), uneven < 10, groups=uneven),
    }


@pytest.mark.parametrize("design", _noise(None))
def test_noise_is_no_rarer_than_its_p_value(design):
    p_values = _noise(np.random.default_rng(0))[design]().p_values
    for level in (0.1, 0.01, 0.001, 1e-4, 1e-6):
        assert np.sum(p_values <= level) <= stats.binom.ppf(0.99, N_TESTS, level)
    assert np.mean(p_values <= 0.1) > 0.001  # nor is the test blind
