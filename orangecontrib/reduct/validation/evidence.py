"""The evidence that scores are related to the target, counted in independent cases.

Without groups a case is a row. With groups, the groups' means are shuffled as wholes; and where
the target changes within groups, the groups must also agree on what changes with it.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from ..core.columns import Columns
from .chance import (
    SMALLEST_P,
    Moments,
    Scores,
    corrected_deviates,
    deviates_of,
    divided,
    moments,
    paired_sums,
    two_sided,
)


class Evidence(NamedTuple):
    """Runs of scores x contrasts of the target."""

    deviates: np.ndarray  # normal deviates, 0 or more
    correlations: np.ndarray


def class_contrasts(columns: Columns, most: int | None = None) -> np.ndarray:
    """An indicator for each class, or for the `most` largest. Two classes need only one."""
    sizes = np.diff(columns.class_starts)
    classes = np.argsort(-sizes, kind="stable")[:most] if len(sizes) > 2 else np.array([1])
    return (columns.labels == classes[:, None]).astype(float)


def _products(scores: Scores, contrasts: np.ndarray) -> np.ndarray:
    if contrasts.ndim == 3:
        return paired_sums(scores[:, None], contrasts)
    return scores @ contrasts.T


def _dense(scores: Scores) -> np.ndarray:
    return scores if isinstance(scores, np.ndarray) else scores.toarray()


def _inflation(scores: Scores, own: Moments, centred: np.ndarray, trait: np.ndarray) -> np.ndarray:
    """How much more the sum varies than under shuffling, if both spreads follow this trait."""
    trait = (trait - trait.mean()) / trait.std()
    mean, variance = own.mean[:, 0], own.variance[:, 0]
    own_trend = divided((scores * scores) @ trait - 2 * mean * (scores @ trait), variance)
    squares = centred * centred
    other_trend = divided(squares @ trait, squares.sum(axis=-1))
    return np.maximum(1, 1 + own_trend[:, None] * other_trend / len(trait))


class ChanceTest:
    """Tests scores on the rows of a table that `as_cases` has returned."""

    def __init__(self, columns: Columns) -> None:
        n_rows = columns.n_rows
        self.weights = columns.row_weights / columns.row_weights.mean()
        self.groups: np.ndarray | None = None
        self.count = n_rows
        if columns.groups is None:
            return
        _, self.groups, self.sizes = np.unique(
            columns.groups, return_inverse=True, return_counts=True
        )
        self.count = len(self.sizes)
        cells = np.arange(n_rows), self.groups
        totals = np.bincount(self.groups, self.weights)
        self._group_weights = totals / self.sizes
        self._summing = sparse.csr_array((np.ones(n_rows), cells))
        self._averaging = sparse.csr_array((self.weights / totals[self.groups], cells))

    def centred(self, values: np.ndarray) -> np.ndarray:
        return values - (values @ self.weights)[..., None] / len(self.weights)

    def evidence(self, scores: Scores, contrasts: np.ndarray) -> Evidence:
        """Test each run of scores against each contrast.

        The contrasts are shared (contrasts x rows), or each run's own (runs x contrasts x rows).
        """
        if self.groups is None:
            return _shuffle_test(scores, contrasts, self.weights, [self.weights**2])
        means = _by_group(contrasts, self._averaging)
        traits = [self._group_weights**2, 1 / self.sizes]
        between = _shuffle_test(scores @ self._averaging, means, self._group_weights, traits)
        changes = contrasts - means[..., self.groups]
        changes[np.abs(changes) < 1e-9] = 0
        if not changes.any():
            return between
        within = self._test_within(scores, changes * self.weights)
        # The two tests split the error rate, evenly if the target changes within every group.
        share = (_by_group(np.abs(changes), self._summing) > 0).mean(axis=-1) / 2
        p_between = two_sided(between.deviates) / (1 - share)
        p_within = two_sided(within.deviates) / np.maximum(share, 1e-9)
        correlations = np.where(p_within < p_between, within.correlations, between.correlations)
        return Evidence(deviates_of(np.minimum(p_between, p_within)), correlations)

    def _test_within(self, scores: Scores, changes: np.ndarray) -> Evidence:
        """The weaker of two tests: shuffling rows within groups, and a t test over the groups."""
        sums, squares = _dense(scores @ self._summing), _dense((scores * scores) @ self._summing)
        spreads = squares - sums * sums / self.sizes
        spreads[spreads <= 1e-10 * squares] = 0
        change_spreads = _by_group(changes * changes, self._summing)
        variances = _products(spreads / np.maximum(self.sizes - 1, 1), change_spreads)
        totals = _products(scores, changes)
        z = divided(totals, np.sqrt(variances))
        shuffled = corrected_deviates(
            z, moments(scores).as_column(), moments(changes), len(self.weights)
        )
        agreed = np.empty_like(shuffled)
        for k in range(shuffled.shape[1]):
            terms = _dense(_times(scores, changes[..., k, :]) @ self._summing)
            agreed[:, k] = _agreement(terms, (change_spreads[..., k, :] > 0) & (spreads > 0))
        scale = np.sqrt(spreads.sum(axis=1)[:, None] * change_spreads.sum(axis=-1))
        return Evidence(np.minimum(shuffled, agreed), divided(totals, scale))


def _times(scores: Scores, factors: np.ndarray) -> Scores:
    return scores * factors if isinstance(scores, np.ndarray) else scores.multiply(factors).tocsr()


def _by_group(values: np.ndarray, combining: sparse.csr_array) -> np.ndarray:
    return (values.reshape(-1, values.shape[-1]) @ combining).reshape(*values.shape[:-1], -1)


def _agreement(terms: np.ndarray, informative: np.ndarray) -> np.ndarray:
    """The deviate of a t test that the groups' terms average 0."""
    count = np.maximum(informative.sum(axis=1), 1)
    explained = divided(terms.sum(axis=1) ** 2, count * paired_sums(terms, terms))
    p_values = special.betainc(np.maximum(count - 1, 1) / 2, 0.5, np.clip(1 - explained, 0, 1))
    # No agreement is rarer than that all the signs are the same.
    return deviates_of(np.maximum(p_values, 0.5 ** (count - 1)))


