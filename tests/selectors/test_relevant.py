"""Relevant Features, as its users meet it."""

import numpy as np
import pandas as pd
import pytest
from Orange.data import Table
from scipy import sparse

from benchmarks.planted import DESIGNS, N_RELEVANT, planted
from benchmarks.relevant_features import MADELON
from orangecontrib.reduct import RelevantFeatures

from ..samples import SHARED, needs_shared, noise


def fit(table):
    selector = RelevantFeatures(categorical_features=table.categorical, n_jobs=1)
    return selector.fit(table.X, table.y, groups=table.groups)


@pytest.mark.parametrize("design", DESIGNS)
def test_false_discovery_rate_and_power(design):
    kept = [fit(planted(design, seed)).selected_ for seed in range(20)]
    assert np.mean([np.mean(columns >= N_RELEVANT) for columns in kept]) <= 0.12
    assert np.mean([np.sum(columns < N_RELEVANT) for columns in kept]) >= 4.5


def test_each_pattern_is_named():
    random, y = np.random.default_rng(0), np.arange(600) % 2
    names = ["shift", "spread", "gaps", "left", "right", "noise"]
    frame = pd.DataFrame(random.normal(size=(600, 6)), columns=names)
    frame["shift"] += y
    frame["spread"] *= 1 + y
    frame.loc[random.random(600) < 0.3 * y, "gaps"] = np.nan
    frame["right"] = frame["right"].abs() * np.sign(frame["left"]) * (2 * y - 1)
    frame["colour"] = pd.Categorical(random.integers(3 + y))
    selector = RelevantFeatures(0.01).fit(frame, y)
    reasons = dict(zip(frame, selector.reasons_, strict=True))
    assert reasons["shift"].startswith("relevant on its own: the target changes with its value")
    assert "its middle and its extreme values" in reasons["spread"]
    assert "where it is missing" in reasons["gaps"]
    assert "between its categories" in reasons["colour"]
    assert reasons["left"].startswith("relevant together with right: its effect")
    assert reasons["right"].startswith("relevant together with left: its effect")
    assert reasons["noise"].startswith("no evidence: it could be chance")
    assert selector.pairs_[0].tolist() == [3, 4]
    assert np.array_equal(selector.get_support(), selector.p_values_ <= 0.01)
    assert selector.selection_.summary() == (
        "6 of 7 features are relevant; at a false discovery rate of 1%, none is likely to be false."
    )


def test_the_summary_says_how_many_may_be_false():
    X, y = noise(0, 100)
    X[:, :100] += 0.7 * y[:, None]
    selector = RelevantFeatures().fit(X, y)
    expected = f"up to about {len(selector.selected_) / 10:.0f} may be false."
    assert selector.selection_.summary().endswith(expected)


def test_numeric_target():
    X = np.random.default_rng(0).normal(size=(500, 30))
    y = 2 * X[:, 0] + X[:, 1] ** 2 + X[:, 29] * np.exp(X[:, 2])
    selector = RelevantFeatures(0.01).fit(X[:, :29], y)
    assert selector.selected_.tolist() == [0, 1, 2]
    assert "more scattered" in selector.reasons_[2]


@pytest.mark.filterwarnings("ignore:No features were selected")
def test_finding_nothing_is_a_result():
    X, y = noise(0)
    selector = RelevantFeatures().fit(X, y)
    assert selector.transform(X).shape == (len(y), 0)
    assert selector.pairs_.shape == (0, 2)
    assert selector.selection_.summary().startswith("0 of 300 features relevant: none beats chance")


def test_forced_columns_keep_their_true_verdicts():
    X, y = noise(0, n_columns=10)
    X[:, 4] += 3 * y
    selector = RelevantFeatures(always_keep=[7]).fit(X, y)
    assert selector.selected_.tolist() == [7, 4]
    assert selector.reasons_[7].startswith("always kept, no evidence: ")
    assert selector.selection_.summary().endswith("1 other is kept because you asked.")


def test_a_change_within_subjects_is_found_beneath_their_differences():
    random, subjects, y = np.random.default_rng(0), np.arange(120) // 4, np.arange(120) % 2
    X = random.normal(0, 10, (30, 20))[subjects] + random.normal(size=(120, 20))
    X[:, 3] += 1.5 * y
    assert RelevantFeatures().fit(X, y, groups=subjects).selected_.tolist() == [3]
    assert len(RelevantFeatures().fit(X, y, groups=False).selected_) == 0


def test_copied_rows_are_no_evidence():
    X, y = noise(0)
    selector = RelevantFeatures().fit(np.tile(X, (5, 1)), np.tile(y, 5))
    assert selector.p_values_ == pytest.approx(RelevantFeatures().fit(X, y).p_values_)
    assert "The evidence is that of 60 independent cases." in selector.selection_.remarks()


def test_weights_say_whose_evidence_counts():
    X, y = noise(0, 400, 10)
    heavy = np.arange(400) < 200
    X[:, 0] += np.where(heavy, 1, -1) * (y - 0.5)
    assert len(RelevantFeatures().fit(X, y).selected_) == 0
    weighted = RelevantFeatures().fit(X, y, sample_weight=np.where(heavy, 1, 0.05))
    assert weighted.selected_[0] == 0


def test_many_categories_are_tested_on_their_plain_codes():
    random = np.random.default_rng(0)
    X = random.integers(60, size=(600, 41)).astype(float)
    y = random.random(600) < random.beta(2, 2, 60)[X[:, 40].astype(int)]
    # Forced columns are recoded by the target even if they are noise.
    selector = RelevantFeatures(categorical_features=range(41), always_keep=range(20))
    assert np.flatnonzero(selector.fit(X, y, groups=False).p_values_ <= 0.01).tolist() == [40]


def test_a_rare_word_that_marks_one_class():
    y = np.arange(1000) % 10
    words = sparse.random(1000, 400, 0.01, "lil", random_state=np.random.default_rng(0))
    words[:, 0] = 0
    words[np.flatnonzero(y == 3)[:12], 0] = 1
    assert RelevantFeatures().fit(words.tocsr(), y).selected_.tolist() == [0]


@pytest.mark.parametrize("rate", [0, 10, -0.1, "auto"])
def test_rate_out_of_range(rate):
    with pytest.raises(ValueError, match=r"^false_discovery_rate must be a number from"):
        RelevantFeatures(rate).fit(*noise(0))


@needs_shared
def test_madelon():
    table = Table(str(SHARED / "data" / "madelon.tab.xz"))
    kept = set(RelevantFeatures().fit(table.X, table.Y).selected_)
    assert len(kept & MADELON) >= 19
    assert len(kept - MADELON) <= 2
