"""The search for pairs."""

import numpy as np
import pytest
from scipy import sparse

from orangecontrib.reduct.measures.pairs import PRODUCT, SUM, best_partners
from orangecontrib.reduct.validation.pairs import find_pairs

from .test_chance import columns_of


def search(matrix, y, work=1e10, **options):
    return find_pairs(columns_of(matrix, y, **options), np.arange(matrix.shape[0]), work)


def strongest(pairs):
    return sorted(pairs.columns[:2]), pairs.kinds[0]


def test_screen_equals_a_loop_over_the_pairs():
    random = np.random.default_rng(0)
    values = random.normal(size=(7, 50)) + random.normal(size=50)
    values = (values - values.mean(axis=1)[:, None]) / values.std(axis=1)[:, None]
    scores, target = values[:6], values[6]

    def explained(*which):
        return 1 - np.linalg.lstsq(scores[list(which)].T, target, rcond=None)[1][0] / 50

    expected = np.zeros((2, 6, 6))
    for i, j in zip(*np.nonzero(1 - np.eye(6)), strict=True):
        terms, stronger = scores[i] * scores[j] * target, max(explained(i), explained(j))
        expected[PRODUCT, i, j] = terms.sum() ** 2 / (terms @ terms / 2 + 25)
        expected[SUM, i, j] = 50 * (explained(i, j) - stronger) / (1 - stronger)
    found = best_partners(scores.astype(np.float32), np.arange(6), target[None], 6)
    assert np.array_equal(found.terms, expected.argmax(axis=2))
    assert found.squares == pytest.approx(expected.max(axis=2), rel=1e-3)


def test_xor_among_many_columns():
    random = np.random.default_rng(0)
    X = random.normal(size=(1000, 400))
    pairs = search(X, (X[5] * X[900] > 0) ^ (random.random(400) < 0.1))
    assert strongest(pairs) == ([5, 900], PRODUCT)
    assert pairs.p_values[0] < 1e-20
    assert pairs.p_values[2] > 0.1
    assert pairs.searched.sentence() == "All pairs of 1,000 features were searched."


def test_a_column_that_only_cancels_noise():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(50, 200)), random.normal(size=200)
    X[3] = y + 2 * X[8]
    assert strongest(search(X, y, numeric=True)) == ([3, 8], SUM)


def test_categories_that_must_match():
    X = np.random.default_rng(0).integers(3, size=(20, 300)).astype(float)
    assert strongest(search(X, X[1] == X[2], n_levels=3)) == ([1, 2], PRODUCT)


def test_one_class_of_many():
    random = np.random.default_rng(0)
    X, y = random.normal(size=(40, 600)), np.arange(600) % 6
    X[7, y == 2] = X[4, y == 2]
    assert strongest(search(X, y)) == ([4, 7], PRODUCT)


@pytest.mark.parametrize("share", [0.5, 0.04])
def test_a_strong_column_carries_no_partner(share):
    random = np.random.default_rng(0)
    X = (random.random((500, 500)) < share).astype(float)
    y = (X[0] == 1) ^ (random.random(500) < 0.01)
    assert search(X, y).p_values.min(initial=1) > 0.1


def test_copies_within_subjects_are_no_evidence():
    random, subjects = np.random.default_rng(0), np.arange(400) // 10
    X = random.normal(size=(100, 40))[:, subjects] + random.normal(0, 0.1, (100, 400))
    assert search(X, subjects % 2).p_values[0] < 1e-6
    assert search(X, subjects % 2, groups=subjects).p_values.min() > 0.1


@pytest.mark.parametrize("class_changes", [False, True])
def test_a_slope_between_subjects_is_not_taken_for_one_within(class_changes):
    random, subjects = np.random.default_rng(0), np.arange(160) // 4
    X = random.normal(size=(200, 40))[:, subjects] + random.normal(0, 0.5, (200, 160))
    y = (np.arange(160) if class_changes else subjects) % 5
    X[0] += y
    assert search(X, y, groups=subjects).p_values.min(initial=1) > 0.1


def test_pairs_are_found_between_subjects():
    random, subjects = np.random.default_rng(0), np.arange(480) // 4
    X, y = random.normal(size=(30, 120)), np.arange(120) % 2
    X[1] = np.abs(X[1]) * np.sign(X[0]) * (2 * y - 1)
    X[3] = 3 * X[2] + 2 * y
    X = X[:, subjects] + random.normal(0, 0.1, (30, 480))
    pairs = search(X, y[subjects], groups=subjects)
    assert sorted(pairs.columns[pairs.p_values < 0.001]) == [0, 1, 2, 3]


def test_a_wide_table_is_paired_with_its_strongest_columns():
    X = np.random.default_rng(0).normal(size=(1000, 300))
    pairs = search(X, X[0] * (X[600] + 0.7) > 0, work=4e6)
    assert strongest(pairs) == ([0, 600], PRODUCT)
    assert "each of 1,000 features was paired with the 10 strongest" in pairs.searched.sentence()


def test_a_tall_table_is_sampled_without_losing_a_rare_class():
    X = np.random.default_rng(0).normal(size=(20, 20_000))
    y = np.arange(20_000) < 60
    X[1, y] = X[2, y]
    pairs = search(X, y, work=1e6)
    assert strongest(pairs) == ([1, 2], PRODUCT)
    assert pairs.searched.n_rows < 2000
    assert "the best were tested on all rows" in pairs.searched.sentence()


def test_sparse_equals_dense():
    X = np.random.default_rng(0).poisson(0.5, (30, 300)).astype(float)
    y = (X[0] > 0) ^ (X[1] > 0)
    dense, stored = search(X, y), search(sparse.csr_array(X), y)
    assert strongest(stored) == ([0, 1], PRODUCT)
    assert stored.p_values == pytest.approx(dense.p_values)


def test_one_column_has_no_pairs():
    pairs = search(np.arange(10.0)[None], np.arange(10) > 4)
    assert len(pairs.columns) == 0
    assert "no pairs" in pairs.searched.sentence()
