from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import mutual_info_score

from orangecontrib.reduct.core.columns import Columns
from orangecontrib.reduct.core.ties import descending, first_best
from orangecontrib.reduct.measures import counting
from orangecontrib.reduct.measures.information import Information, LazyMinimum
from orangecontrib.reduct.measures.levels import group_levels


def coded_columns(n_levels, n_rows, filled=1.0, weighted=False):
    """Categories whose first two columns are always full, and three classes."""
    random = np.random.default_rng(0)
    n_columns = 6 if filled == 1 else 300
    codes = random.integers(0, n_levels, (n_columns, n_rows))
    codes[2:] *= random.random((n_columns - 2, n_rows)) < filled
    return codes, Columns(
        matrix=codes * 1.0 if filled == 1 else sparse.csr_array(codes * 1.0),
        background=np.zeros(n_columns),
        n_levels=np.full(n_columns, n_levels),
        labels=(np.arange(n_rows) * 3 // n_rows).astype(np.int32),
        weights=random.uniform(0.1, 3, n_rows) if weighted else None,
    )


def mutual_bits(a, b, weights):
    table = np.zeros((a.max() + 1, b.max() + 1))
    np.add.at(table, (a, b), weights / weights.sum())
    apart, hit = np.outer(table.sum(axis=1), table.sum(axis=0)), table > 0
    return np.sum(table[hit] * np.log2(table[hit] / apart[hit]))


def test_the_plain_formula_is_scikit_learns():
    (a, b, *_), _ = coded_columns(4, 50)
    assert mutual_bits(a, b, np.ones(50)) == pytest.approx(mutual_info_score(a, b) / np.log(2))


@pytest.mark.parametrize(
    ("way", "table"),
    [
        ("count_bits", (2, 333)),
        ("count_rows", (40, 700)),
        ("count_rows", (3, 100, 1.0, True)),
        ("count_shared", (4, 1000, 0.01)),
        ("count_shared", (4, 1000, 0.01, True)),
    ],
)
def test_every_way_of_counting(way, table, monkeypatch):
    codes, columns = coded_columns(*table)
    info, weights, every = Information(columns), columns.row_weights, np.arange(len(codes))
    mutual = np.array([[mutual_bits(a, b, weights) for b in codes] for a in codes[:4]])
    entropy = np.array([mutual_bits(a, a, weights) for a in codes])
    uncertainty = 2 * mutual / np.add.outer(entropy[:4], entropy)
    pairs = [mutual_bits(codes[3] * table[0] + b, columns.labels, weights) for b in codes]
    assert info.pair_relevance(3) == pytest.approx(pairs)
    for other in {"count_bits", "count_rows", "count_shared"} - {way}:
        monkeypatch.delattr(counting, other)
    assert np.array([info.mutual(column) for column in range(4)]) == pytest.approx(mutual)
    means = (uncertainty.sum(axis=1) - 1) / (len(codes) - 1)
    assert info.mean_uncertainty(every)[:4] == pytest.approx(means)


def test_a_lazy_minimum_may_be_interrupted_after_any_rating(monkeypatch):
    monkeypatch.setattr("orangecontrib.reduct.measures.information.CALL_WORK", 1)
    info = Information(coded_columns(3, 200)[1])
    lazy, candidates = LazyMinimum(info, np.full(6, np.inf), most_picks=2), np.arange(2, 6)
    lazy.add(0, discount=0.0)
    lazy.add(1, discount=0.01)
    exact = np.minimum(info.pair_relevance(0), info.pair_relevance(1) - 0.01)[candidates]
    bounds = lazy.bounds(candidates)
    assert (first_best(bounds), bounds.max()) == (first_best(exact), pytest.approx(exact.max()))
    assert np.all(bounds >= exact - 1e-12)


def cuts_of(values, labels, weights=None):
    order = np.argsort(labels, kind="stable")
    columns = Columns(
        np.array(values, float)[None, order],
        np.zeros(1),
        np.zeros(1, int),
        np.array(labels, np.int32)[order],
    )
    if weights is not None:
        columns = replace(columns, weights=np.array(weights, float)[order])
    return group_levels(columns)[1].of(0).tolist()


def test_weights_move_a_cut():
    # The cut at 0.5 gives 1 + 4/3, as does the one at 2.5; a weight of 2 at the top breaks the tie.
    assert cuts_of([0, 1, 2, 3], [0, 1, 0, 1]) == [0.5]
    assert cuts_of([0, 1, 2, 3], [0, 1, 0, 1], [1, 1, 2, 2]) == [2.5]


def test_a_rare_class_is_cut_off_whole_and_not_by_its_last_row():
    labels = np.zeros(1000, int)
    labels[729::30] = 1  # ten rows, the last of them at the very end
    assert cuts_of(range(1000), labels) == [728.5]


def test_many_classes_get_a_few_intervals_of_equal_size():
    assert cuts_of(range(300), np.arange(300) % 30) == [99.5, 199.5]
    mostly_tied = np.maximum(np.arange(300), 289)
    assert cuts_of(mostly_tied, np.arange(300) % 30) == [289.5]


def test_rounding_noise_never_breaks_a_tie():
    values = np.array([0.1, 0.3, 0.1 + 0.2, 0.2])
    assert first_best(np.append(np.nan, values)) == 2
    assert descending(values).tolist() == [1, 2, 3, 0]
