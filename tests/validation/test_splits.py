import numpy as np
import pytest

from orangecontrib.reduct.validation.splits import make_splits, sample, shuffled_rows

from ..studies import truth_of


def test_folds_share_out_every_class():
    labels = np.repeat([0, 1, 2], [970, 27, 3])
    splits = make_splits(truth_of(labels), 10, 0)
    counts = np.array([np.bincount(labels[test], minlength=3) for _, test in splits])
    assert np.ptp(counts, axis=0).max() == 1
    assert all(sorted([*train, *test]) == list(range(1000)) for train, test in splits)


@pytest.mark.parametrize("seed", range(3))
def test_no_split_or_sample_parts_a_group(seed):
    random = np.random.default_rng(seed)
    units = random.permutation(np.repeat(np.arange(300), random.integers(1, 5, 300)))
    truth = truth_of(random.integers(3, size=len(units)), units)
    for train, test in make_splits(truth, 5, seed):
        assert not set(units[train]) & set(units[test])
    rows, _ = sample(truth, 200, seed)
    assert 200 <= len(rows) < 220
    assert np.array_equal(rows, np.flatnonzero(np.isin(units, units[rows])))


def test_a_sample_thins_large_groups_rather_than_lose_them():
    units = np.repeat(np.arange(10), 3000)
    rows, _ = sample(truth_of(units % 2, units), 1000, 0)
    assert np.bincount(units[rows]).tolist() == [100] * 10


def test_a_sample_keeps_the_rare_rows_and_weights_them_back():
    labels = np.repeat([0, 1], [19_900, 100])
    rows, part = sample(truth_of(labels), 2000, 0)
    assert np.bincount(labels[rows]).tolist() == [1990, 100]
    assert part.class_weights[1] / part.class_weights.sum() == pytest.approx(0.005)


def test_a_sample_keeps_enough_of_many_classes():
    truth = truth_of(np.repeat(np.arange(1000), 30))
    assert set(np.bincount(truth.labels[sample(truth, 2000, 0)[0]])) == {10}
    rows, _ = sample(truth, 1000, 0, every_class=False)
    assert set(np.bincount(truth.labels[rows])) == {0, 10}


def test_training_precedes_testing():
    time = np.random.default_rng(0).integers(60, size=300).astype(float)
    time[0] = np.nan
    splits = make_splits(truth_of(np.arange(300) % 2, time=time), 10, 0)
    assert len(splits) == 10
    assert all(np.nanmax(time[train]) < time[test].min() for train, test in splits)


def test_a_shuffle_moves_whole_groups():
    units = np.repeat(np.arange(30), np.arange(30) % 4 + 1)
    donors = shuffled_rows(truth_of(units % 2, units), np.random.default_rng(0))
    assert len(set(zip(units, units[donors], strict=True))) == len(set(units[donors])) == 30
    assert np.mean(units[donors] == units) < 0.2


def test_one_group_cannot_be_split():
    with pytest.raises(ValueError, match="All rows are in one group"):
        make_splits(truth_of([0, 1, 0, 1], [0] * 4), 10, 0)