def _shuffle_test(
    scores: Scores, contrasts: np.ndarray, weights: np.ndarray, traits: list[np.ndarray]
) -> Evidence:
    """Cases that differ in a trait, such as a group's size, may differ in spread."""
    count = len(weights)
    centred = contrasts - (contrasts @ weights)[..., None] / weights.sum()
    centred[np.abs(centred) < 1e-9] = 0
    centred *= weights
    own, other = moments(scores).as_column(), moments(centred)
    scale = count * np.sqrt(own.variance * other.variance)
    correlations = divided(_products(scores, centred), scale)
    z = correlations * np.sqrt(count - 1)
    for trait in traits:
        if np.ptp(trait) > 1e-9:
            z /= np.sqrt(_inflation(scores, own, centred, trait))
    return Evidence(corrected_deviates(z, own, other, count), correlations)


class Pooling:
    """Joins the tests of a feature's levels against the classes into one p-value."""

    def __init__(self, chance: ChanceTest, contrasts: np.ndarray) -> None:
        self.n_contrasts = len(contrasts)
        centred = chance.centred(contrasts) * chance.weights
        shares = contrasts.mean(axis=1) if self.n_contrasts > 1 else np.zeros(1)
        self._loads = 1 - shares
        # Scaled so that the sum of squares is at most chi-square, however the contrasts correlate.
        lengths = np.sqrt(paired_sums(centred, centred))
        loaded = divided(centred, lengths[:, None]) * np.sqrt(self._loads)[:, None]
        self._loads /= np.linalg.eigvalsh(loaded @ loaded.T)[-1]

    def p_values(
        self,
        deviates: np.ndarray,
        starts: np.ndarray | None = None,
        loads: np.ndarray | None = None,
    ) -> np.ndarray:
        """The better of the overall chi-square and the strongest cell, each at half the rate.

        A feature has one run of scores, or those from its start on. Then the `loads` are 1 less
        each level's share of the rows.
        """
        starts = np.arange(len(deviates)) if starts is None else starts
        loads = np.ones(len(deviates)) if loads is None else loads
        n_cells = np.diff(starts, append=len(deviates)) * self.n_contrasts
        strongest = n_cells * two_sided(np.maximum.reduceat(deviates.max(axis=1), starts))
        freedom = np.add.reduceat(loads, starts) * self._loads.sum()
        squares = np.add.reduceat(loads * (deviates**2 @ self._loads), starts)
        overall = np.maximum(special.chdtrc(freedom, squares), SMALLEST_P)
        return np.minimum(np.where(freedom < 1.001, overall, 2 * np.minimum(overall, strongest)), 1)
