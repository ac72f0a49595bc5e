"""What must not change a result."""

import numpy as np
import pytest
from sklearn.datasets import make_classification

from orangecontrib.reduct import FNDFI, JMI, RNRS, FisherScore
from orangecontrib.reduct.core.progress import Cancelled, reporting

from ..samples import each_selector, fixed, mixed_table

SEEDS = range(4)


def fit(selector_type, X, y, categorical=None, **parameters):
    return fixed(selector_type, categorical_features=categorical, **parameters).fit(X, y)


def assert_same(first, second):
    assert first.selected_.tolist() == second.selected_.tolist()
    assert first.scores_ == pytest.approx(second.scores_, abs=1e-6)


@each_selector
def test_row_order_and_class_names(selector_type):
    for seed in SEEDS:
        X, y, categorical = mixed_table(seed)
        rows = np.random.default_rng(seed).permutation(len(y))
        names = np.array(["z", "m", "a", "k", None])[np.nan_to_num(y, nan=4).astype(int)]
        assert_same(
            fit(selector_type, X, y, categorical),
            fit(selector_type, X[rows], names[rows], categorical),
        )


@each_selector
def test_units(selector_type):
    for seed in SEEDS:
        X, y, categorical = mixed_table(seed)
        units = 10.0 ** np.random.default_rng(seed).integers(-6, 7, X.shape[1])
        converted = np.where(categorical, X, (X + 32) * units)
        assert_same(
            fit(selector_type, X, y, categorical), fit(selector_type, converted, y, categorical)
        )


@each_selector
def test_column_order(selector_type):
    for seed in SEEDS:
        X, y = make_classification(400, 7, n_informative=4, flip_y=0.2, random_state=seed)
        columns = np.random.default_rng(seed).permutation(7)
        plain, shuffled = fit(selector_type, X, y), fit(selector_type, X[:, columns], y)
        for own, other in zip(plain.selected_, columns[shuffled.selected_], strict=False):
            if own != other:  # which only a tie may cause
                assert plain.scores_[own] == pytest.approx(shuffled.scores_[columns == other][0])
                break
        else:
            assert len(plain.selected_) == len(shuffled.selected_)


@each_selector
def test_threads(selector_type):
    X, y = make_classification(700, 400, random_state=0)
    alone, together = (selector_type(n_jobs=n).fit(X, y) for n in (1, 3))
    assert np.array_equal(alone.selected_, together.selected_)
    assert np.array_equal(alone.scores_, together.scores_)


@pytest.mark.parametrize("selector_type", [FisherScore, FNDFI, JMI])
def test_resizing_equals_refitting(selector_type):
    X, y = make_classification(80, 12, random_state=0)
    resized, refitted = selector_type(9).fit(X, y).selection_.resized(3), selector_type(3).fit(X, y)
    assert resized.scores == pytest.approx(refitted.scores_)
    assert resized.reasons == refitted.reasons_
    for name, part in resized.parts.items():
        assert part == pytest.approx(refitted.selection_.parts[name], nan_ok=True)


@pytest.mark.parametrize("selector", [FNDFI(3), RNRS(0.1)])
def test_sampled_centres_stay_close_to_the_exact_scores(selector):
    X, y = make_classification(20_000, 4, n_redundant=0, weights=[0.8], random_state=0)
    sampled = selector.set_params(n_centers="auto").fit(X, y).selection_
    exact = selector.set_params(n_centers=None).fit(X, y).selection_
    assert sampled.scores == pytest.approx(exact.scores, abs=0.02)
    assert "sample of 5,000 of the 20,000 rows" in sampled.remarks()[-1]
    assert exact.n_centres is None


@each_selector
def test_progress_and_cancelling(selector_type):
    X, y = make_classification(200, 30, random_state=0)
    seen = []
    with reporting(seen.append):
        selector_type().fit(X, y)
    assert min(seen) == 0 < max(seen) <= 1

    def cancel_midway(fraction):
        if fraction > 0:
            raise Cancelled

    with pytest.raises(Cancelled), reporting(cancel_midway):
        selector_type().fit(X, y)
