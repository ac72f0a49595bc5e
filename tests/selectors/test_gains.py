"""The reducts' long searches among words: shortlists, and the record of the late rounds."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone

from orangecontrib.reduct import DNRS, FRFS, RNRS
from orangecontrib.reduct.measures import centres, merged
from orangecontrib.reduct.selectors import gains

each_reduct = pytest.mark.parametrize("selector", [RNRS(0.2), DNRS(0.1), FRFS()], ids=repr)


def words():
    """400 texts of 2,500 rare words, of which the first six are common in one class."""
    random = np.random.default_rng(0)
    y = np.arange(400) % 2
    rates = np.full((400, 2500), 0.004)
    rates[:, :6] += 0.12 * (y[:, None] == np.arange(6) % 2)
    return sparse.csr_array((random.random(rates.shape) < rates).astype(float)), y


def select(selector, X, y, weights=None, **parameters):
    selector = clone(selector).set_params(**parameters)
    return selector.fit(X, y, groups=False, sample_weight=weights).selection_


@pytest.fixture
def large(monkeypatch):
    """Make the words count as a large table."""
    monkeypatch.setattr(centres, "EXACT_CELLS", 500_000)


@each_reduct
def test_a_shortlist_starts_as_the_exact_search_and_is_remarked_on(selector, large):
    selection = select(selector, *words())
    exact = select(selector, *words(), n_centers=None)
    assert selection.order[:6].tolist() == exact.order[:6].tolist()
    assert selection.reduct.n_shortlisted > len(selection.order) / 2
    assert "shortlist" in selection.remarks()[-1]


def test_frfs_takes_its_shortlist_early_where_the_links_find_no_room(large, monkeypatch):
    roomy = select(FRFS(), *words())
    monkeypatch.setattr(merged, "_MOST_LINKS_KEPT", 4)
    crowded = select(FRFS(), *words())
    assert crowded.order[:6].tolist() == roomy.order[:6].tolist()
    assert np.isfinite(roomy.reduct.early_rounds[2]).sum() > 1000
    assert np.isfinite(crowded.reduct.early_rounds[2]).sum() <= 300


@each_reduct
def test_a_shortlisted_search_ends_only_when_no_column_gains(selector, large):
    order = select(selector, *words(), always_keep=[2000, 9, 1000]).order.tolist()
    assert order[:3] == [2000, 9, 1000]
    assert select(selector, *words(), always_keep=order, n_centers=None).order.tolist() == order


@each_reduct
def test_never_sampling_rates_every_column(selector, large, monkeypatch):
    exact = select(selector, *words(), n_centers=None)
    monkeypatch.undo()
    assert exact.order.tolist() == select(selector, *words()).order.tolist()
    assert not any("shortlist" in remark for remark in exact.remarks())


def test_shortlists_ignore_row_order_and_count_weights_as_repeats(large):
    X, y = words()
    counts = np.arange(400) % 3 + 1
    rows = np.random.default_rng(0).permutation(np.arange(400).repeat(counts))
    weighted = select(RNRS(0.2), X, y, counts)
    assert weighted.reduct.n_shortlisted
    assert select(RNRS(0.2), X[rows], y[rows]).order.tolist() == weighted.order.tolist()


def test_late_rounds_replay_as_whole_ones_do(monkeypatch):
    whole = select(RNRS(0.2), *words())
    monkeypatch.setattr(gains, "_WHOLE_ROUNDS", 3)
    short = select(RNRS(0.2), *words())
    assert len(short.merits) == 3 < short.size
    assert short.reasons == whole.reasons
    for position in range(short.size):
        assert short.step(position).sentence == whole.step(position).sentence
