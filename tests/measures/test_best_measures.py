"""The vote and the linear rules of Best Features, against plain NumPy."""

import numpy as np
import pytest

from orangecontrib.reduct.core.columns import Columns
from orangecontrib.reduct.measures.linear import (
    RIDGE,
    linear_rule,
    standardized,
    tamed,
    tamed_target,
)
from orangecontrib.reduct.measures.voting import FLOOR, NOTHING, Points, Vote


def cases_of(values, labels, **rows):
    count = len(values)
    return Columns(values, np.zeros(count), np.zeros(count, int), np.asarray(labels), **rows)


def random_cases(seed, numeric=False, grouped=False):
    random = np.random.default_rng(seed)
    labels = np.sort(np.arange(45) % 3)
    lines = standardized(random.normal(size=(4, 4)) @ random.normal(size=(4, 45)) + labels)
    return cases_of(
        lines,
        labels,
        weights=random.uniform(0.5, 2, 45),
        groups=random.integers(12, size=45) if grouped else None,
        target=lines[0] ** 2 + lines[1] + random.normal(size=45) if numeric else None,
    )


def plain_explained(cases, columns, sharpness, cap):
    squares = np.minimum((cases.matrix[columns, :, None] - cases.matrix[columns, None]) ** 2, cap)
    groups = np.arange(cases.n_rows) if cases.groups is None else cases.groups
    likeness = np.prod((1 - sharpness * squares / 8) ** 8, axis=0) * cases.weights
    likeness *= groups[:, None] != groups
    likeness /= likeness.sum(axis=1, keepdims=True)
    shares = cases.weights / cases.weights.sum()
    if cases.target is not None:
        target = tamed_target(cases)
        return 1 - shares @ (likeness @ target - target) ** 2
    is_same = cases.labels[:, None] == cases.labels
    loss, blind = (
        shares @ -np.log((np.sum(votes * is_same, axis=1) + FLOOR) / (1 + FLOOR))
        for votes in (likeness, shares)
    )
    return 1 - loss / blind


def test_vote_by_hand():
    """Each row has one twin of its class, and two rows of the other with a likeness of 0.5^8."""
    values = np.array([[0, 0, 2, 2]], np.float32)
    vote = Vote(Points(values, np.array([6.0])), cases_of(values, [0, 0, 1, 1]))
    own_share = 1 / (1 + 2 * 0.5**8)
    expected = 1 - np.log((own_share + 0.03) / 1.03) / np.log(0.53 / 1.03)
    assert vote.explained([], [0], sharpness=1) == pytest.approx([expected], abs=1e-6)


@pytest.mark.parametrize("numeric", [False, True])
@pytest.mark.parametrize("grouped", [False, True])
def test_vote_equals_the_plain_one(numeric, grouped):
    for seed in range(3):
        cases = random_cases(seed, numeric, grouped)
        vote = Vote(Points(cases.matrix.astype(np.float32), np.full(4, 4.0)), cases)
        expected = [plain_explained(cases, [2, 0, *more], 1.2, 4) for more in ([], [1], [3])]
        assert vote.explained([2, 0], [NOTHING, 1, 3], 1.2) == pytest.approx(expected, abs=1e-5)


def test_vote_survives_many_picks():
    values = np.random.default_rng(0).normal(0, 10, (400, 20)).astype(np.float32)
    vote = Vote(Points(values, np.full(400, 6.0)), cases_of(values, np.arange(20) // 10))
    assert np.isfinite(vote.explained(range(399), [399], sharpness=4)).all()


def explained_by_rule(cases, columns):
    rule, total = linear_rule(cases.matrix, cases), 0
    for column in columns:
        total += rule.gains()[column]
        rule.add(column)
    return total


def test_regression_equals_weighted_ridge_regression():
    cases = random_cases(0, numeric=True)
    stacked = np.vstack([cases.matrix[[3, 0, 1]], tamed_target(cases)])
    covariance = np.cov(stacked, aweights=cases.weights, bias=True)
    signal = covariance[:3, 3]
    expected = signal @ np.linalg.solve(covariance[:3, :3] + 0.02 * np.eye(3), signal)
    assert explained_by_rule(cases, [3, 0, 1]) == pytest.approx(expected)


def test_separation_follows_the_mahalanobis_distances():
    cases = random_cases(1)
    lines, shares = cases.matrix[[3, 0, 1]], cases.class_weights / cases.weights.sum()
    means = np.array([np.average(lines, 1, cases.weights * (cases.labels == k)) for k in range(3)])
    within = np.cov(lines - means[cases.labels].T, aweights=cases.weights, bias=True)
    within += np.diag(RIDGE * np.diag(within) + 0.02)
    gaps = means[:, None] - means
    overlaps = np.exp(-np.einsum("abi,ij,abj->ab", gaps, np.linalg.inv(within), gaps) / 4)
    expected = 1 - (shares @ np.log(overlaps @ shares / shares)) / (shares @ -np.log(shares))
    assert explained_by_rule(cases, [3, 0, 1]) == pytest.approx(expected)


def test_taming_keeps_the_order_and_draws_an_outlier_in():
    values = np.array([[*range(19), 1000.0]])
    assert np.all(np.diff(tamed(values)) > 0)
    assert tamed(values).max() < 0.95 * standardized(values).max()
