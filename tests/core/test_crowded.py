from itertools import permutations

import numpy as np
import pytest
from scipy import sparse

from orangecontrib.reduct import FisherScore
from orangecontrib.reduct.core.chance import likeness
from orangecontrib.reduct.core.preparation import Rules, prepare

from .tables import dataset, prepared


def postcodes(seed, effect, n_categories=40, n_rows=400, n_classes=2):
    """A postcode, a real number and a noisy one; a numeric target if there are no classes."""
    random = np.random.default_rng(seed)
    effects = np.random.default_rng(0).normal(size=n_categories)
    X = np.c_[random.integers(0, n_categories, n_rows), random.normal(size=(n_rows, 2))]
    y = effect * effects[X[:, 0].astype(int)] + 0.5 * X[:, 1] + random.normal(size=n_rows)
    return X, y.argsort().argsort() * n_classes // n_rows if n_classes else y


def test_likeness_by_hand():
    # Pairs in pure categories are alike by 1, and by chance a pair in four rows by -1/3.
    p_values, shares = likeness(
        np.array([[0, 0, 1, 1], [0, 1, 2, 3]]), np.array([0, 0, 1, 1]), False
    )
    assert shares == pytest.approx([4 / 3, 0])
    assert p_values[1] == 1


def test_likeness_with_many_classes_is_the_sum_over_pairs():
    random = np.random.default_rng(0)
    codes, labels = random.integers(0, 20, 50), random.integers(0, 25, 50)
    alike = (labels[:, None] == labels) * 50 / np.bincount(labels)[labels] - 1
    weights = ((codes[:, None] == codes) - np.eye(50)) / (np.bincount(codes)[codes] + 5)
    share = np.average(alike, weights=weights) / (len(set(labels)) - 1) + 1 / 49
    assert likeness(codes[None], labels, False).shares == pytest.approx([share])


@pytest.mark.parametrize("is_numeric", [False, True])
def test_likeness_averages_zero_over_every_shuffle(is_numeric):
    categories, targets = np.array([[0, 0, 0, 1, 1]]), map(np.array, permutations([0, 0, 0, 1, 2]))
    shares = [likeness(categories, target, is_numeric).shares for target in targets]
    assert np.mean(shares) == pytest.approx(0)


@pytest.mark.parametrize(
    ("n_categories", "skew", "share"), [(10, 0, 0.5), (600, 0, 0.04), (60, 1.5, 0.1)]
)
def test_p_values_hold_under_chance(n_categories, skew, share):
    random, sizes = np.random.default_rng(0), np.arange(1.0, n_categories + 1) ** -skew
    categories = random.choice(n_categories, (1000, 300), p=sizes / sizes.sum())
    p_values = likeness(categories, np.arange(300) < 300 * share, False).p_values
    assert np.mean(p_values < 0.01) <= 0.02
    assert 0.05 <= np.mean(p_values < 0.1) <= 0.15


@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_noise_is_set_aside_and_a_real_effect_comes_first(n_classes):
    for seed in range(5):
        fisher = FisherScore(1, categorical_features=[0])
        fisher.fit(*postcodes(seed, 0, n_classes=n_classes))
        assert "so many categories would by chance" in fisher.reasons_[0]
        assert fisher.fit(*postcodes(seed, 1.5, n_classes=n_classes)).selected_.tolist() == [0]


def test_a_real_effect_scores_what_it_does_on_new_rows():
    new_X, new_y = postcodes(999, 1, 100, 30_000)
    gaps = []
    for seed in range(30):
        X, y = postcodes(seed, 1, 100)
        record, values = prepared(dataset(X, y, [0]))
        on_new = np.corrcoef(record.apply(new_X).matrix[0], new_y)[0, 1]
        gaps.append(abs(np.corrcoef(values[:, 0], y)[0, 1]) - abs(on_new))
    assert abs(np.mean(gaps)) < 0.03


def test_a_real_effect_is_found_in_a_table_of_its_own():
    X, y = postcodes(0, 1.5, 12)
    assert abs(np.corrcoef(prepared(dataset(X[:, :1], y, [0]))[1][:, 0], y)[0, 1]) > 0.5


def test_copies_and_groups_are_no_evidence():
    X, y = postcodes(0, 0, n_rows=100)
    groups = np.arange(400) % 100
    X, y = X[groups], y[groups]
    assert prepared(dataset(X, y, [0]))[0].why_set_aside(0)
    X[:, 2] += np.random.default_rng(0).normal(size=400)
    assert prepared(dataset(X, y, [0], groups=groups))[0].why_set_aside(0)
    assert prepared(dataset(X, y, [0]))[0].why_set_aside(0) is None


@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_recoding_depends_on_content_alone(n_classes):
    X, y = postcodes(0, 1.5, n_classes=n_classes)
    random, kind = np.random.default_rng(0), {"numeric_target": not n_classes}
    weights = random.integers(1, 4, len(y))
    record, values = prepared(dataset(X, y, [0], weights=weights * 1.0, **kind))
    rows = random.permutation(np.repeat(np.arange(len(y)), weights))
    repeated = prepared(dataset(sparse.csr_array(X[rows]), y[rows], [0], **kind))[1]
    assert record.recoded == (0,)
    assert repeated == pytest.approx(values[rows])


def test_the_plain_codes_stay_at_hand():
    X, y = postcodes(0, 1.5)
    table = prepare(dataset(X[np.argsort(y)], np.sort(y), [0]), Rules())
    assert np.array_equal(table.unguided.matrix[0], X[np.argsort(y), 0])
    assert (table.unguided.n_levels[0], table.columns.n_levels[0]) == (40, 0)
