import numpy as np
import pytest
from sklearn.metrics import mutual_info_score

from orangecontrib.reduct.core.columns import Columns
from orangecontrib.reduct.core.ties import descending, first_best
from orangecontrib.reduct.measures.information import Information


@pytest.mark.parametrize(("n_levels", "n_rows", "uses_bits"), [(2, 333, True), (40, 700, False)])
def test_both_ways_of_counting(n_levels, n_rows, uses_bits):
    random = np.random.default_rng(0)
    codes, labels = random.integers(0, n_levels, (6, n_rows)), np.arange(n_rows) * 3 // n_rows
    info = Information(Columns(codes * 1.0, np.zeros(6), np.full(6, n_levels), labels.astype("i4")))
    mutual = np.array([[mutual_info_score(a, b) for b in codes] for a in codes]) / np.log(2)
    uncertainty = 2 * mutual / np.add.outer(mutual.diagonal(), mutual.diagonal())
    pairs = [mutual_info_score(codes[0] * n_levels + b, labels) / np.log(2) for b in codes]
    assert bool(len(info.levels.bits)) is uses_bits
    assert info.mutual(2) == pytest.approx(mutual[2])
    assert info.pair_relevance(0) == pytest.approx(pairs)
    assert info.mean_uncertainty(np.arange(6)) == pytest.approx((uncertainty.sum(axis=1) - 1) / 5)


def test_rounding_noise_never_breaks_a_tie():
    values = np.array([0.1, 0.3, 0.1 + 0.2, 0.2])
    assert first_best(np.append(np.nan, values)) == 2
    assert descending(values).tolist() == [1, 2, 3, 0]
